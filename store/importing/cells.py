"""The values in cells, as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from store import gst
from store.money import parse_rupees

_BLANK = frozenset({"", "-", "--", "—", "–", "?", "na", "n/a", "n.a.", "none", "null", "nan", "unknown", "nil"})
_YES = frozenset({"y", "yes", "true", "1", "inclusive", "included", "incl", "with tax", "haan"})
_NO = frozenset({"n", "no", "false", "0", "exclusive", "excluded", "excl", "without tax", "nahi"})
_UNTAXED = frozenset({"exempt", "exempted", "nil", "nil rated", "nil-rated", "zero", "tax free", "no tax", "non-gst"})

_SIGNS = str.maketrans("−－．，％", "--.,%")
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?")
_WITH_WORD = re.compile(r"(.*\d(?:\s*/-)?)\s*(?:/|per\b)?\s*([a-z\u0900-\u0965\u0970-\u0be5 ]+)\.?")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?!\d)")
_PERCENT = re.compile(r"(?:i?gst|tax)?[ @:-]*(\d{1,3}(?:[.,]\d{1,6})?) ?(%?) ?(?:i?gst)?(?: ?[(\[][\d.]+ ?%[)\]])?")
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?e\+?(\d{1,2})", re.I)


class Figure(NamedTuple):
    number: Decimal
    word: str = ""  # the "pcs" of "12 pcs", or the "kg" of "₹44/kg"


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANK


def tidy(text: str) -> str:
    """ASCII digits, signs and spaces, without the wrappers that keep a spreadsheet from changing a number."""
    if not text.isascii():
        text = "".join(str(int(letter)) if letter.isdecimal() else letter for letter in text)
        text = re.sub("[\u200b\u200e\u200f\ufeff]", "", text).translate(_SIGNS)
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return " ".join(text.removeprefix("'").split())


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether some figure reads like 44,50 and none like 44.50."""
    marks = {mark for text in texts for mark in re.findall(r"\d([.,])\d{1,2}(?![\d.,])", text)}
    return marks == {","}


def read_figure(text: str, *, decimal_comma: bool = False) -> Figure | None:
    """₹1,250.50, 1300/-, 12 pcs, ५०, (3) or 44/kg. None for anything else."""
    if len(text) > 40:
        return None
    if not decimal_comma and _PLAIN.fullmatch(text):
        return Figure(Decimal(text))
    text = _SPACED_THOUSANDS.sub(lambda found: found[0].replace(" ", ""), tidy(text).casefold())
    if decimal_comma:
        text = re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "," if mark[0] == "." else ".", text)
    text = re.sub(r"^(?:रु\.?|रू\.?|ரூ\.?|\+)\s*|\s*(?:rupees?|inr|रुपये|रुपए)$|(?<=\d)\.$", "", text)
    text = re.sub(r"^\((.+)\)$|^\(-\)(.+)|^(.*\d)-$", r"-\1\2\3", text)  # an accountant's negatives
    sign, text = (-1, text[1:]) if text.startswith("-") else (1, text)
    if (number := parse_rupees(text)) is not None:
        return Figure(sign * number)
    if (parts := _WITH_WORD.fullmatch(text)) and (number := parse_rupees(parts[1])) is not None:
        return Figure(sign * number, parts[2].strip())
    return None


def is_untaxed(text: str) -> bool:
    return text.casefold() in _UNTAXED


def read_percent(text: str) -> Decimal | None:
    """5, 5%, GST@5% or GST18. None for anything else."""
    if not (parts := _PERCENT.fullmatch(tidy(text).casefold())):
        return None
    number = Decimal(parts[1].replace(",", "."))
    # A cell shown as 5% holds 0.05, and no slab is that small.
    slabs = (*gst.SLABS, *gst.ENDED_SLABS)
    is_fraction = not parts[2] and (number * 10000 in slabs or number * 20000 in slabs)
    return number * 100 if is_fraction else number


def read_flag(text: str) -> bool | None:
    word = text.casefold()
    return True if word in _YES else False if word in _NO else None


def read_code(text: str) -> str | None:
    """A barcode or HSN that a spreadsheet may have taken for a number. None if it has lost digits, as 8.9E+12 has."""
    text = tidy(text)
    if parts := _SCIENTIFIC.fullmatch(text):
        digits = parts[1] + (parts[2] or "")
        return digits if len(digits) == int(parts[3]) + 1 else None
    if re.fullmatch(r"\d+(?:,\d{2,3})*(?:\.00?)?", text):
        return text.partition(".")[0].replace(",", "")
    return text
