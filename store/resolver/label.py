"""What a product's name says about it."""

from functools import lru_cache
from itertools import chain, pairwise
from sys import intern
from typing import NamedTuple

from store.resolver.phrase import Size, take_apart
from store.resolver.vocabulary import (
    ALSO,
    BRAND_HINTS,
    COLOURS,
    COMPOUNDS,
    FILLERS,
    FORMS,
    HINTS,
    KINDS,
    MADE,
    MAKERS,
    PACKAGING,
    QUALITIES,
    STAPLES,
    Words,
    in_english,
    singular,
)
from store.spoken.numbers import MAX_DIGITS, figure_value
from store.spoken.text import is_figure, tokens
from store.units import ONE

LOOSE = "loose"

_TELLING = MADE | STAPLES | FORMS | COLOURS | set(HINTS)
_UNKNOWN = ("?",)


class Kind(NamedTuple):
    """What a product is: Tomato Ketchup is ketchup, not tomato."""

    words: Words  # any one of them says it; a compound is one, with a space
    brand: Words  # the words that imply it, if a brand does
    hints: Words  # may be said of it too, but never find it alone: the "mango" of "mango frooti"
    vague: bool  # an unknown word follows, so "Milk Bikis" may be no milk at all


class Label(NamedTuple):
    """A term is a word, or a size, price or figure written so that it cannot be taken for one."""

    squashed: str  # the name without its spaces and punctuation
    words: Words  # in English
    measures: Words  # the terms of its sizes and prices
    terms: Words  # all that finds it: those, its words as typed, and what they imply
    makers: Words  # those that only its brand implies
    kind: Kind
    size: Size | None


def price_term(paise: int) -> str:
    return f"₹{paise}"


def figure_term(figure: object) -> str:
    """The 500 of `butter 500`, which may be a size or a price."""
    return f"#{figure}"


def lead_term(figure: str, following: str) -> str:
    """The 5 of `5 star`, tied to the next word so that `5 maggi` stays a quantity."""
    return f"{figure}>{following}"


def is_model(word: str, following: str) -> bool:
    """A4 or V7, whose letter and figure mean nothing apart."""
    return len(word) == 1 and word.isalpha() and word != "x" and following.isdigit()


def figure_paise(figure: str) -> int:
    return int(figure_value(figure) * 100) if len(figure) <= MAX_DIGITS else 0


def plain_words(words: list[str]) -> list[str]:
    return [singular(word) for word in words if word not in FILLERS] or words


def squash(parts: list[str], text: str) -> str:
    return "".join(parts) or text.strip()


@lru_cache(maxsize=4096)
def read_label(name: str) -> Label:
    parts = tokens(name)
    typed, sizes, prices = take_apart(parts)
    typed = plain_words(typed)
    groups = in_english(typed)
    terms = set(typed)
    if "0" in terms:  # BING0, typed with a zero
        terms.update(word + "o" for word, following in pairwise(typed) if following == "0")
    if "un" in terms:  # "Un Ruled" must not be found by "ruled"
        terms.difference_update(following for word, following in pairwise(typed) if word == "un")
    if len(groups) > 1 and len(groups[-1]) == 1 and typed[-1].isdecimal() and len(typed[-1]) < 5:
        (figure,) = groups.pop()  # "Munch 10" is named by its price, or perhaps its weight
        terms.discard(figure)
        terms.add(figure_term(figure))
        prices.append(figure_paise(figure))
    words = tuple(chain.from_iterable(groups))
    measures = tuple(map(price_term, prices))
    for size in sizes:
        own, *others = _size_terms(size)
        measures += (own,)
        terms.update(others)
    if not "".join(words).isalpha():
        terms.update(lead_term(word, following) for word, following in pairwise(words) if is_figure(word))
        terms.update(word + following for word, following in pairwise(words) if is_model(word, following))
    kind, makers = _kind(tuple(filter(None, map(_telling, groups))))
    hints = tuple(hint for hint in kind.hints if hint not in words)
    terms.update(words, measures, makers, hints, filter(str.isalpha, kind.words))
    kind = kind if hints == kind.hints else kind._replace(hints=hints)
    implied = tuple(maker for maker in makers if maker not in words)
    shared = tuple(map(intern, terms))  # a large catalogue then holds each term once
    return Label(squash(parts, name), words, measures, shared, implied, kind, sizes[0] if sizes else None)


def goods_words(name: str) -> frozenset[str]:
    """The lower-case, singular English words of a name: `Amul Makhan 100g` gives amul and butter."""
    return frozenset(word for word in read_label(name).words if not is_figure(word))


@lru_cache(maxsize=4096)
def _size_terms(size: Size) -> Words:
    figure = size.milli if size.milli < ONE else size.milli / ONE
    return str(size), figure_term(f"{figure.normalize():f}"), str(size._replace(milli=size.milli * size.packs))


@lru_cache(maxsize=32768)
def _telling(group: Words) -> Words:
    """The group if it bears on the kind, a mark if it is unknown, else nothing: so that many names share one answer."""
    last = group[-1]
    if group in KINDS or group in MAKERS or group in COMPOUNDS or last in _TELLING:
        return group
    return () if last in QUALITIES or last in PACKAGING or len(last) < 3 or is_figure(last) else _UNKNOWN


@lru_cache(maxsize=16384)
def _kind(groups: tuple[Words, ...]) -> tuple[Kind, Words]:
    """The kind and the makers. A made thing outranks a brand, and a brand a staple, which is then only the flavour."""
    made = staple = ""
    brand: Words = ()
    makers: Words = ()
    vague = False
    for group in groups:
        makers += MAKERS.get(group, ())
        if group in KINDS:
            brand = brand or group
        elif group in COMPOUNDS:
            made = " ".join(group)
        elif group[-1] in MADE:
            made = group[-1]
        elif group[-1] in STAPLES:
            staple, vague = group[-1], False
        elif group == _UNKNOWN:
            vague = bool(staple)
    said = {word for group in groups for word in group}
    branded = _with_other_names(KINDS[brand]) if brand else ()
    if brand and (not made or made in branded or made in _hints(branded, set(), BRAND_HINTS[brand])):
        return Kind(branded, brand, _hints(branded, said, BRAND_HINTS[brand]), vague=False), makers
    if made:
        return Kind(_with_other_names((made,)), (), _hints((made,), said), vague=False), makers
    if staple:
        whole = ("whole", "seed") if said & FORMS <= {"seed"} else ()
        return Kind((staple,), (), _hints((staple,), said, whole), vague), makers
    return Kind((), (), _hints(tuple(sorted(said)), said), vague=False), makers


def _with_other_names(kinds: Words) -> Words:
    return (*kinds, *(name for kind in kinds for name in ALSO.get(kind, ())))


def _hints(kinds: Words, said: set[str], more: Words = ()) -> Words:
    """The usual colour or form gives way to one that the name states: Black Cardamom is not green."""
    hints = chain(more, *(HINTS.get(kind, ()) for kind in kinds))
    return tuple(hint for hint in hints if not any(hint in rivals and said & rivals for rivals in (COLOURS, FORMS)))
