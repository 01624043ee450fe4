"""What a product's name says about it."""

from functools import lru_cache
from typing import NamedTuple

from store.resolver.phrase import Size, take_apart
from store.resolver.vocabulary import (
    COMPOUNDS,
    FILLERS,
    FORMS,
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
from store.spoken.numbers import figure_value
from store.spoken.text import is_figure, tokens

LOOSE = "loose"


class Label(NamedTuple):
    """A term is a word, or a size, price or figure written so that it cannot be taken for one."""

    squashed: str  # the name without its spaces and punctuation
    words: frozenset[str]  # in English
    measures: frozenset[str]  # the terms of its sizes and prices
    terms: frozenset[str]  # all that finds it: those, its words as typed, and what its brand implies
    kinds: frozenset[str]  # what it is: Tomato Ketchup is ketchup, not tomato
    brand: Words  # the words that imply the kind, when no word states it
    vague: bool  # an unknown word follows the kind, so "Milk Bikis" may be no milk at all
    size: Size | None


def price_term(paise: int) -> str:
    return f"₹{paise}"


def figure_term(figure: object) -> str:
    """The 500 of `butter 500`, which may be a size or a price."""
    return f"#{figure}"


def lead_term(figure: str, following: str) -> str:
    """The 5 of `5 star`, tied to the next word so that `5 maggi` stays a quantity."""
    return f"{figure}>{following}"


def plain_words(words: list[str]) -> list[str]:
    return [singular(word) for word in words if word not in FILLERS] or words


def squash(parts: list[str], text: str) -> str:
    return "".join(parts) or text.strip()


@lru_cache(maxsize=32768)  # a catalogue is rebuilt whenever one product changes
def read_label(name: str) -> Label:
    parts = tokens(name)
    typed, sizes, prices = take_apart(parts)
    typed = plain_words(typed)
    groups = in_english(typed)
    words = [word for group in groups for word in group]
    measures = {*map(str, sizes), *map(price_term, prices)}
    terms = {*typed}
    if len(groups) > 1 and len(groups[-1]) == 1 and words[-1].isdecimal() and len(words[-1]) < 5:
        figure = words.pop()  # "Munch 10" is named by its price, or perhaps its weight
        terms.discard(figure)
        terms.add(figure_term(figure))
        measures.add(price_term(int(figure) * 100))
    for size in sizes:
        terms.update(_size_terms(size))
    for at, word in enumerate(words):
        if is_figure(word):
            terms.add(lead_term(word, words[at + 1]) if at + 1 < len(words) else word)
    kinds, brand, implied, vague = _kind(groups)
    terms.update(words, measures, implied)
    return Label(
        squash(parts, name), frozenset(words), frozenset(measures), frozenset(terms), kinds, brand, vague,
        sizes[0] if sizes else None,
    )  # fmt: skip


@lru_cache(maxsize=4096)
def _size_terms(size: Size) -> tuple[str, ...]:
    figure = size.milli if size.milli < 1000 else size.milli / 1000
    return figure_term(f"{figure.normalize():f}"), str(size._replace(milli=size.milli * size.packs))


def figure_paise(figure: str) -> int:
    return int(figure_value(figure) * 100) if len(figure) < 10 else 0


def _kind(groups: list[Words]) -> tuple[frozenset[str], Words, list[str], bool]:
    """A made thing outranks a brand, and a brand a staple, which is then only the flavour."""
    made = staple = ""
    brand: Words = ()
    implied: list[str] = []
    forms = set()
    vague = False
    for group in groups:
        last = group[-1]
        implied += MAKERS.get(group, ())
        if group in KINDS:
            brand = brand or group
        elif group in COMPOUNDS:
            made, vague = " ".join(group), False
        elif last in MADE:
            made, vague = last, False
        elif last in STAPLES:
            staple, vague = last, False
        elif last in FORMS:
            forms.add(last)
        elif last not in QUALITIES and last not in PACKAGING and len(last) > 2 and not is_figure(last):
            vague = True
    if brand and (not made or made in KINDS[brand]):
        implied += (word for word in KINDS[brand] if not (forms and word in FORMS))
        return frozenset(KINDS[brand]), brand, implied, False
    if staple and not made and forms <= {"seed"}:
        implied += ("whole", "seed")
    kind = made or staple
    return frozenset([kind] if kind else ()), (), implied, vague and not made and bool(staple)


def goods_words(name: str) -> frozenset[str]:
    """The lower-case, singular English words of a name: `Amul Makhan 100g` gives amul and butter."""
    return frozenset(word for word in read_label(name).words if not is_figure(word))
