"""Of the products that hold every word of a query, the ones that it may mean."""

from enum import IntEnum
from typing import NamedTuple

from store.resolver.label import LOOSE, Label
from store.resolver.query import BIG, SMALL, Reading
from store.resolver.spelling import GUESS, TYPO
from store.resolver.vocabulary import FORMS, GOODS, KNOWN, MAKER_WORDS, PRODUCE, QUALITIES

_BULKS = frozenset((SMALL, BIG, "medium"))


class Fit(IntEnum):
    WHOLE = 0  # all of the name was said
    PART = 1
    ASIDE = 2  # "dhara mustard" for Dhara Mustard Oil, unless Dhara's mustard seed is stocked too
    UNSURE = 3  # "amul milk" for Amul Milk Chocolate
    FLAVOUR = 4  # "tomato" for Tomato Ketchup


class Candidate(NamedTuple):
    place: int
    label: Label
    reading: Reading
    fit: Fit
    loose: bool


def fit(label: Label, reading: Reading) -> Fit:
    terms, kind = reading.terms, label.kind
    whole = terms.issuperset(label.words)
    if reading.kind_added:
        return _fit_with_kind_added(label, terms)
    if whole:
        return Fit.WHOLE if terms.issuperset(label.measures) else Fit.PART
    if kind.hints and all(term in kind.hints or not term[0].isalpha() for term in terms):
        return Fit.FLAVOUR
    if len(terms) == 1 and terms <= QUALITIES:  # "refined" or "red" names nothing
        return Fit.UNSURE
    goods = terms & GOODS
    if not goods or not kind.words or (kind.brand and terms.issuperset(kind.brand)):
        return Fit.PART
    names = {term for term in terms - goods - QUALITIES - FORMS if term[0].isalpha()}
    if any(terms.issuperset(word.split()) for word in kind.words):
        return Fit.UNSURE if kind.vague and not names else Fit.PART
    if not names:
        return Fit.UNSURE if len(terms.intersection(label.words)) > 1 else Fit.FLAVOUR
    # "magic masala", "treat orange" and "dhara mustard" are how those are asked for; "amul milk" is another product.
    telling = names - MAKER_WORDS if kind.brand else len(names) > 1 or "oil" in kind.words
    return Fit.ASIDE if telling or goods <= PRODUCE or goods.issubset(kind.hints) else Fit.UNSURE


def _fit_with_kind_added(label: Label, terms: frozenset[str]) -> Fit:
    """`swiss roll cake` is Swiss Roll, whose name does not say what it is. `lux shampoo` is not Lux Soap."""
    said = terms.intersection(label.words) - QUALITIES - MAKER_WORDS
    if label.kind.words or not said or not FORMS.isdisjoint(label.words):
        return Fit.FLAVOUR
    return Fit.ASIDE if len(said) > 1 or label.words[-1] in said else Fit.UNSURE


def shortlist(candidates: list[Candidate]) -> tuple[list[Candidate], bool]:
    """The candidates worth offering, best first, and whether one alone may be taken without asking."""
    fitting = [one for one in candidates if one.fit <= Fit.PART and one.reading.sure]
    fitting = fitting or [one for one in candidates if one.fit <= Fit.ASIDE]
    if not fitting:
        return _ranked([one for one in candidates if one.fit == Fit.UNSURE]), False
    fitting = [one for one in fitting if one.reading.sure] or fitting
    fitting = [one for one in fitting if GUESS not in one.reading.stretches] or fitting
    fitting = _by_own_name(fitting)
    fewest = min(len(one.reading.skipped) for one in fitting)
    fitting = _ranked(_by_bulk([one for one in fitting if len(one.reading.skipped) == fewest]))
    return _said_in_full(fitting) or fitting, _sure(fitting[0])


def _by_own_name(candidates: list[Candidate]) -> list[Candidate]:
    """`parle` is Parle-G before it is Frooti, which Parle only makes."""
    least = min(one.reading.stretch for one in candidates)
    named = [one for one in candidates if one.reading.terms.isdisjoint(one.label.makers)]
    return named if any(one.reading.stretch == least for one in named) else candidates


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda one: (one.fit, one.reading.stretch, len(one.label.words), one.place))


def _said_in_full(ranked: list[Candidate]) -> list[Candidate]:
    """`chini` is Sugar even beside Brown Sugar, but a name does not outrank its own other packs."""
    best = ranked[0]
    if best.fit != Fit.WHOLE or best.reading.stretch > min(one.reading.stretch for one in ranked):
        return []
    said = [one for one in ranked if one.reading.terms.union([LOOSE]).issuperset(one.label.words)]
    # "All Out Spray" accounts for more of "all out spray" than "All Out" does.
    stated = [one for one in said if not one.reading.terms.intersection(one.label.kind.hints)] or said
    return [one for one in stated if one.fit == Fit.WHOLE or not best.loose] or [best]


def _by_bulk(candidates: list[Candidate]) -> list[Candidate]:
    """`chhota` or `bada` chooses between two packs of one thing."""
    asked = candidates[0].reading.skipped & {SMALL, BIG}
    if len(asked) != 1 or len(candidates) != 2:
        return candidates
    one, other = (candidate.label for candidate in candidates)
    if set(one.words) != set(other.words) or not one.size or not other.size or one.size == other.size:
        return candidates
    return [candidates[(one.size < other.size) == (BIG in asked)]]


def _sure(candidate: Candidate) -> bool:
    reading, words = candidate.reading, candidate.label.words
    if reading.skipped & _BULKS and _BULKS.intersection(words):  # asked for small, and this is the big one
        return False
    if min(reading.stretches) >= TYPO and len(reading.terms) == 1:
        # One misspelt word, found only deep in a name, is likelier some other word: "sleek" for Hide and Seek.
        return reading.sure and (
            words[0] in reading.terms or (reading.terms <= KNOWN and not reading.terms & QUALITIES)
        )
    return reading.sure
