"""Which known words a typed word may stand for, and how far a stretch each is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from store.resolver.index import Change, insert, remove
from store.resolver.sound import clipped, english_sound, is_tamil, skeleton, sound, unvoiced

# How far a stretch a reading is. A GUESS needs another word to back it; a DOUBT is only ever asked about.
EXACT, ALIKE, TYPO, GUESS, DOUBT = range(5)


_KEYBOARD = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_VOWELS = frozenset("aeiouy")
_CLOSED = str.maketrans("eo", "iu")


class Heard(NamedTuple):
    word: str
    sound: str
    english: str


@lru_cache(maxsize=4096)
def hear(word: str) -> Heard:
    return Heard(word, sound(word), english_sound(word))


def almost(word: str, other: str) -> bool:
    """Whether a long word is within two slips of another, in spelling or in sound."""
    pairs = ((word, other), *((hear(word).sound, key) for key in hear(other)[1:]))
    return len(word) >= 7 and len(other) >= 8 and any(OSA.distance(*pair) <= 2 and len(pair[0]) >= 6 for pair in pairs)


def keep_least[Key](found: dict[Key, int], more: Iterable[tuple[Key, int]]) -> None:
    for key, stretch in more:
        found[key] = min(stretch, found.get(key, stretch))


class Speller:
    """A list of words, searchable by sound and by small slips."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_skeleton: dict[str, tuple[Heard, ...]] = {}
        self._by_initial: dict[str, tuple[str, ...]] = {}
        self._list(words, insert)

    def revised(self, gone: Iterable[str], new: Iterable[str]) -> Speller:
        other = copy(self)
        other._by_skeleton, other._by_initial = dict(self._by_skeleton), dict(self._by_initial)
        other._list(gone, remove)
        other._list(new, insert)
        return other

    def _list(self, words: Iterable[str], change: Change) -> None:
        listed = [word for word in words if not word.isdigit()]
        lines = "\n".join(listed)
        sounds, english = sound(lines), english_sound(lines)
        by_skeleton, by_initial = defaultdict(list), defaultdict(list)
        columns = (text.split("\n") for text in (sounds, english, skeleton(sounds), skeleton(english)))
        for word, plain, as_english, *skeletons in zip(listed, *columns, strict=False):
            heard = Heard(word, plain, as_english)
            for key in set(skeletons):
                by_skeleton[key].append(heard)
            by_initial[word[0]].append(word)
        change(self._by_skeleton, by_skeleton)
        change(self._by_initial, by_initial)

    def near(self, word: str, *, slips: bool = True) -> dict[str, int]:
        found: dict[str, int] = {}
        heard = hear(word)
        for key in _skeletons(word):
            for other in self._by_skeleton.get(key, ()):
                if (stretch := _by_sound(heard, other)) is not None:
                    found[other.word] = stretch
        if slips:
            keep_least(found, self._slips(heard))
        return found

    def starting(self, word: str) -> list[str]:
        return [other for other in self._by_initial.get(word[0], ()) if other.startswith(word)]

    def _slips(self, heard: Heard) -> Iterator[tuple[str, int]]:
        word = heard.word if heard.word.isascii() else heard.sound
        if len(word) < 3:
            return
        within = 1 + (len(word) > 4) + (len(word) > 6)
        # The first letter is seldom the wrong one, unless the first two are swapped or it has a twin in sound.
        for initial in dict.fromkeys((word[0], word[1], heard.sound[:1], "c" if word[0] in "ks" else "")):
            words = self._by_initial.get(initial, ())
            for other, _, _ in process.extract(word, words, scorer=OSA.distance, score_cutoff=within, limit=12):
                if (stretch := _by_slip(heard, other)) is not None:
                    yield other, stretch


@lru_cache(maxsize=4096)
def _skeletons(word: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(skeleton, hear(word)[1:])))


def same(word: str, other: str) -> bool:
    """Whether two spellings are of one sound, with no allowance for slips or for English."""
    keys = [hear(word).sound, hear(other).sound]
    if not (word + other).isascii():
        keys = [clipped(key).replace("ai", "e") for key in keys]
    return unvoiced(keys[0]) == unvoiced(keys[1]) if is_tamil(word + other) else keys[0] == keys[1]


