"""A name or a query, taken apart into words, pack sizes and prices."""

import hashlib
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from store.spoken.numbers import MAX_DIGITS, NUMBER_WORDS, read_number, token_at
from store.spoken.price import MONEY_WORDS, read_price
from store.spoken.text import is_figure, tidy, tokens
from store.spoken.words import RUPEES_BEFORE, UNITS
from store.units import KG, LITRE

MAX_KEY = 250

_MEASURES = {word: unit for word, unit in UNITS.items() if unit.name in (KG, LITRE)}
_OPENERS = NUMBER_WORDS | RUPEES_BEFORE


class Size(NamedTuple):
    milli: Decimal  # 62.8 g is not 63 g
    unit: str
    packs: int = 1  # the 4 of 4 x 125 g

    def __str__(self) -> str:
        return f"{self.milli.normalize():f}{'g' if self.unit == KG else 'ml'}"


class Phrase(NamedTuple):
    words: list[str]  # in order, with the bare numbers among them
    sizes: list[Size]
    prices: list[int]


def take_apart(parts: list[str]) -> Phrase:
    phrase = Phrase([], [], [])
    at = 0
    while at < len(parts):
        word = parts[at]
        end = _take_measure(parts, at, phrase) if word in _OPENERS or is_figure(word) else at
        if end == at:
            phrase.words.append(word)
        at = max(end, at + 1)
    return phrase


def _take_measure(parts: list[str], at: int, phrase: Phrase) -> int:
    """Move the size or price that starts here into the phrase, and say where it ends."""
    value: Decimal | None
    word, following = parts[at], token_at(parts, at + 1)
    if word.isdecimal() and following in _MEASURES and len(word) <= MAX_DIGITS:
        value, end = Decimal(word), at + 1  # by far the commonest case, and much the quickest
    else:
        value, end = read_number(parts, at) or (None, at)
        following = token_at(parts, end)
    if value is not None and (unit := _MEASURES.get(following)):
        phrase.sizes.append(Size(value * unit.milli, unit.name, _packs(parts, at, end + 1) if "x" in parts else 1))
        return end + 1
    if following in MONEY_WORDS and (price := read_price(parts, at)):
        phrase.prices.append(price.paise)
        return price.end
    return at


def _packs(parts: list[str], start: int, end: int) -> int:
    for times, count in ((start - 1, start - 2), (end, end + 1)):
        if token_at(parts, times) == "x" and token_at(parts, count).isdecimal() and len(parts[count]) < 4:
            return int(parts[count])
    return 1


def name_key(name: str) -> str:
    """Equal for two ways of writing one product's name. It is stored, so it must not change with the vocabulary."""
    words, sizes, prices = take_apart(tokens(name.replace("+", " plus ")))
    key = " ".join(
        [
            *sorted(word for word in words if not is_figure(word) and word != "and"),
            *filter(is_figure, words),  # in order: "2 in 1" is not "1 in 2"
            *map(str, sizes),
            *(f"₹{paise}" for paise in prices),
        ]
    )
    key = key or "".join(tidy(name).split()) or name.strip()
    if len(key) > MAX_KEY:
        return f"{key[: MAX_KEY - 33]}#{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}"
    return key


def pack_size(name: str) -> tuple[int, str] | None:
    """Thousandths of a kg or litre in the first size named; a multipack counts whole."""
    for size in take_apart(tokens(name)).sizes:
        if milli := int((size.milli * size.packs).to_integral_value(ROUND_HALF_UP)):
            return milli, size.unit
    return None
