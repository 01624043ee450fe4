"""The ways to read a query, each with the products that hold all its terms."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from store.resolver.label import figure_paise, figure_term, lead_term, plain_words, price_term
from store.resolver.lexicon import Lexicon, Senses
from store.resolver.phrase import Size, take_apart
from store.resolver.spelling import ALIKE, DOUBT, EXACT, GUESS, TYPO
from store.resolver.vocabulary import MAX_SPAN, MEANINGS, PACKAGING
from store.spoken.numbers import token_at
from store.spoken.text import is_figure
from store.spoken.words import NUMBERS, UNITS
from store.units import KG, LITRE

Shelf = Mapping[str, set[int]]  # each term, and the places in the catalogue of the names that hold it

SMALL, BIG = "small", "big"
MAX_WORDS = 14
_MAX_READINGS = 16
_EMPTY: set[int] = set()


class Reading(NamedTuple):
    terms: frozenset[str] = frozenset()
    stretches: tuple[int, ...] = ()
    places: set[int] | None = None  # None until a term narrows it
    skipped: frozenset[str] = frozenset()
    bare_price: int | None = None  # a number with no money word, taken as a price

    @property
    def stretch(self) -> int:
        return sum(self.stretches)

    @property
    def sure(self) -> bool:
        guesses = self.stretches.count(GUESS)
        return DOUBT not in self.stretches and guesses <= sum(stretch <= TYPO for stretch in self.stretches)


class Query:
    def __init__(self, parts: list[str], lexicon: Lexicon, shelf: Shelf) -> None:
        words, self.sizes, self.prices = take_apart(parts)
        self._words = plain_words(words)[: MAX_WORDS + 1]
        self._lexicon, self._shelf = lexicon, shelf
        self.senses = [{} if is_figure(word) else lexicon.senses(word) for word in self._words]

    def readings(self) -> list[Reading]:
        """Those that account for every word, size and price, the least stretched first."""
        words = self._words
        if len(words) > MAX_WORDS:
            return []
        reached: list[list[Reading]] = [[Reading()], *([] for _ in words)]
        for at in range(len(words)):
            so_far = _best(reached[at])
            for end, senses in self._steps(at) if so_far else ():
                reached[end] += self._extend(so_far, senses)
            meaning = MEANINGS.get(words[at], (words[at],))[0]
            if meaning in PACKAGING or meaning in (SMALL, BIG):
                reached[at + 1] += (reading._replace(skipped=reading.skipped | {meaning}) for reading in so_far)
        readings = [reading for reading in reached[-1] if reading.places]
        for senses in (*map(_size_senses, self.sizes), *({(price_term(paise),): EXACT} for paise in self.prices)):
            readings = list(self._extend(readings, senses, backs_up=False))
        return _best(readings)

    def _steps(self, at: int) -> Iterator[tuple[int, Senses]]:
        words = self._words
        if at == 0 and len(words) > 1 and (is_figure(words[0]) or words[0] in NUMBERS):
            yield 2, self._leading_number()
            yield 1, {(words[0],): EXACT} if words[0].startswith("0") or len(words[0]) > 3 or words[0].isalpha() else {}
            if not is_figure(words[0]):
                yield 1, {terms: stretch for terms, stretch in self.senses[0].items() if not is_figure(terms[0])}
        else:
            yield at + 1, self._figure(at) if is_figure(words[at]) else self.senses[at]
        for end in range(at + 2, min(at + MAX_SPAN, len(words)) + 1):
            yield end, self._lexicon.senses_together(words[at:end])

    def _leading_number(self) -> Senses:
        """A number in front is a quantity, and so finds nothing, unless a name has it before the same word."""
        figure = str(NUMBERS.get(self._words[0], self._words[0]))
        following = self.senses[1] or {(self._words[1],): EXACT}
        return {(lead_term(figure, terms[0]), figure, *terms): stretch for terms, stretch in following.items()}

    def _figure(self, at: int) -> Senses:
        figure = self._words[at]
        senses: Senses = {(figure,): EXACT}
        if at and token_at(self._words, at + 1) not in UNITS:  # "10 packet" is a count
            senses |= {(figure_term(figure),): EXACT, (price_term(figure_paise(figure)),): EXACT}
        return senses

    def _extend(self, readings: list[Reading], senses: Senses, *, backs_up: bool = True) -> Iterator[Reading]:
        for terms, stretch in senses.items():
            holders = [self._shelf.get(term, _EMPTY) for term in terms]
            holding = set.intersection(*holders) if len(holders) > 1 else holders[0]
            bare_price = int(terms[0][1:]) if backs_up and terms[0].startswith("₹") else None
            for reading in readings:
                if places := holding if reading.places is None else reading.places & holding:
                    stretches = (*reading.stretches, stretch) if backs_up or stretch > ALIKE else reading.stretches
                    yield Reading(
                        reading.terms.union(terms), stretches, places, reading.skipped, bare_price or reading.bare_price
                    )


def _size_senses(size: Size) -> Senses:
    """People ask for a kilo of what is packed by the litre, but 15 kg is not 15 L: that is worth a question."""
    other = size._replace(unit=LITRE if size.unit == KG else KG)
    return {(str(size),): EXACT, (str(other),): DOUBT}


def _best(readings: list[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: (reading.stretch, len(reading.skipped)))[:_MAX_READINGS]
