"""Keys that are equal for words that sound alike, within a script or across scripts.

All but `clipped` take one word or many, a line each, so a whole catalogue goes through the patterns in one pass.
"""

import re
from collections.abc import Callable

from anyascii import anyascii

Rewrite = Callable[[str], str]


def rewriter(*rules: tuple[str, str]) -> Rewrite:
    compiled = [(re.compile(pattern).sub, replacement) for pattern, replacement in rules]

    def rewrite(text: str) -> str:
        for substitute, replacement in compiled:
            text = substitute(replacement, text)
        return text

    return rewrite


def _in_every_script(first: int, last: int) -> str:
    """The Indian scripts share one layout, so a range of letters is at the same offsets in each."""
    return "".join(f"{chr(block + first)}-{chr(block + last)}" for block in range(0x900, 0xD80, 0x80))


_CONSONANT, _SIGN, _ANY = _in_every_script(0x15, 0x39), _in_every_script(0x3E, 0x4D), _in_every_script(0x01, 0x63)
_TAMIL = re.compile("[\u0b80-\u0bff]")
_INNER_A = re.compile("(?<=[^aeiou])a(?=[^aeiou])")
_SOFT = "(?=[eiy])"

_spell_out = rewriter(
    ("ஃப", "फ"),
    ("ஃ", ""),
    ("ज्ञ", "ग्य"),
    ("[ृऋ]", "्रि"),
    ("ஞ்(?=ச)|ங்(?=க)", "ன்"),
    ("ற்ற", "ட்ர"),
    # A consonant carries an "a" that is not written, and in the northern scripts not said at the end of a word.
    (f"(?<=[{_CONSONANT}])(?:(?=[{_ANY}])|(?<=[\u0b80-\u0d7f]))(?![{_SIGN}])", "a"),
    ("ं(?=[पबभम])", "m"),
    ("ं", "n"),
    ("[चछச]", "ch"),
    ("[ॉऑ]", "o"),
    ("ै|ऐ", "e"),
)
_sound = rewriter(
    ("[^a-z0-9\n]", ""),
    ("t?c+h+", "C"),
    (f"xc{_SOFT}|x", "ks"),
    (f"c{_SOFT}", "s"),
    ("[cq]", "k"),
    ("ph", "f"),
    ("zh", "l"),
    ("(?<=[bdgjkrstvw])h+", ""),
    ("w", "v"),
    ("z", "j"),
    ("ee|ie\\b|\\By(?![aeou])|(?<=[^aeiou\n])y", "i"),
    ("oo", "u"),
    ("au", "o"),
    ("(?<=i)y", ""),
    ("m(?=[bpf])", "n"),
    ("(?<=([a-zC]))\\1+", ""),
    ("C", "c"),
)
_as_english = rewriter(
    ("\\bkn", "n"),
    ("igh", "ai"),
    ("[st]ion", "shan"),
    ("ture", "char"),
    ("tune", "chun"),
    ("(?<=[a-z])d?g(?=e(?!r)|i[cn](?!g))", "j"),
    ("(?<=[eo])se\\b", "ze"),
    ("a(?=l[lt]\\b)|aw", "o"),
    ("gue\\b", "g"),
    (f"(?<!x)c{_SOFT}", "s"),
    ("ai(?=[lnrds])|ay|ey\\b", "E"),
    ("(?<![aeiou])a(?=[^aeiou\n]es?\\b)", "E"),
    ("(?<![aeiou])[iy](?=[^aeiou\n]es?\\b|cl|ld|nd\\b)|(?<=\\b[a-z]{2})y\\b", "ai"),
    ("(?<=[^aeiou\n])le\\b", "al"),
    ("(?<=[a-z][^aeiou\n])e(?=s?\\b)", ""),
    ("(?<![aeiou])u(?=[^aeiou\n]{2}|[^aeiou\n]\\b)|(?<![aeiou])[eio](?=r(?![aeiouy]))", "a"),
    ("ea", "i"),
    ("oa|ow\\b|uo", "o"),
    ("ou|ow", "au"),
    ("ew|ue\\b|ui", "u"),
    ("mb\\b", "m"),
    ("E", "e"),
)
_consonants = rewriter(("\\b[aeiouy]+", "A"), ("[aeiouy]|(?<=[^\n])h", ""), ("(?<=([a-z]))\\1+", ""))
_UNVOICED = str.maketrans("gdbfjc", "ktppss")


def is_tamil(word: str) -> bool:
    return bool(_TAMIL.search(word))


def sound(words: str) -> str:
    """cheeni, chini and चीनी are all `cini`; chana is `cana`. Vowels count."""
    return _sound(words if words.isascii() else anyascii(_spell_out(words)).lower())


def english_sound(words: str) -> str:
    """The sound of a word read as English: colgate is `kolget`, which is how Hindi spells it."""
    return sound(_as_english(words))


def clipped(key: str) -> str:
    """Without the a's between consonants, which one script writes and another does not: kamalesh, kamlesh."""
    return _INNER_A.sub("", key)


def unvoiced(sounds: str) -> str:
    """Tamil has one letter for k and g, one for t and d, one for p and b, and one for s, ch and j."""
    return sounds.translate(_UNVOICED)


def skeleton(sounds: str) -> str:
    """Only the consonants. Too loose to match on (chini, chana), but it finds the few words worth comparing."""
    return _consonants(unvoiced(sounds))
