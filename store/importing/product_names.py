"""A product's name from its brand, name and size columns."""

import re

from store import units
from store.importing.cells import is_blank, read_figure
from store.importing.headings import Heading
from store.importing.product_units import GRAM, LARGE, ML, kind_of
from store.resolver import pack_size

MAX_NAME = 150
MAX_SIZE = 60


def full_name(cells: dict[str, str], size_heading: Heading | None) -> tuple[str, bool]:
    """The name, and whether it had to be shortened. Neither brand nor size is said twice."""
    name, brand = " ".join(cells["name"].split()), " ".join(cells.get("brand", "").split())
    if not is_blank(brand) and _words(brand.split()[0]) not in _words(name):
        name = f"{brand} {name}"
    size = _size(cells, size_heading)
    if size and (_words(size) in _words(name) or (read_figure(size) and pack_size(name) == (pack_size(size) or ()))):
        size = ""
    whole = f"{name} {size}".strip()
    if len(whole) <= MAX_NAME:
        return whole, False
    # The size stays, since it is what tells one pack from the next.
    size = size[:MAX_SIZE]
    return f"{name[: MAX_NAME - len(size) - 2].rstrip()}… {size}".strip(), True


def _size(cells: dict[str, str], heading: Heading | None) -> str:
    unit = cells.get("unit", "")
    size = " ".join(cells.get("size", unit if unit[:1].isdecimal() else "").split())
    if is_blank(size):
        return ""
    if (figure := read_figure(size)) and not figure.word:
        kind = kind_of(heading.unit if heading and heading.unit else unit)
        if figure.number <= 0:
            return ""
        if kind in LARGE:
            return units.quantity(int(figure.number * (1 if kind in (GRAM, ML) else units.ONE)), LARGE[kind])
    return size


def _words(text: str) -> str:
    """Spaced at both ends, so that `in` finds whole words only."""
    words = re.findall(r"\d+(?:\.\d+)?|[^\s\d.,()&+/-]+", re.sub("['’]", "", text.casefold()))
    return f" {' '.join(words)} "
