"""The terms of one catalogue that a query's words may stand for."""

from collections.abc import Collection, Iterator

from store.resolver.spelling import ALIKE, EXACT, GUESS, TYPO, Speller
from store.resolver.vocabulary import KNOWN, MEANINGS, SPELLER, Words, singular
from store.spoken.words import NUMBERS

Senses = dict[Words, int]  # the terms meant, and how far a stretch that is


class Lexicon:
    def __init__(self, terms: Collection[str]) -> None:
        self._terms = terms
        self._speller = Speller(term for term in terms if term[0].isalpha())

    def senses(self, word: str) -> Senses:
        """A known word is never read as another known word: saunth is not saunf. It may be one misspelt in a name."""
        found = self._as_typed(word)
        if word in NUMBERS:
            found.setdefault((str(NUMBERS[word]),), ALIKE)
        if word in KNOWN:
            for spelling in {word, "".join(MEANINGS.get(word, (word,)))}:
                found = self._misspelt_in_names(spelling) | found
        elif found:
            found = {terms: stretch for terms, stretch in self._near(word).items() if stretch <= TYPO} | found
        else:
            found = self._near(word)
            if min(found.values(), default=GUESS) > ALIKE:
                for terms, stretch in (*self._joined(word), *self._shortened(word)):
                    found[terms] = min(stretch, found.get(terms, stretch))
        return found

    def senses_together(self, words: list[str]) -> Senses:
        """Several words as one phrase (`kali mirch`) or as one word that was split (`kit kat`)."""
        joined = "".join(words)
        found = self._as_typed(joined)
        settled = all(word in KNOWN or word in self._terms for word in words)
        if joined in KNOWN:
            return self._misspelt_in_names(joined) | found
        if not found and not any(word.isdigit() for word in words):
            # With a short word, one slip would swallow it whole: "vitamin c" is not "vitamin".
            typos = not settled and min(map(len, words)) > 2
            near = self._near(joined, typos=typos)
            found = {terms: stretch for terms, stretch in near.items() if stretch <= (ALIKE if settled else TYPO)}
        initials = "".join(word[0] for word in words)
        if initials in self._terms and initials.isalpha() and initials not in KNOWN:
            found.setdefault((initials,), GUESS)  # distributors write Magic Masala as MM
        return found

    def _as_typed(self, word: str) -> Senses:
        found = {(word,): EXACT} if word in self._terms else {}
        if word in MEANINGS:
            found[MEANINGS[word]] = EXACT
        return found

    def _misspelt_in_names(self, word: str) -> Senses:
        near = self._speller.near(word)
        return {(other,): stretch for other, stretch in near.items() if other not in KNOWN and stretch <= TYPO}

    def _near(self, word: str, *, typos: bool = True) -> Senses:
        """The nearest words, stocked or not: a slip for something that is not stocked must not find its neighbour."""
        near = SPELLER.near(word, typos=typos) | self._speller.near(word, typos=typos)
        nearest = min(near.values(), default=EXACT)
        found: Senses = {}
        for other, stretch in near.items():
            if stretch <= nearest + (other not in KNOWN):
                terms = MEANINGS.get(other, (other,))
                found[terms] = min(stretch, found.get(terms, stretch))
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
                yield (other,), TYPO if len(word) >= 5 else GUESS
        for length in range(3, len(word)):
            if word[:length] in self._terms and word[:length] not in KNOWN:
                yield (word[:length],), GUESS
