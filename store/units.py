"""Quantities, held as thousandths of a product's unit."""

from decimal import Decimal

PIECE, KG, LITRE = "piece", "kg", "litre"
UNITS = (PIECE, KG, LITRE)
ONE = 1000
MAX_MILLI = 1_00_000 * ONE

_SYMBOLS = {KG: ("kg", "g"), LITRE: ("L", "ml")}


def plain(milli: int) -> str:
    """1.5, with no unit and no trailing zeros."""
    return f"{Decimal(milli).scaleb(-3).normalize():f}"


def quantity(milli: int, unit: str) -> str:
    """6, 1.5 kg or 250 g."""
    if unit == PIECE:
        return plain(milli)
    large, small = _SYMBOLS[unit]
    return f"{milli} {small}" if 0 < abs(milli) < ONE else f"{plain(milli)} {large}"


def per(unit: str) -> str:
    """What follows a price: /kg, /L or nothing."""
    return "" if unit == PIECE else f"/{_SYMBOLS[unit][0]}"
