"""Of the products that hold every word of a query, the ones that it may mean."""

from enum import IntEnum
from typing import NamedTuple

from store.resolver.label import LOOSE, Label
from store.resolver.query import BIG, SMALL, Reading
from store.resolver.vocabulary import FORMS, GOODS, MAKER_WORDS, QUALITIES


class Fit(IntEnum):
    WHOLE = 0  # all of the name was said
    PART = 1
    UNSURE = 2  # "amul milk" for Amul Milk Chocolate
    FLAVOUR = 3  # "tomato" for Tomato Ketchup


class Candidate(NamedTuple):
    place: int
    label: Label
    reading: Reading
    fit: Fit
    loose: bool


def fit(label: Label, terms: frozenset[str]) -> Fit:
    if label.words <= terms:
        return Fit.WHOLE if label.measures <= terms else Fit.PART
    goods = terms & GOODS
    if not goods or not label.kinds or (label.brand and terms.issuperset(label.brand)):
        return Fit.PART
    names = {term for term in terms - goods - QUALITIES - FORMS if term[0].isalpha()}
    if any(terms.issuperset(kind.split()) for kind in label.kinds):
        return Fit.UNSURE if label.vague and not names else Fit.PART
    if names and (names - MAKER_WORDS if label.brand else "oil" in label.kinds):
        return Fit.PART  # "magic masala" and "dhara mustard" are how those are asked for
    return Fit.UNSURE if names or len(terms & label.words) > 1 else Fit.FLAVOUR


def shortlist(candidates: list[Candidate]) -> tuple[list[Candidate], bool]:
    """The candidates worth offering, best first, and whether one alone may be taken without asking."""
    fitting = [one for one in candidates if one.fit <= Fit.PART]
    if not fitting:
        return _ranked([one for one in candidates if one.fit == Fit.UNSURE]), False
    fewest = min(len(one.reading.skipped) for one in fitting)
    fitting = [one for one in fitting if len(one.reading.skipped) == fewest]
    fitting = _ranked(_by_bulk(fitting))
    return _said_in_full(fitting) or fitting, fitting[0].reading.sure and not _wrong_bulk(fitting[0])


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda one: (one.fit, one.reading.stretch, len(one.label.words), one.place))


def _said_in_full(ranked: list[Candidate]) -> list[Candidate]:
    """`chini` is Sugar even beside Brown Sugar, but a name does not outrank its own other packs."""
    best = ranked[0]
    if best.fit != Fit.WHOLE or best.reading.stretch > min(one.reading.stretch for one in ranked):
        return []
    if best.loose:
        return [one for one in ranked if one.fit == Fit.WHOLE]
    return [one for one in ranked if one.label.words - {LOOSE} <= one.reading.terms]


def _by_bulk(candidates: list[Candidate]) -> list[Candidate]:
    """`chhota` or `bada` chooses between two packs of one thing."""
    asked = candidates[0].reading.skipped & {SMALL, BIG}
    if len(asked) != 1 or len(candidates) != 2:
        return candidates
    one, other = (candidate.label for candidate in candidates)
    if one.words != other.words or not one.size or not other.size or one.size == other.size:
        return candidates
    return [candidates[(one.size < other.size) == (BIG in asked)]]


def _wrong_bulk(candidate: Candidate) -> bool:
    return bool(candidate.reading.skipped & {SMALL, BIG} and candidate.label.words & {SMALL, BIG, "medium"})
