"""What goods and brands are called, read from the files in data/."""

import re
from functools import lru_cache
from pathlib import Path

from store.resolver.spelling import Speller
from store.spoken.price import MONEY_WORDS
from store.spoken.text import tokens
from store.spoken.words import UNITS, read_table
from store.units import ONE, PIECE

DATA = Path(__file__).with_name("data")

Words = tuple[str, ...]

_goods, _brands, _words = (read_table(DATA / f"{name}.txt") for name in ("goods", "brands", "words"))


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us")):
        return word
    if word.endswith("ies") and len(word) > 5:
        return word[:-1] if word == "cookies" or word == "brownies" else word[:-3] + "y"
    return word[:-2] if word.endswith(("oes", "ches", "shes", "sses", "xes")) and len(word) > 5 else word[:-1]


def _split(phrase: str) -> Words:
    return tuple(singular(word) for word in tokens(phrase) if word not in FILLERS)


def _listed(name: str) -> frozenset[str]:
    return frozenset(map(singular, _words["lists"][name]))


def _last_words(section: dict[str, list[str]]) -> frozenset[str]:
    return frozenset(_split(meaning)[-1] for meaning in section)


def _implied(section: dict[str, list[str]], part: int = 0) -> dict[Words, Words]:
    """Each spelling's meaning, or one side of a meaning written as `this + that`."""
    implied: dict[Words, Words] = {}
    for meaning, phrases in section.items():
        for phrase in map(_split, phrases):
            implied[phrase] = implied.get(phrase, ()) + _split(meaning.partition("+")[part])
    return implied


FILLERS = frozenset(_words["lists"]["fillers"]) | MONEY_WORDS
PACKAGING = _listed("packaging") | {singular(word) for word, unit in UNITS.items() if unit == (PIECE, ONE)}
COLOURS = _last_words(_words["colours"])
QUALITIES = _last_words(_words["qualities"]) | _listed("qualities") | COLOURS
COMPOUNDS = frozenset(map(_split, _words["lists"]["compounds"]))

FORMS = _last_words(_goods["forms"])
MADE = _last_words(_goods["made"]) - FORMS
PRODUCE = _last_words(_goods["produce"]) - FORMS
STAPLES = (_last_words(_goods["staples"]) | PRODUCE) - FORMS - MADE
GOODS = STAPLES | MADE

KINDS = _implied(_brands["kinds"])
BRAND_HINTS = _implied(_brands["kinds"], 2)
MAKERS = _implied(_brands["makers"])
MAKER_WORDS = frozenset(word for maker in _brands["makers"] for word in _split(maker))
HINTS, ALSO = ({kind: _split(" ".join(words)) for kind, words in _words[name].items()} for name in ("hints", "also"))
BRANDS = MAKER_WORDS | {"".join(brand) for brand in (*KINDS, *MAKERS)}

_LETTERS = {name: letter for letter, names in _words["letters"].items() for name in names}
_LETTER = re.compile("|".join(sorted(_LETTERS, key=len, reverse=True)))


def spelt_out(word: str) -> str:
    """Initials written by the names of their letters, as Latin: ओआरएस is ors. Any other word comes back as it is."""
    names = _LETTER.findall(word)
    return "".join(map(_LETTERS.__getitem__, names)) if "".join(names) == word else word


def _meanings() -> dict[str, Words]:
    """Every spelling, with its spaces taken out, and the English words that it stands for."""
    sections = (*_goods.values(), _words["qualities"], _words["colours"], _brands["spellings"])
    own = [*(_split(meaning) for section in sections for meaning in section), *KINDS, *MAKERS, *COMPOUNDS]
    own += [(word,) for word in sorted(QUALITIES | PACKAGING | MAKER_WORDS)]
    own += map(_split, _words["lists"]["others"])
    meanings = {"".join(words): words for words in own}
    for section in sections:
        for meaning, spellings in section.items():
            meanings |= dict.fromkeys(("".join(_split(spelling)) for spelling in spellings), _split(meaning))
    meanings.pop("", None)
    return meanings


MEANINGS = _meanings()
KNOWN = frozenset(MEANINGS) | {word for words in MEANINGS.values() for word in words}
ROMANISED = frozenset(
    word for word, meaning in MEANINGS.items() if word.isascii() and meaning[-1] in GOODS and meaning[-1] not in word
)
# Goods have their Latin spellings listed, so a Latin word is never compared with the Indian ones.
LATIN_SPELLER = Speller(sorted(filter(str.isascii, KNOWN)))
INDIAN_SPELLER = Speller(sorted(word for word in KNOWN if not word.isascii()))
MAX_SPAN = 3
_BEGINNINGS = frozenset(spelling[:length] for spelling in MEANINGS for length in range(1, len(spelling)))


def in_english(words: list[str]) -> list[Words]:
    """The words in groups, longest known phrase first: amul, kali, mirch gives (amul), (pepper)."""
    groups = []
    at, count = 0, len(words)
    while at < count:
        joined = words[at]
        group = MEANINGS.get(joined) or (joined,)
        at = ahead = at + 1
        while ahead < count and joined in _BEGINNINGS:
            joined += words[ahead]
            ahead += 1
            if joined in MEANINGS:
                group, at = MEANINGS[joined], ahead
        groups.append(group)
    return groups
