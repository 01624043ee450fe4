"""One shop's products, searchable by whatever is said at the counter."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from heapq import nlargest
from types import MappingProxyType

from store.resolver.label import Label, price_term, read_label, squash
from store.resolver.lexicon import Lexicon
from store.resolver.query import BIG, SMALL, Query, Reading, holding_all
from store.resolver.resolution import MAX_CHOICES, MAX_QUERY, Resolution, choose, nothing
from store.resolver.shelving import Entry, Shelving, barcode_key, is_alias
from store.resolver.shortlist import Candidate, Fit, fit, shortlist
from store.resolver.spelling import ALIKE
from store.spoken.text import tokens
from store.units import PIECE

# "egg 7" is likelier seven eggs than the egg at ₹7.
_SMALL_PRICES = frozenset(price_term(rupees * 100) for rupees in range(1, 10))


class Catalogue:
    """Read-only once built, so threads may share it."""

    def __init__(self, entries: Iterable[Entry], aliases: Mapping[str, int] = MappingProxyType({})) -> None:
        self._shelving = Shelving()
        self._shelving.put(entries, aliases)
        self._lexicon = Lexicon(self._shelving.holders)

    def __len__(self) -> int:
        return len(self._shelving.entries)

    def revised(self, ids: Collection[int], entries: Iterable[Entry], aliases: Mapping[str, int]) -> Catalogue:
        """Another, with these products and their aliases replaced by those given. It shares all the rest."""
        other = copy(self)
        shelving = other._shelving = self._shelving.copy()
        touched = shelving.take_off(ids) | shelving.put(entries, aliases)
        other._lexicon = self._lexicon.revised(shelving.holders, touched)
        return other

    def find(self, query: str) -> Resolution:
        if len(query) > MAX_QUERY or not query.strip():
            return nothing()
        if ids := self._shelving.barcodes.get(barcode_key(query)):
            return choose(ids)
        parts = tokens(query)
        if places := self._named(parts, query):
            return self._answer(places, read_label(query).measures)
        parsed = Query(parts, self._lexicon, self._shelving.holders)
        readings = [one for one in parsed.readings() if parsed.prices or not self._is_count(one)]
        candidates = self._candidates(readings)
        if aliased := self._aliased(candidates):
            return self._answer([one.place for one in aliased], aliased[0].reading.terms)
        products = [one for one in candidates if not is_alias(one.place)]
        chosen, sure = shortlist(products)
        if not chosen:
            return nothing([*(self._shelving.entries[one.place].id for one in products), *self._suggestions(parsed)])
        return self._answer([one.place for one in chosen], chosen[0].reading.terms, sure=sure)

    def _named(self, parts: list[str], query: str) -> list[int]:
        """The products with just this name or, failing that, the aliases."""
        places = list(self._shelving.names.get(squash(parts, query), ()))
        places = [place for place in places if not is_alias(place)] or places
        for form in (str.strip, tokens):
            if len(places) > 1:
                places = [
                    place for place in places if form(self._shelving.entries[place].name) == form(query)
                ] or places
        return places

    def _is_count(self, reading: Reading) -> bool:
        """Whether a small bare number was read as the price, with no other price to tell it from."""
        for term in reading.terms & _SMALL_PRICES:
            places = holding_all(self._shelving.holders, reading.terms - {term} or {term})
            prices = {paise for place in places for paise in self._shelving.entries[place].prices}
            return len(prices) == 1 and not any(term in self._shelving.labels[place].measures for place in places)
        return False

    def _candidates(self, readings: list[Reading]) -> list[Candidate]:
        """Each name under its best reading, leaving out what is much more of a stretch than the best."""
        found: dict[int, Candidate] = {}
        limit = None
        for reading in readings:
            if limit is not None and reading.stretch > limit:
                break
            for place in sorted(reading.places or ()):
                label = self._shelving.labels[place]
                fits = fit(label, reading)
                if place not in found or fits < found[place].fit:
                    found[place] = Candidate(place, label, reading, fits, self._shelving.entries[place].unit != PIECE)
                    if limit is None and fits != Fit.FLAVOUR and (not is_alias(place) or fits == Fit.WHOLE):
                        limit = reading.stretch + ALIKE
        return list(found.values())

    def _aliased(self, candidates: list[Candidate]) -> list[Candidate]:
        """The aliases said in full, the longest only: `amul butter` outranks `butter`."""
        said = [one for one in candidates if is_alias(one.place) and one.fit == Fit.WHOLE and one.reading.sure]
        said = [one for one in said if not one.reading.skipped & {SMALL, BIG}]
        ranks = [(one.reading.stretch, -_length(one.label)) for one in said]
        return [one for one, rank in zip(said, ranks, strict=True) if rank == min(ranks)]

    def _answer(self, places: list[int], terms: Collection[str], *, sure: bool = True) -> Resolution:
        entries = [self._shelving.entries[place] for place in places[: 2 * MAX_CHOICES]]
        prices = (paise for entry in entries for paise in entry.prices if price_term(paise) in terms)
        return choose((entry.id for entry in entries), sure=sure, price_paise=next(prices, None))

    def _suggestions(self, query: Query) -> list[int]:
        """The products that share the most words with the query, rare words counting for more."""
        scores: Counter[int] = Counter()
        for senses in query.senses:
            holders = set().union(*(self._shelving.holders.get(term, ()) for terms in senses for term in terms))
            weight = 100 + 100 // (len(holders) or 1)
            scores.update(dict.fromkeys(holders, weight))
        best = nlargest(MAX_CHOICES, sorted(scores), key=scores.__getitem__)
        return [self._shelving.entries[place].id for place in best]


def _length(label: Label) -> int:
    return len(label.words) + len(label.measures)
