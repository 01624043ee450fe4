"""The terms of one catalogue that a query's words may stand for."""

import re
from collections.abc import Collection, Iterator

from store.resolver.spelling import ALIKE, DOUBT, EXACT, GUESS, TYPO, Speller, keep_least, same
from store.resolver.vocabulary import INDIAN_SPELLER, KNOWN, LATIN_SPELLER, MEANINGS, ROMANISED, Words, singular
from store.spoken.text import is_figure

Senses = dict[Words, int]  # the terms meant, and how far a stretch that is

_INDIAN_PLURAL = re.compile("(?<=...)(?:्[सज]|ஸ்)$")  # names are indexed in the singular


class Lexicon:
    def __init__(self, terms: Collection[str]) -> None:
        self._terms = terms
        self._speller = Speller(term for term in terms if term[0].isalpha() and term not in KNOWN)

    def senses(self, word: str) -> Senses:
        """A known word is never read as another known word: saunth is not saunf. It may be one misspelt in a name."""
        found = self._as_typed(word)
        if word in KNOWN:
            for spelling in {word, "".join(MEANINGS.get(word, (word,)))}:
                found = self._misspelt_in_names(spelling) | found
        elif found:
            near = self._near(word, slips=False)
            found = {terms: stretch for terms, stretch in near.items() if stretch <= TYPO} | found
        else:
            found = self._near(word)
            if min(found.values(), default=GUESS) > ALIKE:
                keep_least(found, (*self._joined(word), *self._shortened(word)))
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

    def _misspelt_in_names(self, word: str) -> Senses:
        """A guess counts only at a long word that is not stocked as spelt: Amirthanjan for amrutanjan."""
        limit = GUESS if len(word) >= 6 and word not in self._terms else TYPO
        near = self._speller.near(word, slips=len(word) >= 5)
        return {(other,): stretch for other, stretch in near.items() if stretch <= limit}

    def _near(self, word: str, *, slips: bool = True) -> Senses:
        """The nearest words, stocked or not: a slip for something that is not stocked must not find its neighbour."""
        near: dict[str, int] = {}
        for form in {word, _INDIAN_PLURAL.sub("", word)}:
            for speller in (self._speller, LATIN_SPELLER, *(() if word.isascii() else [INDIAN_SPELLER])):
                keep_least(near, speller.near(form, slips=slips).items())
        near.pop(word, None)
        if not word.isascii():  # romanised Hindi is spelt by ear, so it gets none of the leeway that English needs
            near = {other: stretch for other, stretch in near.items() if other not in ROMANISED or same(word, other)}
        nearest = min(near.values(), default=EXACT)
        found: Senses = {}
        for other, stretch in near.items():
            if stretch <= nearest + (other not in KNOWN):
                meaning = MEANINGS.get(other, (other,))
                keep_least(found, [(meaning, stretch), ((other,), stretch)])
                if other in KNOWN and stretch <= TYPO and meaning[0] not in self._terms:
                    misspelt = self._misspelt_in_names("".join(meaning))
                    keep_least(found, ((terms, min(stretch + more, DOUBT)) for terms, more in misspelt.items()))
        return found

    def _joined(self, word: str, *, again: bool = True) -> Iterator[tuple[Words, int]]:
        """`amulbutter`, `surfexel`, `tatateagold`: a word that is spelt right, and whatever is left."""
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

    def _shortened(self, word: str) -> Iterator[tuple[Words, int]]:
        """`choc` for chocolate, or `strawberry` where the name has only STR."""
        if len(word) >= 3:
            for other in self._speller.starting(word):
                yield (other,), TYPO if len(word) >= 5 and len(other) - len(word) < 3 else GUESS
        for length in range(3, len(word)):
            if word[:length] in self._terms and word[:length] not in KNOWN:
                yield (word[:length],), GUESS
