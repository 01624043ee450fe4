"""One shop's products, searchable by whatever is said at the counter."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from store.resolver.label import LOOSE, Label, price_term, read_label, squash
from store.resolver.lexicon import Lexicon
from store.resolver.query import BIG, SMALL, Query, Reading
from store.resolver.resolution import MAX_CHOICES, MAX_QUERY, Resolution, choose, nothing
from store.resolver.shortlist import Candidate, Fit, fit, shortlist
from store.resolver.spelling import ALIKE
from store.spoken.text import tidy, tokens
from store.units import PIECE

# "egg 7" is likelier seven eggs than the egg at ₹7.
_SMALL_PRICES = frozenset(price_term(rupees * 100) for rupees in range(1, 10))


@dataclass(frozen=True)
class Entry:
    """`prices` are the paise it is known by: the selling price and every MRP on the shelf."""

    id: int
    name: str
    unit: str = PIECE
    prices: tuple[int, ...] = ()
    barcode: str = ""


class Catalogue:
    """Read-only once built, so threads may share it."""

    def __init__(self, entries: Iterable[Entry], aliases: Mapping[str, int] = MappingProxyType({})) -> None:
        self._entries = list(entries)
        self._labels = [read_label(entry.name) for entry in self._entries]
        self._products = len(self._entries)
        self._barcodes: dict[str, list[int]] = defaultdict(list)
        for entry in self._entries:
            if entry.barcode:
                self._barcodes[_barcode(entry.barcode)].append(entry.id)
        self._add_aliases(aliases)
        self._names: dict[str, list[int]] = defaultdict(list)
        holders: dict[str, list[int]] = defaultdict(list)
        priced: dict[int, list[int]] = defaultdict(list)
        for place, (entry, label) in enumerate(zip(self._entries, self._labels, strict=True)):
            self._names[label.squashed].append(place)
            for term in label.terms:
                holders[term].append(place)
            for paise in entry.prices:
                priced[paise].append(place)
            if entry.unit != PIECE:
                holders[LOOSE].append(place)
        for paise, places in priced.items():
            holders[price_term(paise)] += places
        self._shelf = {term: set(places) for term, places in holders.items()}
        self._lexicon = Lexicon(self._shelf)

    def _add_aliases(self, aliases: Mapping[str, int]) -> None:
        """An alias is shelved after the products as one more name, so that it is found in any spelling too."""
        places = {entry.id: place for place, entry in enumerate(self._entries)}
        for phrase, product in aliases.items():
            if (place := places.get(product)) is not None:
                label = read_label(phrase)
                self._entries.append(self._entries[place])
                self._labels.append(label._replace(terms=label.terms + self._labels[place].terms))

    def find(self, query: str) -> Resolution:
        if len(query) > MAX_QUERY or not query.strip():
            return nothing()
        if ids := self._barcodes.get(_barcode(query)):
            return choose(ids)
        parts = tokens(query)
        if places := self._named(parts, query):
            return self._answer(places, read_label(query).measures)
        parsed = Query(parts, self._lexicon, self._shelf)
        readings = [one for one in parsed.readings() if parsed.prices or not self._is_count(one)]
        candidates = self._candidates(readings)
        if aliased := self._aliased(candidates):
            return self._answer([one.place for one in aliased], aliased[0].reading.terms)
        products = [one for one in candidates if one.place < self._products]
        chosen, sure = shortlist(products)
        if not chosen:
            return nothing([*(self._entries[one.place].id for one in products), *self._suggestions(parsed)])
        return self._answer([one.place for one in chosen], chosen[0].reading.terms, sure=sure)

    def _named(self, parts: list[str], query: str) -> list[int]:
        """The products with just this name or, failing that, the aliases."""
        places = self._names.get(squash(parts, query), [])
        places = [place for place in places if place < self._products] or places
        for form in (str.strip, tokens):
            if len(places) > 1:
                places = [place for place in places if form(self._entries[place].name) == form(query)] or places
        return places

    def _is_count(self, reading: Reading) -> bool:
        """Whether a small bare number was read as the price, with no other price to tell it from."""
        for term in reading.terms & _SMALL_PRICES:
            places = set.intersection(*(self._shelf[other] for other in reading.terms - {term} or {term}))
            prices = {paise for place in places for paise in self._entries[place].prices}
            return len(prices) == 1 and not any(term in self._labels[place].measures for place in places)
        return False

    def _candidates(self, readings: list[Reading]) -> list[Candidate]:
        """Each name under its best reading, leaving out what is much more of a stretch than the best."""
        found: dict[int, Candidate] = {}
        limit = None
        for reading in readings:
            if limit is not None and reading.stretch > limit:
                break
            for place in reading.places or ():
                label = self._labels[place]
                fits = fit(label, reading)
                if place not in found or fits < found[place].fit:
                    found[place] = Candidate(place, label, reading, fits, self._entries[place].unit != PIECE)
                    if limit is None and fits != Fit.FLAVOUR and (place < self._products or fits == Fit.WHOLE):
                        limit = reading.stretch + ALIKE
        return list(found.values())

    def _aliased(self, candidates: list[Candidate]) -> list[Candidate]:
        """The aliases said in full, the longest only: `amul butter` outranks `butter`."""
        said = [one for one in candidates if one.place >= self._products and one.fit == Fit.WHOLE and one.reading.sure]
        said = [one for one in said if not one.reading.skipped & {SMALL, BIG}]
        ranks = [(one.reading.stretch, -_length(one.label)) for one in said]
        return [one for one, rank in zip(said, ranks, strict=True) if rank == min(ranks)]

    def _answer(self, places: list[int], terms: Collection[str], *, sure: bool = True) -> Resolution:
        entries = [self._entries[place] for place in places[: 2 * MAX_CHOICES]]
        prices = (paise for entry in entries for paise in entry.prices if price_term(paise) in terms)
        return choose((entry.id for entry in entries), sure=sure, price_paise=next(prices, None))

    def _suggestions(self, query: Query) -> list[int]:
        """The products that share the most words with the query, rare words counting for more."""
        scores: Counter[int] = Counter()
        for senses in query.senses:
            holders = set().union(*(self._shelf.get(term, ()) for terms in senses for term in terms))
            weight = 100 + 100 // (len(holders) or 1)
            scores.update(dict.fromkeys(holders, weight))
        return [self._entries[place].id for place, _ in scores.most_common(MAX_CHOICES)]


def _length(label: Label) -> int:
    return len(label.words) + len(label.measures)


def _barcode(text: str) -> str:
    """A scanner may give a 12-digit UPC with or without a leading zero."""
    code = "".join(tidy(text).split())
    return code.lstrip("0") or code if len(code) >= 12 else code
