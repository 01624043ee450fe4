"""How much: `dedh kilo`, `250g`, `aadha darjan`."""

import re
from dataclasses import dataclass
from decimal import Decimal

from store.spoken.numbers import read_number, token_at
from store.spoken.text import tidy, tokens
from store.spoken.words import UNITS, Unit
from store.units import KG, LITRE, ONE, PIECE

MAX_LENGTH = 60

TIMES = re.compile(r"^[x×*]\s*(?=[-\d.])|(?<=\d)\s*[x×*]$", re.IGNORECASE)
_MINUS = re.compile(r"(?:-|minus\b)\s*")
# Tokens drop punctuation, which here would turn `2%` or `2,5` into something that was not said.
_STRAY = re.compile(r"[^\w\s.,/\u0900-\u0dff-]|_|-(?![a-z])|(?<![1-7])/|/(?![2348])|\.\.")


@dataclass(frozen=True)
class Quantity:
    """Thousandths of a kg, litre, piece or carton; the unit is None when none was said."""

    milli: int
    unit: str | None


def parse_quantity(text: str) -> Quantity | None:
    """None when the text is not wholly a quantity, or is finer than a thousandth."""
    if len(text) > MAX_LENGTH:
        return None
    text = TIMES.sub("", tidy(text).strip())
    minus = _MINUS.match(text)
    text = text[minus.end() :] if minus else text
    read = None if _STRAY.search(text) else _read([word for word in tokens(text) if word not in ("a", "an", "of")])
    if not read or read[0] != read[0].to_integral_value():
        return None
    return Quantity(-int(read[0]) if minus else int(read[0]), read[1])


def _read(words: list[str]) -> tuple[Decimal, str | None] | None:
    number = read_number(words, 0)
    value, at = number or (Decimal(1), 0)
    unit = UNITS.get(token_at(words, at))
    if not unit:
        return (value * ONE, None) if number and at == len(words) else None
    if not number and unit.milli == 1:  # "kilo" is one kilo, but a lone "g" is a slip
        return None
    more = _remainder(words[at + 1 :], unit)
    return None if more is None else (value * unit.milli + more, unit.name)


def _remainder(words: list[str], unit: Unit) -> Decimal | None:
    """What may follow the unit: the grams of `1 kg 250 g`, or the packets of `1 darjan packets`."""
    if not words or (len(words) == 1 and unit.milli > ONE and UNITS.get(words[0]) == (PIECE, ONE)):
        return Decimal(0)
    number = read_number(words, 0)
    if not number or unit.name not in (KG, LITRE) or unit.milli != ONE or number[0] >= ONE:
        return None
    return number[0] if [UNITS.get(word) for word in words[number[1] :]] == [(unit.name, 1)] else None
