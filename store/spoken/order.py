"""An order typed after a slash command: `2kg sugar, maggi x4, 20 ka jeera`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from store.spoken.numbers import read_number
from store.spoken.price import read_price
from store.spoken.quantity import TIMES, parse_quantity
from store.spoken.text import GROUPED, tokens
from store.spoken.words import PER, PRICED, QUARTERS, UNITS, WORTH
from store.units import KG, LITRE, ONE

MAX_LENGTH = 200
MAX_WORDS = 5  # in a quantity or a price: "sadhe teen sau gram"

_LINE = re.compile(rf"(?:(?<![\d.]){GROUPED}(?!\w)|[^,;\n])+")
_GLUED = re.compile(
    r"""(?<=[^\W\d])(?=x\d+$) | (?<=\S)(?=[×*₹]\s*\d)  # maggix4, maggi×4, jeera₹20
    | (?<=^\d)(?=[^\W\d]{4}) | (?<=^\d\d)(?=[^\W\d]{4})  # 4maggi
    | (?<=[^\W\d]{4})(?=[\d.]+[^\W\d]+$)  # sugar2kg""",
    re.VERBOSE,
)
_MARKED = re.compile(r"^[-−]\d|(?:\s[-−]|\*\s*)\d+$")  # signs that the resolver does not see
_CODE = re.compile(r"0\d|\d{7}")  # an item code or a barcode, never a count
_PUNCTUATION = re.compile(r"^[ :=-]+|[ :=]+$|(?<!/)[ -]+$")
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
    return [_read_line(line, is_product) for line in split_order(text)]


def split_order(text: str) -> list[str]:
    return [words for line in _LINE.findall(text) if (words := " ".join(line.split()))]


def _read_line(text: str, is_product: Callable[[str], bool]) -> OrderLine:
    if len(text) > MAX_LENGTH:
        return OrderLine(text)
    text, rate = _without_rate(text)
    whole = OrderLine(text, rate_paise=rate)
    spaced = replace(whole, item=_GLUED.sub(" ", text))
    readings = [*_readings(whole), *(_readings(spaced) if spaced != whole else ())]
    if not _MARKED.search(text) and is_product(text):
        # "chawal 1 kg" also names a pack of basmati, but what is sold loose is being weighed out.
        weighed = (line for line in readings if _by_weight(line) and is_product(f"loose {line.item}"))
        return next(weighed, whole)
    found = next((line for line in readings if is_product(line.item)), None)
    if not found and readings and not (_MARKED.search(text) and is_product(text)):
        return readings[0]
    return found or whole


def _by_weight(line: OrderLine) -> bool:
    quantity = parse_quantity(line.quantity)
    return quantity.unit in (KG, LITRE) if quantity else line.amount_paise is not None


def _readings(whole: OrderLine) -> Iterator[OrderLine]:
    """Every way to take a quantity, an amount or both off the ends, likeliest first."""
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
    return _PUNCTUATION.sub("", " ".join(words)) or " ".join(words)


def _quantities(line: OrderLine) -> list[tuple[str, OrderLine]]:
    found = [
        (side, replace(line, item=rest, quantity=TIMES.sub("", end)))
        for side, end, rest in _ends(line.item)
        if _is_quantity(end, leading=side == "before")
    ]
    # In "2 pav bhaji masala" the pav is the name's, if there is such a name.
    return sorted(found, key=lambda pair: (pair[0] == "after", tokens(pair[1].quantity)[-1] in QUARTERS))


def _is_quantity(text: str, *, leading: bool) -> bool:
    # A dash set apart is punctuation: "maggi - 4".
    if _CODE.match(text) or text.startswith("- ") or not parse_quantity(text):
        return False
    words = tokens(text)
    if len(words) == 1 and words[0] in UNITS:  # "kilo chini" and "darjan ande", but not "garbage bag" or "box file"
        return leading and (UNITS[words[0]].name == KG or UNITS[words[0]].milli > ONE)
    return words[-1] not in ("of", "a")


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
    return price.paise if unit and unit.milli == ONE and (unit.name in (KG, LITRE) or not needs_unit) else None


def _signed(paise: int, said: str) -> int:
    return -paise if re.search(r"(?<!/)[-−][₹\d]", said) else paise
