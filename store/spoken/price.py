"""A sum of money among other words: `Rs 20`, `20/-`, `das rupaye wala`, `20 ka`."""

from collections.abc import Sequence
from typing import NamedTuple

from store.spoken.numbers import read_number, token_at
from store.spoken.words import PRICED, RUPEES, RUPEES_BEFORE, UNITS, WORTH
from store.units import KG, LITRE

MONEY_WORDS = RUPEES | WORTH | PRICED


class Price(NamedTuple):
    paise: int
    end: int  # where the next token is


def read_price(tokens: Sequence[str], at: int) -> Price | None:
    """The price that starts at this token. A number with no money word is not one."""
    start = at
    while token_at(tokens, start) in RUPEES_BEFORE:
        start += 1
    number = read_number(tokens, start)
    if not number:
        return None
    value, after = number
    end = after
    while token_at(tokens, end) in MONEY_WORDS and not _opens_price(tokens, end):
        end += 1
    paise = value * 100
    if (start == at and end == after) or paise != paise.to_integral_value():
        return None
    return Price(int(paise), end)


def _opens_price(tokens: Sequence[str], at: int) -> bool:
    """In `0445 Rs 300` the Rs belongs to what follows; in `10 Rs 45g`, to what came before."""
    number = read_number(tokens, at + 1) if tokens[at] in RUPEES_BEFORE else None
    unit = number and UNITS.get(token_at(tokens, number[1]))
    return bool(number) and not (unit and unit.name in (KG, LITRE))
