"""The words that say who someone is, and which way a balance runs."""

import re

from khata.models import Party

THEY_OWE, SHOP_OWES = 1, -1

_KINDS = {
    Party.Kind.CUSTOMER: re.compile(r"\b(?:customers?|debtors?|clients?|buyers?|grahak)\b|ग्राहक|வாடிக்கையாளர்", re.I),
    Party.Kind.SUPPLIER: re.compile(r"\b(?:suppliers?|vendors?|creditors?|distributors?|wholesalers?)\b|सप्लायर", re.I),
}
_SIDES = {
    THEY_OWE: r"dr|debit|receivable|to receive|to collect|(?:you(?: will|.ll) )?get|len[ae](?: hain?)?|लेन[ाे](?: हैं?)?",
    SHOP_OWES: r"cr|credit|payable|to pay|(?:you(?: will|.ll) )?give|den[ae](?: hain?)?|देन[ाे](?: हैं?)?"
    r"|adv|advance|jama|जमा|एडवांस",
}
_JUST_DUE = r"due|pending|baa?ki|udhaa?r|बाकी|उधार|பாக்கி"
# Any word that may stand beside an amount.
BESIDE_AMOUNT = rf"\(?(?:{_SIDES[THEY_OWE]}|{_SIDES[SHOP_OWES]}|{_JUST_DUE})\.?\)?"

_TITLE = re.compile(r"\W*(?:(?:sundry|my|all|list of|dues of) )?(\S+)", re.I)
_WORDED = re.compile(rf"(?:({BESIDE_AMOUNT})(?![a-z])[ :]*)?(.*?) ?({BESIDE_AMOUNT})?", re.I)


def kind_in(text: str) -> str | None:
    """Customer or supplier, where the text speaks of one and not the other."""
    kinds = [kind for kind, words in _KINDS.items() if words.search(text[:200])]
    return kinds[0] if len(kinds) == 1 else None


def kind_in_title(text: str) -> str | None:
    """“Vendor balances” says whose list follows. “Sharma Distributors” is only someone's name."""
    word = _TITLE.match(text[:200])
    return kind_in(word[1]) if word and kind_in(text) else None


def side_of(word: str) -> int | None:
    return next((side for side, words in _SIDES.items() if re.fullmatch(words, word.strip("(). "), re.I)), None)


def split_side(text: str) -> tuple[str, int | None]:
    """“1,250 Cr” is 1,250 that the shop owes."""
    parts = _WORDED.fullmatch(text)
    return (parts[2], side_of(parts[3] or "") or side_of(parts[1] or "")) if parts else (text, None)
