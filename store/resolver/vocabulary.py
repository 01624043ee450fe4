"""What goods and brands are called, read from the files in data/."""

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


FILLERS = frozenset(_words["lists"]["fillers"]) | MONEY_WORDS
PACKAGING = _listed("packaging") | {singular(word) for word, unit in UNITS.items() if unit == (PIECE, ONE)}
FORMS = _last_words(_goods["forms"])
STAPLES = _last_words(_goods["staples"]) - FORMS
MADE = _last_words(_goods["made"]) - FORMS
STAPLES -= MADE
GOODS = STAPLES | MADE
QUALITIES = _last_words(_words["qualities"]) | _listed("qualities")
COMPOUNDS = frozenset(_split(phrase) for phrase in _words["lists"]["compounds"])


def _by_brand(section: dict[str, list[str]]) -> dict[Words, Words]:
    implied: dict[Words, Words] = {}
    for meaning, brands in section.items():
        for brand in map(_split, brands):
            implied[brand] = implied.get(brand, ()) + _split(meaning)
    return implied


KINDS = _by_brand(_brands["kinds"])
MAKERS = _by_brand(_brands["makers"])
MAKER_WORDS = frozenset(word for maker in _brands["makers"] for word in _split(maker))


def _meanings() -> dict[str, Words]:
    """Every spelling, with its spaces taken out, and the English words that it stands for."""
    sections = (*_goods.values(), _words["qualities"], _brands["spellings"])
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
SPELLER = Speller(MEANINGS)
MAX_SPAN = 3


def in_english(words: list[str]) -> list[Words]:
    """The words in groups, longest known phrase first: amul, kali, mirch gives (amul), (pepper)."""
    groups = []
    at, count = 0, len(words)
    while at < count:
        for end in range(min(at + MAX_SPAN, count), at, -1):
            if meaning := MEANINGS.get("".join(words[at:end])):
                break
        groups.append(meaning or (words[at],))
        at = end
    return groups
