"""An order typed after a slash command: `2kg sugar, maggi x4, 20 ka jeera`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from store.spoken.numbers import read_number
from store.spoken.price import read_price
from store.spoken.quantity import parse_quantity
from store.spoken.text import GROUPED, tokens
from store.spoken.words import PER, PRICED, UNITS, WORTH
from store.units import KG, LITRE

MAX_LENGTH = 200
MAX_WORDS = 5  # in a quantity or a price: "sadhe teen sau gram"

_LINE = re.compile(rf"(?:(?<![\d.]){GROUPED}(?!\w)|[^,;\n])+")
_GLUED = re.compile(r"(?<=[^\W\d])(?=[x×*]\d+$)|(?<=\S)(?=[×*₹]\s*\d)|(?<=^\d)(?=[^\W\d]{4})|(?<=^\d\d)(?=[^\W\d]{4})")
_CODE = re.compile(r"0\d|\d{7}")  # an item code or a barcode, never a count
_LINKS = WORTH | {"of", "x"}


@dataclass(frozen=True)
class OrderLine:
    """`quantity` is text for parse_quantity, and empty when none was said."""

    item: str
    quantity: str = ""
    amount_paise: int | None = None
    rate_paise: int | None = None


def read_order(text: str, is_product: Callable[[str], bool]) -> list[OrderLine]:
    """`is_product` tells a number that belongs to a name from a quantity."""
    lines = (" ".join(line.split()) for line in _LINE.findall(text))
    return [_read_line(line, is_product) for line in lines if line]


def _read_line(text: str, is_product: Callable[[str], bool]) -> OrderLine:
    if len(text) > MAX_LENGTH:
        return OrderLine(text)
    text, rate = _without_rate(text)
    whole = OrderLine(text, rate_paise=rate)
    readings = list(_readings(whole))
    if is_product(text):
        # "chawal 1 kg" also names a pack of basmati, but what is sold loose is being weighed out.
        weighed = (line for line in readings if _by_weight(line) and is_product(f"loose {line.item}"))
        return next(weighed, whole)
    found = next((line for line in readings if is_product(line.item)), None)
    return found or next(iter(readings), whole)


def _by_weight(line: OrderLine) -> bool:
    quantity = parse_quantity(line.quantity)
    return quantity.unit in (KG, LITRE) if quantity else line.amount_paise is not None


def _readings(whole: OrderLine) -> Iterator[OrderLine]:
    """Every way to take a quantity, an amount or both off the ends, likeliest first."""
    whole = replace(whole, item=_GLUED.sub(" ", whole.item))
    by_amount = list(_amounts(whole))
    # A figure that is part of an amount, like the 20 of "20 ka jeera", is not a quantity.
    taken = {side for side, _ in by_amount}
    counted = [line for side, line in _quantities(whole) if side not in taken]
    yield from counted
    yield from (line for _, line in by_amount)
    for line in counted:
        yield from (both for _, both in _amounts(line))


def _ends(text: str) -> Iterator[tuple[str, str, str]]:
    """(side, the words at that end, the rest), longest first."""
    words = text.split()
    lengths = range(min(MAX_WORDS, len(words) - 1), 0, -1)
    for length in lengths:
        yield "before", " ".join(words[:length]), _trimmed(words[length:])
    for length in lengths:
        yield "after", " ".join(words[-length:]), _trimmed(words[:-length])


def _trimmed(words: list[str]) -> str:
    if len(words) > 1 and words[0].lower() in _LINKS:
        words = words[1:]
    return " ".join(words).strip(" :=-") or " ".join(words)


def _quantities(line: OrderLine) -> list[tuple[str, OrderLine]]:
    found = []
    for side, end, rest in _ends(line.item):
        words = tokens(end)
        # A dash set apart is punctuation: "maggi - 4".
        quantity = None if _CODE.match(end) or end.startswith("- ") else parse_quantity(end)
        # A unit alone counts only in "kilo chini": "water bottle" and "garbage bag" are names.
        if quantity and (words[-1] not in UNITS or len(words) > 1 or (side == "before" and len(words[0]) > 3)):
            found.append((side, replace(line, item=rest, quantity=end.strip("xX×* ") if "x" in words else end)))
    return found


def _amounts(line: OrderLine) -> Iterator[tuple[str, OrderLine]]:
    for side, end, rest in _ends(line.item):
        words = tokens(end)
        price = read_price(words, 0)
        if price and price.end == len(words):
            if PRICED.isdisjoint(words):
                yield side, replace(line, item=rest, amount_paise=_signed(price.paise, end))
            else:  # "10 wala" chooses the pack, so it stays in the item
                yield side, line


def _without_rate(text: str) -> tuple[str, int | None]:
    """Take off `@ 13`, `@ ₹44/kg` or `56 rupaye kilo`."""
    item, at_sign, said = text.rpartition("@")
    if at_sign and item.strip():
        words = tokens(said)
        rate = _rate(words if words and not read_number(words, 0) else ["₹", *words], needs_unit=False)
        return (text, None) if rate is None else (item.strip(), _signed(rate, said))
    for side, end, rest in _ends(text):
        if side == "after" and (rate := _rate(tokens(end), needs_unit=True)) is not None:
            return rest, _signed(rate, end)
    return text, None


def _rate(words: list[str], *, needs_unit: bool) -> int | None:
    price = read_price(words, 0)
    if not price:
        return None
    per = [word for word in words[price.end :] if word not in PER]
    unit = UNITS.get(per[0]) if len(per) == 1 else None
    if per == ["each"] or not (per or needs_unit):
        return price.paise
    # "Rs 20 pack" is a name, and a rate per gram or dozen is not a rate per unit.
    return price.paise if unit and unit.milli == 1000 and (unit.name in (KG, LITRE) or not needs_unit) else None


def _signed(paise: int, said: str) -> int:
    return -paise if re.search(r"(?<!/)[-−][₹\d]", said) else paise
