"""The words for numbers, units and money, read from the files in data/."""

from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from store.spoken.text import tidy

CARTON = "carton"
_DATA = Path(__file__).with_name("data")


class Unit(NamedTuple):
    name: str
    milli: Decimal


def read_table(path: Path) -> dict[str, dict[str, list[str]]]:
    """A file of `[section]` headings over `meaning: spelling, spelling` lines. A meaning may take several lines."""
    table: dict[str, dict[str, list[str]]] = {}
    section: dict[str, list[str]] = {}
    for line in tidy(path.read_text(encoding="utf-8")).splitlines():
        if line.startswith("["):
            section = table.setdefault(line.strip("[] "), {})
        elif line.strip() and not line.startswith("#"):
            meaning, _, spellings = line.partition(":")
            section.setdefault(meaning, []).extend(filter(None, map(str.strip, spellings.split(","))))
    return table


def _values(section: dict[str, list[str]]) -> dict[str, Decimal]:
    return {word: Decimal(value) for value, words in section.items() for word in words}


_numbers = read_table(_DATA / "numbers.txt")
NUMBERS = _values(_numbers["numbers"])
SCALES = _values(_numbers["scales"])
SHIFTS = _values(_numbers["shifts"])
QUARTERS = _values(_numbers["quarters"])

_units = read_table(_DATA / "units.txt")
_money = _units.pop("money")
UNITS = {word: Unit(name, milli) for name, section in _units.items() for word, milli in _values(section).items()}
RUPEES_BEFORE = frozenset(_money["before"])
RUPEES = RUPEES_BEFORE | frozenset(_money["after"])
WORTH = frozenset(_money["worth"])
PRICED = frozenset(_money["priced"])
PER = frozenset(_money["per"])
