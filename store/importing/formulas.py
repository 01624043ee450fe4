"""Text that a spreadsheet would run as a formula is written behind an apostrophe, and read back without it."""

import re

# Text that already begins with apostrophes gets one more, so that the two functions are exact opposites.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def defuse(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
