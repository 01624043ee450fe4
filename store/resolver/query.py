"""The ways to read a query, each with the products that hold all its terms."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from store.resolver.label import figure_paise, figure_term, is_model, lead_term, plain_words, price_term
from store.resolver.lexicon import Lexicon, Senses
from store.resolver.phrase import Size, take_apart
from store.resolver.spelling import DOUBT, EXACT, GUESS, TYPO
from store.resolver.vocabulary import FORMS, GOODS, MADE, MAX_SPAN, MEANINGS, PACKAGING
from store.spoken.numbers import token_at
from store.spoken.text import is_figure
from store.spoken.words import NUMBERS, UNITS
from store.units import KG, LITRE

Shelf = Mapping[str, tuple[int, ...]]  # each term, and the places in the catalogue of the names that hold it

SMALL, BIG = "small", "big"
MAX_WORDS = 14
_MAX_INITIALS = 4
_MAX_READINGS = 16


class Reading(NamedTuple):
    terms: frozenset[str] = frozenset()
    stretches: tuple[int, ...] = ()
    places: set[int] | None = None  # None until a term narrows it
    skipped: frozenset[str] = frozenset()
    kind_added: bool = False  # a skipped word says what the product is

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
        self.senses = [lexicon.senses(word) if word in MEANINGS or not is_figure(word) else {} for word in self._words]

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
            reached[at + 1] += self._skip(at, so_far)
        readings = [reading for reading in reached[-1] if reading.places]
        for senses in (*map(_size_senses, self.sizes), *map(_price_senses, self.prices)):
            readings = list(self._extend(readings, senses))
        return _best(readings)

    def _skip(self, at: int, readings: list[Reading]) -> Iterator[Reading]:
        """Pass over a word that a name need not hold: its packaging, its bulk or, as a guess, what it is."""
        meaning = MEANINGS.get(self._words[at], (self._words[at],))[-1]
        for one in readings:
            skipped = one.skipped | {meaning}
            if meaning in PACKAGING or meaning in (SMALL, BIG):
                yield one._replace(skipped=skipped)
            elif (meaning in MADE or meaning in FORMS) and one.terms and not one.kind_added and not one.terms & GOODS:
                yield one._replace(skipped=skipped, kind_added=True, stretches=(*one.stretches, GUESS))

    def _steps(self, at: int) -> Iterator[tuple[int, Senses]]:
        """Where each way of reading on from this word ends, and what it means."""
        words, word = self._words, self._words[at]
        following = token_at(words, at + 1)
        if is_model(word, following) and word + following in self._shelf:
            yield at + 2, {(word + following, word, following): EXACT}
            return
        yield at + 1, self.senses[at]
        if is_figure(word) or word in NUMBERS:
            if at:
                yield at + 1, self._figure(at)
            elif len(words) > 1:
                yield 2, self._leading_number()
            if not at and is_figure(word) and (word.startswith("0") or len(word) > 3):
                yield 1, {(word,): EXACT}  # an item code
        for end in range(at + 2, min(at + MAX_SPAN, len(words)) + 1):
            yield end, self._together(at, end)
        for end in range(at + 2, min(at + _MAX_INITIALS, len(words)) + 1) if at else ():
            yield end, self._lexicon.initials(words[at:end])

    def _together(self, at: int, end: int) -> Senses:
        words = self._words[at:end]
        together = self._lexicon.senses_together(words)
        if min(map(len, words)) > 3:
            return together
        # A word must not swallow a short neighbour as a slip: "chips ps" is not "chips".
        alone = {terms for senses in self.senses[at:end] for terms, stretch in senses.items() if stretch == EXACT}
        return {terms: stretch for terms, stretch in together.items() if stretch == EXACT or terms not in alone}

    def _leading_number(self) -> Senses:
        """A number in front is a quantity, and so finds nothing, unless a name has it before the same word."""
        figure = _as_figure(self._words[0])
        following = self.senses[1] or {(self._words[1],): EXACT}
        return {(lead_term(figure, terms[0]), figure, *terms): stretch for terms, stretch in following.items()}

    def _figure(self, at: int) -> Senses:
        figure = _as_figure(self._words[at])
        # The second 5 of "5 star 5" is a price, but the second 22 of "22 x 22" is in the name.
        earlier = {_as_figure(word) for word in self._words[: max(at - 1, 0)]}
        senses: Senses = {} if figure in earlier and self._words[at - 1] != "x" else {(figure,): EXACT}
        if is_figure(self._words[at]) and token_at(self._words, at + 1) not in UNITS:  # "10 packet" is a count
            senses |= {(figure_term(figure),): EXACT, (price_term(figure_paise(figure)),): EXACT}
        return senses

    def _extend(self, readings: list[Reading], senses: Senses) -> Iterator[Reading]:
        for terms, stretch in senses.items():
            holding = holding_all(self._shelf, terms)
            for one in readings:
                if places := holding if one.places is None else one.places & holding:
                    yield one._replace(terms=one.terms.union(terms), stretches=(*one.stretches, stretch), places=places)


def holding_all(shelf: Shelf, terms: Iterable[str]) -> set[int]:
    fewest, *others = sorted((shelf.get(term, ()) for term in terms), key=len)
    return set(fewest).intersection(*others) if others else set(fewest)


def _as_figure(word: str) -> str:
    return str(NUMBERS.get(word, word))


def _price_senses(paise: int) -> Senses:
    return {(price_term(paise),): EXACT}


def _size_senses(size: Size) -> Senses:
    """People ask for a kilo of what is packed by the litre, but 15 kg is not 15 L: that is worth a question."""
    other = size._replace(unit=LITRE if size.unit == KG else KG)
    return {(str(size),): EXACT, (str(other),): DOUBT}


def _best(readings: list[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: (reading.stretch, len(reading.skipped)))[:_MAX_READINGS]
