"""A catalogue's indexes. A product's place in them is its id; an alias is one more name, at a place below zero."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field

from store.resolver.index import Change, insert, remove
from store.resolver.label import LOOSE, Label, price_term, read_label
from store.spoken.text import tidy
from store.units import PIECE


@dataclass(frozen=True, slots=True)
class Entry:
    """`prices` are the paise it is known by: the selling price and every MRP on the shelf."""

    id: int
    name: str
    unit: str = PIECE
    prices: tuple[int, ...] = ()
    barcode: str = ""


@dataclass
class Shelving:
    entries: dict[int, Entry] = field(default_factory=dict)
    labels: dict[int, Label] = field(default_factory=dict)
    holders: dict[str, tuple[int, ...]] = field(default_factory=dict)  # of each term
    names: dict[str, tuple[int, ...]] = field(default_factory=dict)
    barcodes: dict[str, tuple[int, ...]] = field(default_factory=dict)
    aliases: dict[int, tuple[int, ...]] = field(default_factory=dict)  # of each product
    last_alias: int = 0

    def copy(self) -> Shelving:
        """Changing the copy leaves this one as it is."""
        return Shelving(*map(copy, vars(self).values()))

    def put(self, entries: Iterable[Entry], aliases: Mapping[str, int]) -> set[str]:
        """Returns the terms touched, as does `take_off`."""
        places = []
        for entry in entries:
            self.entries[entry.id], self.labels[entry.id] = entry, read_label(entry.name)
            places.append(entry.id)
        for phrase, product in aliases.items():
            if product in self.entries:
                place = self.last_alias = self.last_alias - 1
                label = read_label(phrase)
                self.entries[place] = self.entries[product]
                self.labels[place] = label._replace(terms=label.terms + self.labels[product].terms)
                self.aliases[product] = (*self.aliases.get(product, ()), place)
                places.append(place)
        return self._index(places, insert)

    def take_off(self, ids: Collection[int]) -> set[str]:
        places = [place for pk in ids if pk in self.entries for place in (pk, *self.aliases.pop(pk, ()))]
        touched = self._index(places, remove)
        for place in places:
            del self.entries[place], self.labels[place]
        return touched

    def _index(self, places: list[int], change: Change) -> set[str]:
        holders, names, barcodes = defaultdict(list), defaultdict(list), defaultdict(list)
        for place in places:
            entry, label = self.entries[place], self.labels[place]
            for term in _terms(entry, label):
                holders[term].append(place)
            names[label.squashed].append(place)
            if entry.barcode and not is_alias(place):
                barcodes[barcode_key(entry.barcode)].append(place)
        change(self.holders, holders)
        change(self.names, names)
        change(self.barcodes, barcodes)
        return set(holders)


def is_alias(place: int) -> bool:
    return place < 0


def barcode_key(text: str) -> str:
    """A scanner may give a 12-digit UPC with or without a leading zero."""
    code = "".join(tidy(text).split())
    return code.lstrip("0") or code if len(code) >= 12 else code


def _terms(entry: Entry, label: Label) -> Iterator[str]:
    yield from label.terms
    yield from map(price_term, entry.prices)
    if entry.unit != PIECE:
        yield LOOSE
