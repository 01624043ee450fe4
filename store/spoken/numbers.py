"""One number from a run of tokens: `1 1/2`, `paune do sau`, `twenty five`."""

from collections.abc import Sequence
from decimal import Decimal

from store.spoken.text import is_figure
from store.spoken.words import NUMBERS, QUARTERS, SCALES, SHIFTS

Read = tuple[Decimal, int]  # the value, and where the next token is

NUMBER_WORDS = frozenset(NUMBERS | QUARTERS | SCALES | SHIFTS)
MAX_DIGITS = 12


def token_at(tokens: Sequence[str], at: int) -> str:
    return tokens[at] if 0 <= at < len(tokens) else ""


def figure_value(token: str) -> Decimal:
    if "/" in token:
        return Decimal(token[0]) / Decimal(token[2])
    return Decimal(token.replace(",", ""))


def read_number(tokens: Sequence[str], at: int) -> Read | None:
    """The longest number that starts at this token."""
    total, end, ceiling = Decimal(0), at, Decimal("Infinity")
    while group := _group(tokens, end):
        value, after = group
        scale = SCALES.get(token_at(tokens, after), Decimal(1))
        if value * scale >= ceiling:
            break
        total, end = total + value * scale, after + (scale > 1)
        ceiling = scale if scale > 1 else Decimal(100 if value >= 200 and tokens[after - 1] in NUMBERS else 0)
        if token_at(tokens, end) == "and" and token_at(tokens, end + 1) in NUMBERS and ceiling:
            end += 1
        if token_at(tokens, end) not in NUMBER_WORDS and token_at(tokens, end + 1) not in SCALES:
            break
    return (total, end) if end > at else None


def _group(tokens: Sequence[str], at: int) -> Read | None:
    """What stands before a scale word; nothing there counts as one."""
    word = token_at(tokens, at)
    if word in SCALES:
        return Decimal(1), at
    if word in SHIFTS:
        value, end = _plain(tokens, at + 1) or (Decimal(1), at + 1)
        if end == at + 1 and abs(SHIFTS[word]) == NUMBERS["half"]:  # "sadhe" never stands alone: that is "dedh"
            return None
        value += SHIFTS[word]
    elif plain := _plain(tokens, at):
        value, end = plain
    elif word in QUARTERS:
        value, end = Decimal(1), at
    else:
        return None
    if token_at(tokens, end) in QUARTERS:
        return value * QUARTERS[tokens[end]], end + 1
    return value, end


def _plain(tokens: Sequence[str], at: int) -> Read | None:
    word, following = token_at(tokens, at), token_at(tokens, at + 1)
    if word in NUMBERS:
        value, part = NUMBERS[word], NUMBERS.get(following, 0)
        if value >= 1 and 0 < part < (10 if value >= 20 and value % 10 == 0 else 1):
            return value + part, at + 2
    elif word and is_figure(word) and len(word) <= MAX_DIGITS:
        value = figure_value(word)
        if word.isdigit() and following[1:2] == "/":
            return value + figure_value(following), at + 2
    else:
        return None
    if following == "and":
        end = at + 2 + (token_at(tokens, at + 2) == "a")
        if token_at(tokens, end) == "half":
            return value + NUMBERS["half"], end + 1
    return value, at + 1
