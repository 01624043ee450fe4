"""The built-in table of goods and their GST rates. It suggests; the owner confirms.

data/goods.toml says how a row of data/goods.csv names its goods. A wrong rate is worse than none, so a name
gets a suggestion only when every reading of it comes to the same tax.
"""

import csv
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from store.resolver import goods_words, pack_size
from store.units import ONE

LARGEST_RETAIL_PACK_MILLI = 25 * ONE

Words = frozenset[str]

_ASIDE = re.compile(r"\s[-–|]\s?|-\s|[,(:]|\s(?:with|for|in)\s", re.I)
_MULTIPACK = re.compile(r"\d\s?[a-z]{0,6}\s?[x×*]\s?\d|\b(?:pack|set) of\b", re.I)
_NOT_WRITING = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Goods:
    name: str
    hsn: str
    rate_bp: int
    taxed_on_mrp: bool = False


class Reading(NamedTuple):
    """One way of naming the goods of one row."""

    row: int
    packed: Goods
    loose: Goods
    place: str  # anywhere, last or alone
    words: Words
    last: Words
    together: str
    unless: Words


class Table(NamedTuple):
    readings: dict[str, list[Reading]]  # each under one of its words
    describing: Words
    makers: Words
    other_things: Words


def suggest(product_name: str, *, loose: bool) -> Goods | None:
    """The goods that a name stands for, at today's rate; None if it is unknown or in doubt."""
    table, words = _table(), goods_words(product_name)
    if " + " in product_name:  # two goods sold as one
        return None
    written = _run_together(product_name)
    present = [
        reading
        for word in words
        for reading in table.readings.get(word, ())
        if reading.words <= words and reading.unless.isdisjoint(words) and reading.together in written
    ]
    if not present:
        return None
    noun = _noun(product_name, table.describing)
    telling = words - table.describing - table.makers
    fitting = [
        reading
        for reading in present
        if (reading.place != "last" or reading.last & noun) and (reading.place != "alone" or telling <= reading.words)
    ]
    # "Peanut butter" leaves nothing of "butter".
    fullest = sorted(
        (reading for reading in fitting if not any(reading.words < other.words for other in fitting)),
        key=lambda reading: reading.row,
    )
    if not fullest or (words & table.other_things).difference(*(reading.words for reading in fullest)):
        return None
    unpacked = loose or "loose" in words or _is_bulk(product_name)
    goods = [reading.loose if unpacked else reading.packed for reading in fullest]
    return goods[0] if len({(each.rate_bp, each.taxed_on_mrp) for each in goods}) == 1 else None


def _noun(name: str, describing: Words) -> Words:
    """What the name ends on, before any aside: a tea strainer is a strainer, and "Biscuits - Butter" are biscuits."""
    head = _ASIDE.split(name, maxsplit=1)[0]
    typed, meaningful = head.split(), goods_words(head) - describing
    for at in reversed(range(len(typed))):
        words = goods_words(typed[at])
        if words - describing - meaningful:
            # It may mean something else after the word before it: "chai patti", "tooth paste", "500 gm".
            words = goods_words(" ".join(typed[max(at - 1, 0) : at + 1]))
        if words & meaningful:
            return words & meaningful
    return frozenset()


def _is_bulk(name: str) -> bool:
    """One pack over 25 kg or 25 L is not a retail pack, but a sack of smaller packs is."""
    size = pack_size(name)
    return size is not None and size[0] > LARGEST_RETAIL_PACK_MILLI and not _MULTIPACK.search(name)


def _run_together(text: str) -> str:
    return _NOT_WRITING.sub("", text.casefold())


@cache
def _table() -> Table:
    data = files("store").joinpath("data")
    lists = tomllib.loads(data.joinpath("goods.toml").read_text(encoding="utf-8"))
    readings = defaultdict(list)
    for number, row in enumerate(csv.DictReader(data.joinpath("goods.csv").read_text(encoding="utf-8").splitlines())):
        for reading in _readings(number, row):
            readings[max(sorted(reading.words), key=len)].append(reading)
    return Table(dict(readings), *(_each_word(lists[name]) for name in ("describing", "makers", "other_things")))


def _readings(number: int, row: dict[str, str]) -> Iterator[Reading]:
    packed = Goods(row["goods"], row["hsn"], int(row["rate"]) * 100, taxed_on_mrp=bool(row["taxed_on_mrp"]))
    loose = replace(packed, rate_bp=int(row["loose_rate"] or row["rate"]) * 100)
    unless = _each_word(row["unless"])
    for place in ("anywhere", "last", "alone"):
        for pattern in filter(None, row[place].split(";")):
            for parts in product(*(choices.split("/") for choices in pattern.split())):
                together = _run_together("".join(part for part in parts if "-" in part))
                words = goods_words(" ".join(parts).replace("-", " "))
                last = goods_words(parts[-1].rpartition("-")[2]) & words or words
                yield Reading(number, packed, loose, place, words, last, together, unless - words)


def _each_word(text: str) -> Words:
    return frozenset[str]().union(*map(goods_words, text.split()))
