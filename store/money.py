"""Rupees, held as whole paise."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import overload

from babel import Locale
from babel.numbers import parse_pattern

from store.units import ONE

MAX_PAISE = 1_00_00_000_00  # one crore rupees: above any single entry in a kirana

_FIGURE, _INDIA = parse_pattern("#,##,##0.00"), Locale("en", "IN")
_RUPEES = re.compile(r"(?:₹|rs\.?|inr)?\s*(-?(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?)\s*(?:/-|rs\.?|₹)?", re.I)


def divide(amount: int, by: int) -> int:
    """Divide, with halves going up."""
    return (2 * amount + by) // (2 * by)


@overload
def worth(unit_paise: int, quantity_milli: int) -> int: ...
@overload
def worth(unit_paise: int | None, quantity_milli: int) -> int | None: ...
def worth(unit_paise: int | None, quantity_milli: int) -> int | None:
    """What a quantity comes to at a unit price. Unknown stays unknown."""
    return None if unit_paise is None else divide(unit_paise * quantity_milli, ONE)


def spread(amount: int, weights: Sequence[int]) -> list[int]:
    """Share an amount in proportion. Leftover paise go to the largest remainders, then to the earliest."""
    whole = sum(weights)
    if not whole:
        return [0] * len(weights)
    shares = [amount * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda at: -(amount * weights[at] % whole))
    for at in by_remainder[: amount - sum(shares)]:
        shares[at] += 1
    return shares


def parse_rupees(text: str) -> Decimal | None:
    """Read `₹1,250.50`, `Rs 40`, `1300/-` or `५०`; None for anything else."""
    match = _RUPEES.fullmatch(text.strip()) if len(text) <= 40 else None
    if not match or not any(character.isdigit() for character in match[1]):
        return None
    return Decimal(match[1].replace(",", ""))


def to_rupees(paise: int) -> Decimal:
    return Decimal(paise).scaleb(-2)


def figure(paise: int) -> str:
    """1,23,456.00: for columns, where the points must line up."""
    return _FIGURE.apply(to_rupees(paise), _INDIA)


def signed(paise: int) -> str:
    """+₹500 or −₹0.40: for a change."""
    return ("−" if paise < 0 else "+") + rupees(abs(paise))


def rupees(paise: int) -> str:
    """₹1,23,456 or ₹21.78: for sentences."""
    return ("-₹" if paise < 0 else "₹") + figure(abs(paise)).removesuffix(".00")
