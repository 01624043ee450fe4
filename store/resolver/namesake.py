"""Whether two spellings are one word of a person's or a firm's name."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from store.resolver.sound import clipped, english_sound, is_tamil, rewriter, skeleton, sound, unvoiced
from store.resolver.vocabulary import DATA, singular, spelt_out
from store.spoken.words import read_table

_lists = read_table(DATA / "people.txt")["lists"]
_TRADES = frozenset(_lists["english"])
_ENGLISH = _TRADES.union(_lists["english names"])
# Spellings that Indian names do without. Only English is read aloud: read so, Kundan would be Kandan.
_LOOKS_ENGLISH = re.compile(
    "c(?!h)|ph|ea|oa|ew|igh|tion|[^aeiou](?:e|es|s|ers?|ors?|ing)$|[^aeiou]y[^aeiou]|[aeo]ry$|^str|^[bcfgps]l"
)
_INITIALS = re.compile("[a-z]{1,2}|[^aeiouy\u0080-\U0010ffff]+")
_VOWEL = re.compile("[aeiouy]")
_TWO_SYLLABLES = re.compile("[क-ह]ई")  # Raees is not rice
_UNSAID_A = re.compile("(?<=[aeiou][^aeiou])a(?=[^aeiou][aeiou])")

_respell = rewriter(
    ("ட்ச(?!்)", "க்ஷ"),  # Tamil has no ksh of its own,
    ("(?<=[a-z]a)tch(?=[aiu])", "ksh"),  # and so Meenakshi is also Meenatchi
    ("(?<=[^aeiou]in)der$", "dar"),
    ("(?<=[^aeiou])er(?=[mj])", "ar"),  # Verma, Banerjee
    ("(?<=[^aeiou])air$", "ayar"),  # Nair
    ("ाव$", "ाओ"),
)
# A Tamil word as a pattern for the sounds it may stand for.
_from_tamil = rewriter(
    ("(?<=[aeiou])k(?=[aeiou])", "K"),
    ("(?<=[^aeiou])a(?=[^aeiou])", "a?"),
    ("(?<=[kpt])i(?=[rl][aeiou])", "i?"),  # a vowel breaks up a cluster: Rajendiran, Latchumi
    ("(?<=\\?r)u(?=s)", "[iu]"),  # Kirushnan
    ("(?<=s)u(?=[mv])", "u?"),
    ("K", "[kh]"),  # Rahul is written Ragul
)
# English as an Indian script writes it, and as it is spelt, brought closer.
_aloud = rewriter(
    ("(?<=e)(?:ya?|i)(?=[^aeiou])", ""),
    ("(?<=[ao])y[ai](?=[^aeiou])", "i"),
    ("[iy]u", "u"),
    ("j$", "s"),
    ("(?<=...)s$", ""),
)


@lru_cache(maxsize=32768)
def name_sound(word: str) -> str:
    return sound(_respell(word))


@lru_cache(maxsize=32768)
def outlines(word: str) -> frozenset[str]:
    """Keys so loose that two spellings of a word always share one."""
    keys = (name_sound(word), sound(spelt_out(word)), *(_as_english(word) if _is_english(word) else ()))
    return frozenset(re.sub("[Aksv]", "", skeleton(key.replace("m", "n"))) for key in keys)


def same_name(word: str, other: str) -> bool:
    if word == other:
        return True
    if word.isascii() and other.isascii():
        if _INITIALS.fullmatch(word) and _INITIALS.fullmatch(other):  # C is not K
            return False
        if singular(word) == singular(other) and singular(word) in _TRADES:  # Mill, Mills
            return True
        return _UNSAID_A.sub("", name_sound(word)) == _UNSAID_A.sub("", name_sound(other))
    if word.isascii() or other.isascii():
        latin, indian = (word, other) if word.isascii() else (other, word)
        # Two Tamil letters may as well be a name: Viji is not VG.
        if _INITIALS.fullmatch(latin) and spelt_out(indian) == latin and not (is_tamil(indian) and len(latin) == 2):
            return True
        if not _VOWEL.search(latin):
            return False
        if _is_english(latin) and not _TWO_SYLLABLES.search(indian) and _read_aloud(latin, indian):
            return True
    if is_tamil(word + other):
        return _in_tamil(word, other) or _in_tamil(other, word)
    return clipped(name_sound(word)).replace("ai", "e") == clipped(name_sound(other)).replace("ai", "e")


def same_consonants(word: str, other: str) -> bool:
    """Across scripts, enough to ask about."""
    if word.isascii() == other.isascii():
        return False
    fold = unvoiced if is_tamil(word + other) else str
    one, two = (_consonants(fold(name_sound(spelling))) for spelling in (word, other))
    return one == two and len(one) >= 3


def _in_tamil(tamil: str, other: str) -> bool:
    pattern, key = (unvoiced(name_sound(word)).replace("ai", "e") for word in (tamil, other))
    return is_tamil(tamil) and bool(re.fullmatch(_from_tamil(pattern), key))


def _is_listed(word: str) -> bool:
    return word in _ENGLISH or singular(word) in _ENGLISH


def _is_english(word: str) -> bool:
    return word.isascii() and (_is_listed(word) or bool(_LOOKS_ENGLISH.search(word)))


@lru_cache(maxsize=16384)
def _as_english(word: str) -> tuple[str, ...]:
    """The ways it may be said: ch as in mechanic or in teacher, ea as in bread or in tea."""
    said = re.sub("^wh(?=o)", "h", re.sub("(?<=[aeiou])h(?=[^aeiou])", "", word))
    said = re.sub("(?<=[^aeiou])re$", "er", re.sub("cian", "shiyan", said))
    spellings = (said, said.replace("ch", "k"), said.replace("ea", "e"), re.sub("ale(?=s?$)", "ail", said))
    return tuple(dict.fromkeys((*map(english_sound, spellings), sound(said))))


def _read_aloud(english: str, indian: str) -> bool:
    """The same consonants, and the longer the word the more its vowels may differ."""
    tamil, listed = is_tamil(indian), _is_listed(english)
    written = _aloud(unvoiced(sound(indian)) if tamil else sound(indian))
    for key in _as_english(english):
        said = _aloud(unvoiced(key) if tamil else key)
        consonants = _consonants(said)
        # A last vowel makes another name: Joseph, Josepha.
        if consonants != _consonants(written) or bool(_VOWEL.match(said[-1:])) != bool(_VOWEL.match(written[-1:])):
            continue
        forms = [said, said.replace("o", "a", 1)] if tamil else [said]  # Tamil writes John as Jaan
        forms += [said.replace("a", "e", 1)] if listed else []  # the a of bank
        leeway = len(consonants) - (2 if listed else 3)
        if any(OSA.distance(form, written) <= max(leeway, 0) for form in forms):
            return True
    return False


def _consonants(key: str) -> str:
    return re.sub(r"(.)\1+", r"\1", _VOWEL.sub("", key))
