"""Typed text as tokens, the same whatever the keyboard."""

import re
import unicodedata

# Python's \w breaks Indian words at their vowel signs, so those blocks are named, less the danda.
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0963\u0970-\u0dff])"
GROUPED = r"\d{1,3}(?:,\d{2,3}){0,5},\d{3}(?!\d)"
_TOKEN = re.compile(
    rf"""[a-z]++(?![^\x00-\x7f]) | {_LETTER}+
    | (?<![\d/])[1-7]/[2348](?![\d/])
    | (?:{GROUPED}|\d+)(?:\.\d+)? | (?<![\w.\u0900-\u0dff])\.\d+
    | ₹ | /-""",
    re.VERBOSE,
)
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_FOLDED = str.maketrans(
    {"⁄": "/", "×": "x", "−": "-", "ँ": "ं"}
    | dict.fromkeys("’‘\u093c\u200b\u200c\u200d\ufeff")
    | dict.fromkeys(map(chr, range(0x300, 0x370)))  # Latin accents only: चीनी without its marks would be चना
)
_DIGIT = re.compile(r"[^\D0-9]")


def tidy(text: str) -> str:
    """Lower case, with ASCII digits and without the marks that people type one day and omit the next."""
    if not text.isascii():
        text = _VULGAR.sub(r" \g<0>", text)  # or 1½ would become 11/2
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_FOLDED))
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return text.lower().replace("'", "").replace("`", "")


def tokens(text: str) -> list[str]:
    """Words, figures and rupee signs: `Parle-G Rs.10` gives parle, g, rs, 10."""
    return _TOKEN.findall(tidy(text))


def is_figure(token: str) -> bool:
    return token[-1] in "0123456789"