def _by_sound(one: Heard, other: Heard) -> int | None:
    """The stretch between two words with the same consonants."""
    if one.word == other.word:
        return EXACT
    if one.sound == other.sound:
        return ALIKE
    if one.word.isascii() and other.word.isascii():
        return _in_latin(one, other)
    if not one.word.isascii() and not other.word.isascii():
        return TYPO if clipped(one.sound) == clipped(other.sound) and len(one.sound) > 5 else None
    latin, indian = (one, other) if one.word.isascii() else (other, one)
    if _VOWELS.isdisjoint(latin.word):  # initials are not a word to sound out
        return None
    fold = unvoiced if is_tamil(indian.word) else str
    stretches = (_across_scripts(fold(key), fold(indian.sound)) for key in {latin.sound, latin.english})
    return min(filter(None, stretches), default=None)


def _in_latin(one: Heard, other: Heard) -> int | None:
    longest = max(len(one.word), len(other.word))
    if one.english in (other.sound, other.english) or one.sound == other.english:
        return TYPO if longest >= 5 else GUESS
    if unvoiced(one.sound) == unvoiced(other.sound) and one.sound[0] == other.sound[0]:
        return TYPO if longest >= 6 else GUESS  # Tamil in Latin letters: palkova, palgova
    apart = min(OSA.distance(one.sound, other.sound), OSA.distance(one.sound, other.english))
    if apart == 1 and len(one.sound) >= 6 and one.sound[0] == other.sound[0]:
        return TYPO
    return GUESS if longest >= 6 and apart <= len(one.sound) // 3 else None


def _across_scripts(latin: str, indian: str) -> int | None:
    # Latin spelling may drop an "a" that the Indian script implies, but does not add one.
    if latin.count("a") <= indian.count("a"):
        if clipped(latin) == clipped(indian):
            return ALIKE
        if clipped(latin.translate(_CLOSED)) == clipped(indian.translate(_CLOSED)):
            return TYPO if len(latin) > 3 else GUESS
    consonants = [[letter for letter in word if letter not in _VOWELS] for word in (latin, indian)]
    apart = min(OSA.distance(latin, indian), OSA.distance(clipped(latin), clipped(indian)))
    length = min(map(len, consonants)) - 2 * OSA.distance(*consonants)
    if length >= 4:
        return TYPO if apart <= length - 2 else GUESS
    if length == 3 and OSA.distance(latin, indian) == 1:
        return TYPO
    return GUESS if length >= 2 and apart < length else None


def _by_slip(heard: Heard, other: str) -> int | None:
    word, other_heard = heard.word, hear(other)
    longest = max(len(word), len(other))
    if not word.isascii():
        apart = min(OSA.distance(clipped(heard.sound), clipped(key)) for key in other_heard[1:])
        return GUESS if apart == 1 and len(other) >= 6 else None
    apart = OSA.distance(word, other)
    if apart == 1:
        return _one_slip(word, other)
    if heard.sound[:1] != other_heard.sound[:1]:
        return None
    if longest >= 6 and OSA.distance(heard.sound, other_heard.sound) == 1:
        return TYPO if len(heard.sound) >= 6 else GUESS
    if apart == 2 and (longest >= 7 or (longest >= 5 and sorted(word) == sorted(other))):
        return TYPO if min(len(word), len(other)) >= 9 else GUESS
    return None


def _one_slip(word: str, other: str) -> int | None:
    longest = max(len(word), len(other))
    if sorted(word) == sorted(other):
        return TYPO if longest >= 4 else GUESS
    if word[0] != other[0]:
        return GUESS if longest >= 6 else None
    if len(word) != len(other):
        # A letter added to a short word often makes another word: "plump", "salty".
        return TYPO if len(other) >= 5 else GUESS
    typed, meant = next(pair for pair in zip(word, other, strict=True) if pair[0] != pair[1])
    likely = {typed, meant} <= _VOWELS or _neighbours(typed, meant)
    if longest >= (5 if likely else 7):
        return TYPO
    return GUESS if likely or longest >= 5 else None


def _neighbours(key: str, other: str) -> bool:
    if key not in _KEYBOARD or other not in _KEYBOARD:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYBOARD[key], _KEYBOARD[other], strict=True))
