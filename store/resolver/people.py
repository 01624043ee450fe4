"""Customers and suppliers by name, nickname or phone. Stricter than goods: one letter makes another person."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from store.resolver.resolution import MAX_QUERY, Resolution, choose, nothing
from store.resolver.sound import is_tamil, skeleton
from store.resolver.spelling import Heard, hear, same
from store.resolver.vocabulary import DATA
from store.spoken.text import tokens
from store.spoken.words import read_table

_table = read_table(DATA / "people.txt")
_TITLES = {word: title for title, words in _table["titles"].items() for word in (title, *words)}
_SAME = {word: meaning for meaning, words in _table["spellings"].items() for word in words}
_PARTICLES = frozenset(_table["lists"]["particles"])
_OF = frozenset(_table["lists"]["of"])
_ENDINGS = _table["lists"]["endings"]
_JOINED_TITLES = [word for word in _TITLES if _TITLES[word] in _table["lists"]["joined titles"]]
_PHONE = re.compile(r"(?<!\d)\+?\d[\d -]{8,16}\d")
_LEAST_DIGITS = 4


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
        for person in persons:
            if phone := _phone(person.phone):
                self._phones[person.id] = phone
            own = _read_name(person.name)
            for name in (own, *map(_read_name, person.nicknames)):
                # Joined as well, so that Ramkumar finds Ram Kumar.
                for word in (*name.words, *map("".join, zip(name.words, name.words[1:], strict=False))):
                    self._places[word].add(len(self._names))
                self._names.append((person.id, name))
        self._by_skeleton: dict[str, list[str]] = defaultdict(list)
        for word in self._places:
            self._by_skeleton[_skeleton(word)].append(word)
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
        for at in range(len(words)):
            for end in range(at + 1, min(at + 2, len(words)) + 1):
                if found[at]:
                    alike = self._alike("".join(words[at:end]), slips=slips and end == at + 1)
                    found[end] |= found[at] & set().union(*(self._places[word] for word in alike))
        return found[-1] if words else set()

    def _alike(self, word: str, *, slips: bool) -> list[str]:
        for form in _stems(word):
            kin = self._by_skeleton.get(_skeleton(form), ())
            if alike := [other for other in kin if same(form, other)]:
                return alike
        return [other for other in self._near(word, 2) if _slip(hear(word), hear(other))] if slips else []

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
        near = (other for word in name.words for other in self._near(word, min(3, len(word) // 2)))
        return [person for word in near for person in self._ids(self._places[word])]

    def _ids(self, places: set[int]) -> list[int]:
        return [self._names[place][0] for place in sorted(places)]


def _phone(text: str) -> str:
    return "".join(token for token in tokens(text) if token.isdigit())[-10:]


@lru_cache(maxsize=16384)
def _read_name(text: str) -> Name:
    parts = [_SAME.get(part, part) for part in tokens(text)]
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


def _stems(word: str) -> list[str]:
    """The word, then what is left without a case ending: Muruganukku is "to Murugan"."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending) and len(word) > len(ending) + 2]
    # A Tamil ending replaces the dot that silences the last consonant.
    return [word, *(stem + "்" for stem in stems if is_tamil(stem)), *stems]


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
