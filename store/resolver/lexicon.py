"""The terms of one catalogue that a query's words may stand for."""

import re
from collections.abc import Collection, Iterable, Iterator

from store.resolver.spelling import ALIKE, DOUBT, EXACT, GUESS, TYPO, Speller, almost, hear, keep_least, same
from store.resolver.vocabulary import (
    BRANDS,
    INDIAN_SPELLER,
    KNOWN,
    LATIN_SPELLER,
    MEANINGS,
    ROMANISED,
    Words,
    singular,
    spelt_out,
)
from store.spoken.text import is_figure

Senses = dict[Words, int]  # the terms meant, and how far a stretch that is

_INDIAN_PLURAL = re.compile("(?<=...)(?:्?[सज]|ஸ்)$")  # names are indexed in the singular
_ENDING = re.compile("(?<=...)(?:ing|ish|ed|er|e|y)$")


class Lexicon:
    def __init__(self, terms: Collection[str], speller: Speller | None = None) -> None:
        self._terms = terms
        self._speller = speller or Speller(_unknown_words(terms))

    def revised(self, terms: Collection[str], touched: Collection[str]) -> Lexicon:
        """For these terms, which differ from its own only in some of those `touched`."""
        gone = _unknown_words(term for term in touched if term in self._terms and term not in terms)
        new = _unknown_words(term for term in touched if term in terms and term not in self._terms)
        return Lexicon(terms, self._speller.revised(gone, new) if gone or new else self._speller)

    def senses(self, word: str) -> Senses:
        """A known word is never read as another known word: saunth is not saunf. It may be one misspelt in a name."""
        found = self._as_typed(word)
        if word in KNOWN:
            found = self._misspelt_in_names(word) | found
            if word.isascii() and len(word) >= 7:
                keep_least(found, self._abbreviated(word))
        elif found:
            near = self._near(word, slips=False)
            found = {terms: stretch for terms, stretch in near.items() if stretch <= TYPO} | found
        else:
            found = self._near(word) | self._as_typed(spelt_out(word))
            if min(found.values(), default=GUESS) > ALIKE:
                keep_least(found, self._joined(word))
            keep_least(found, (*self._completed(word), *self._abbreviated(word)))
        return found

    def senses_together(self, words: list[str]) -> Senses:
        """Several words as one phrase (`kali mirch`) or as one word that was split (`kit kat`)."""
        joined = "".join(words)
        found = self._as_typed(joined)
        settled = all(word in KNOWN or word in self._terms for word in words)
        if joined in KNOWN:
            return self._misspelt_in_names(joined) | found
        if not found and not any(map(is_figure, words)) and not all(word in self._terms for word in words):
            # With a short word, one slip would swallow it whole: "vitamin c" is not "vitamin".
            slips = not settled and min(map(len, words)) > 2
            near = self._near(joined, slips=slips)
            found = {terms: stretch for terms, stretch in near.items() if stretch <= (ALIKE if settled else TYPO)}
        return found

    def initials(self, words: list[str]) -> Senses:
        """Distributors write Magic Masala as MM."""
        letters = "".join(word[0] for word in words)
        return {(letters,): GUESS} if letters in self._terms and letters.isalpha() and letters not in KNOWN else {}

    def _as_typed(self, word: str) -> Senses:
        found: Senses = {(word,): EXACT} if word in self._terms else {}
        if word in MEANINGS:
            found[MEANINGS[word]] = EXACT
        return found

    def _misspelt_in_names(self, known: str) -> Senses:
        """The unknown words in names that are slips for this known one, or for its meaning."""
        found: Senses = {}
        for word in {known, "".join(MEANINGS.get(known, (known,)))}:
            long = len(hear(word).sound) >= 6
            for other, stretch in self._speller.near(word, slips=len(word) >= 5).items():
                if not word.isascii() and other.isascii() and not long:
                    continue  # பால் is milk, not "fall"
                if stretch <= TYPO:
                    keep_least(found, [((other,), ALIKE if long else stretch)])
                elif len(word) >= 6 and word not in self._terms:
                    keep_least(found, [((other,), TYPO if word in BRANDS and almost(other, word) else GUESS)])
        return found

    def _near(self, word: str, *, slips: bool = True) -> Senses:
        """The nearest words, stocked or not: a slip for something that is not stocked must not find its neighbour."""
        near = self._spellings(word, slips=slips)
        nearest = min(near.values(), default=EXACT)
        found: Senses = {}
        for other, stretch in near.items():
            if stretch > nearest + 1:
                continue
            if other in KNOWN and stretch > nearest:
                stretch = max(stretch, GUESS)
            keep_least(found, [(MEANINGS.get(other, (other,)), stretch), ((other,), stretch)])
            if other in KNOWN and stretch <= TYPO:
                misspelt = self._misspelt_in_names(other).items()
                keep_least(found, ((terms, min(stretch + more, DOUBT)) for terms, more in misspelt))
        return found

    def _spellings(self, word: str, *, slips: bool) -> dict[str, int]:
        near: dict[str, int] = {}
        # Names are indexed in the singular, and the s of "luks" was taken for a plural.
        for form in {word, _INDIAN_PLURAL.sub("", word), word + "s" * word.endswith("k")}:
            for speller in (self._speller, LATIN_SPELLER, *(() if word.isascii() else [INDIAN_SPELLER])):
                keep_least(near, speller.near(form, slips=slips).items())
        near.pop(word, None)
        if not word.isascii():  # romanised Hindi is spelt by ear, so it gets none of the leeway that English needs
            near = {other: stretch for other, stretch in near.items() if other not in ROMANISED or same(word, other)}
        # A long brand is like no other word, so two slips still name it.
        return near | {
            other: TYPO for other in near if near[other] == GUESS and other in BRANDS and almost(word, other)
        }

    def _joined(self, word: str, *, again: bool = True) -> Iterator[tuple[Words, int]]:
        """`amulbutter`, `surfexel`, `tatateagold`: a word that is spelt right, and whatever is left."""
        yield from self._as_typed(word.replace("and", "", 1)).items() if len(word) > 8 else ()  # hideandseek
        for at in range(2, len(word)):
            first, rest = singular(word[:at]), singular(word[at:])
            heads, tails = self._as_typed(first), self._as_typed(rest)
            if heads and not tails and len(rest) >= 4 and at >= 3:
                tails = self._near(rest) | (dict(self._joined(rest, again=False)) if again else {})
            elif tails and not heads and len(rest) >= 3 and at >= 4:
                heads = self._near(first)
            for head, stretch in heads.items():
                for tail, more in tails.items():
                    if stretch + more <= TYPO:
                        yield head + tail, max(ALIKE, stretch + more)

    def _completed(self, word: str) -> Iterator[tuple[Words, int]]:
        """`choc` for chocolate, or another ending on the same stem: `scribble` for Scribbling."""
        stem = _ENDING.sub("", word)
        for speller in (self._speller, LATIN_SPELLER) if len(word) >= 3 else ():
            for other in filter(self._terms.__contains__, speller.starting(stem)):
                if other.startswith(word):
                    yield (other,), TYPO if len(word) >= 5 and len(other) - len(word) < 3 else GUESS
                elif len(other) - len(stem) <= 3:
                    yield (other,), GUESS

    def _abbreviated(self, word: str) -> Iterator[tuple[Words, int]]:
        """`strawberry` where the name has only STR."""
        for length in range(3, len(word)):
            if word[:length] in self._terms and word[:length] not in KNOWN:
                yield (word[:length],), GUESS


def _unknown_words(terms: Iterable[str]) -> list[str]:
    return [term for term in terms if term[0].isalpha() and term not in KNOWN]
