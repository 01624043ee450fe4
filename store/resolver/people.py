"""Customers and suppliers by name, nickname or phone. Stricter than goods: one letter makes another person."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from store.resolver.namesake import outlines, same_consonants, same_name
from store.resolver.resolution import MAX_QUERY, Resolution, choose, nothing
from store.resolver.sound import skeleton
from store.resolver.spelling import Heard, hear
from store.resolver.vocabulary import DATA, spelt_out
from store.spoken.text import tokens
from store.spoken.words import read_table

_table = read_table(DATA / "people.txt")
_TITLES = {word: title for title, words in _table["titles"].items() for word in (title, *words)}
_SAME = {word: meaning for meaning, words in _table["spellings"].items() for word in words}
_PARTICLES = frozenset(_table["lists"]["particles"])
_OF = frozenset(_table["lists"]["of"])
_ENDINGS = _table["lists"]["endings"]
_JOINED_TITLES = [word for word in _TITLES if _TITLES[word] in _table["lists"]["joined titles"]]
_WALA = re.compile(f"(?<=...)(?:{'|'.join(('wala', *_table['spellings']['wala']))})$")
_TAMIL_SIGN = re.compile("[\u0bbe-\u0bcc]")
_PHONE = re.compile(r"(?<!\d)\+?\d[\d -]{8,16}\d")
_LEAST_DIGITS = 4
_LONGEST_JOINED = 32


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    phone: str = ""
    nicknames: tuple[str, ...] = ()


class Name(NamedTuple):
    words: tuple[str, ...]
    titles: frozenset[str]
    relative: bool  # "Pinky ki mummy" is not Pinky


class People:
    """Read-only once built, so threads may share it."""

    def __init__(self, persons: Iterable[Person]) -> None:
        self._names: list[tuple[int, Name]] = []
        self._phones: dict[int, str] = {}
        self._places: dict[str, set[int]] = defaultdict(set)
        self._pairs: dict[tuple[str, str], set[int]] = defaultdict(set)
        for person in persons:
            if phone := _phone(person.phone):
                self._phones[person.id] = phone
            own = _read_name(person.name)
            for name in (own, *map(_read_name, person.nicknames)):
                for word in name.words:
                    self._places[word].add(len(self._names))
                for pair in pairwise(name.words):
                    self._pairs[pair].add(len(self._names))
                self._names.append((person.id, name))
        self._by_outline: dict[str, list[str]] = defaultdict(list)
        for word in self._places:
            for outline in outlines(word):
                self._by_outline[outline].append(word)
        self._sounds = {word: hear(word).sound for word in self._places}

    def find(self, query: str) -> Resolution:
        if len(query) > MAX_QUERY:
            return nothing()
        if (by_phone := self._by_phone(query)) is not None:
            return by_phone
        name = _read_name(query)
        if not name.words:
            return nothing()
        if places := self._holding(name.words, slips=False):
            return self._choose(name, places)
        if places := self._holding(name.words, slips=True):
            return choose(self._ids(places), sure=False)
        return nothing(self._suggestions(name))

    def _by_phone(self, query: str) -> Resolution | None:
        number = _PHONE.search(query)
        digits = _phone(number[0] if number else query)
        if len(digits) < _LEAST_DIGITS or (not number and any(map(str.isalpha, query))):
            return None
        ids = [person for person, phone in self._phones.items() if phone.endswith(digits)]
        if not ids:
            return None
        named = _read_name(_PHONE.sub(" ", query)).words if number else ()
        agreed = [person for person in self._ids(self._holding(named, slips=False)) if person in ids]
        return choose(agreed or ids, sure=bool(agreed or not named))

    def _holding(self, words: tuple[str, ...], *, slips: bool) -> set[int]:
        """The names that hold every word, singly or joined to the next."""
        found: list[set[int]] = [set(range(len(self._names))), *(set() for _ in words)]
        for at, word in enumerate(words):
            if found[at]:
                found[at + 1] |= found[at] & (self._with_word(word) or (self._with_slip(word) if slips else set()))
                if at + 1 < len(words):
                    found[at + 2] |= found[at] & self._with_joined(word, words[at + 1])
        return found[-1] if words else set()

    def _with_word(self, word: str) -> set[int]:
        """As it stands or else less its ending, which may leave two names: Rajukku is to Raj or to Raju."""
        for forms in ([word], _stems(word)):
            places = self._with_any(other for form in forms for other in self._alike(form))
            # Ramkumar finds Ram Kumar. Each half is compared alone, or Kamala Singh would pass for Kamal Singh.
            for head, tail in (halves for form in forms for halves in _halves(form)):
                for pair in ((one, two) for one in self._alike(head) for two in self._alike(tail)):
                    places.update(self._pairs.get(pair, ()))
            if places:
                return places
        return set()

    def _with_joined(self, first: str, second: str) -> set[int]:
        return self._with_any(
            other
            for form in (second, *_stems(second))
            for other in self._kin(first + form)
            if any(same_name(first, head) and same_name(form, tail) for head, tail in _halves(other))
        )

    def _with_slip(self, word: str) -> set[int]:
        slips = [other for other in self._near(word, 2) if _slip(hear(word), hear(other))]
        forms = (word, *_stems(word))
        return self._with_any(
            slips + [other for form in forms for other in self._kin(form) if same_consonants(form, other)]
        )

    def _with_any(self, words: Iterable[str]) -> set[int]:
        return {place for word in words for place in self._places[word]}

    def _kin(self, word: str) -> set[str]:
        return {other for outline in outlines(word) for other in self._by_outline.get(outline, ())}

    def _alike(self, word: str) -> list[str]:
        return [other for other in self._kin(word) if same_name(word, other)]

    def _near(self, word: str, within: int) -> list[str]:
        near = process.extract(hear(word).sound, self._sounds, scorer=OSA.distance, score_cutoff=within, limit=20)
        return [other for _, _, other in near]

    def _choose(self, asked: Name, places: set[int]) -> Resolution:
        names = {place: self._names[place][1] for place in places}
        whole = {place for place, name in names.items() if _covers(asked, name)}
        exact = {place for place in whole if names[place].titles == asked.titles}
        if len(asked.words) + len(asked.titles) > 1 and exact:
            return choose(self._ids(exact))
        fitting = {
            place
            for place, name in names.items()
            if name.relative == asked.relative and not (name.titles and asked.titles and not name.titles & asked.titles)
        }
        if len(asked.words) > 1 and whole & fitting:
            return choose(self._ids(whole & fitting))
        offered = fitting or places
        return choose([*self._ids(whole & offered), *self._ids(offered)], sure=bool(fitting))

    def _suggestions(self, name: Name) -> list[int]:
        forms = [form for word in name.words for form in (word, *_stems(word))]
        near = (other for word in forms for other in self._near(word, min(3, len(word) // 2)))
        return [person for word in near for person in self._ids(self._places[word])]

    def _ids(self, places: set[int]) -> list[int]:
        return [self._names[place][0] for place in sorted(places)]


def _phone(text: str) -> str:
    return "".join(token for token in tokens(text) if token.isdigit())[-10:]


@lru_cache(maxsize=16384)
def _read_name(text: str) -> Name:
    parts = [_SAME.get(word, word) for part in _with_initials(tokens(text)) for word in _less_wala(part)]
    if any(map(str.isdigit, parts)):  # "flat 101 wale" is 101
        parts = [part for part in parts if part not in ("flat", "wala")]
    relative = any(part in _OF for part in parts[1:-1])
    words, titles = [], set()
    for part in parts:
        joined = next((title for title in _JOINED_TITLES if part.endswith(title) and len(part) > len(title) + 2), "")
        if part in _TITLES and not relative:
            titles.add(_TITLES[part])
        elif joined:
            words.append(part.removesuffix(joined))
            titles.add(_TITLES[joined])
        elif part not in _PARTICLES and part not in _OF:
            words.append(_TITLES.get(part, part))
    if parts and not words:  # someone known only as "Chacha" or "Babu ji"
        words = [_TITLES.get(parts[0], parts[0])]
        titles.difference_update(words)
    return Name(tuple(words), frozenset(titles), relative)


def _with_initials(parts: list[str]) -> list[str]:
    """Initials in any script as one Latin word: A. K. and ए के are both ak."""
    letters: list[str] = []
    for part in parts:
        # के and जी are letters only at the head of a name.
        is_word = (part in _OF or part in _TITLES) and (len(parts) == 1 or any(len(one) > 1 for one in letters))
        letters.append(spelt_out(part) if len(spelt_out(part)) == 1 and not is_word else part)
    runs = groupby(letters, key=lambda part: len(part) == 1 and part.isascii() and part.isalpha())
    return [part for initials, run in runs for part in (["".join(run)] if initials else run)]


def _less_wala(word: str) -> tuple[str, ...]:
    return (word[: wala.start()], "wala") if (wala := _WALA.search(word)) else (word,)


def _halves(word: str) -> list[tuple[str, str]]:
    """Neither is a lone letter, for Kamala is not Kamal A."""
    if len(word) > _LONGEST_JOINED or not word[0].isalpha():
        return []
    return [(word[:at], word[at:]) for at in range(2, len(word) - 1)]


def _stems(word: str) -> list[str]:
    """What may be left without a case ending: Muruganukku is "to Murugan"."""
    stems = []
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending) + 2:
            # A Tamil vowel sign replaces the dot that silences the last consonant.
            stem = word.removesuffix(ending) + ("்" if _TAMIL_SIGN.match(ending) else "")
            # Before an ending, a last m turns to tt (Selvam, Selvattukku).
            stems += [stem, re.sub("த்த்$", "ம்", re.sub("(?<=a)tt?h$", "m", stem))]
    return [_SAME.get(stem, stem) for stem in dict.fromkeys(stems)]


def _covers(asked: Name, name: Name) -> bool:
    """Whether all of a name was said, given that it holds all that was said."""
    return len(asked.words) >= len(name.words) or _skeleton("".join(asked.words)) == _skeleton("".join(name.words))


@lru_cache(maxsize=16384)
def _skeleton(word: str) -> str:
    return skeleton(hear(word).sound)


def _slip(one: Heard, other: Heard) -> bool:
    """A letter dropped, added or swapped, or another vowel. Another consonant is another name: Ramesh, Rajesh."""
    if len(other.word) < 4 or one.sound[:1] != other.sound[:1] or one.word.isdigit():
        return False
    if sorted(one.word) == sorted(other.word) and OSA.distance(one.word, other.word) == 1:
        return True
    consonants = [re.sub("[aeiouy]", "", heard.sound) for heard in (one, other)]
    return OSA.distance(one.sound, other.sound) == 1 and (
        len(one.sound) != len(other.sound) or consonants[0] == consonants[1]
    )
