"""Every number that a text states, so that an invented one can be told from a quoted one."""

from decimal import Decimal

from store.spoken.numbers import figure_value, read_number, token_at
from store.spoken.text import is_figure, tokens
from store.spoken.words import RUPEES, RUPEES_BEFORE, UNITS


def figures_in(text: str) -> set[Decimal]:
    """Digits always count; number words only beside a unit or money word, since `do` and `one` mean other things."""
    words = tokens(text)
    figures = set()
    at = 0
    while at < len(words):
        value, end = read_number(words, at) or (None, at + 1)
        following = token_at(words, end)
        if is_figure(words[at]):
            figures.add(figure_value(words[at]) if value is None else value)
        elif value is not None and (
            following in UNITS or following in RUPEES or token_at(words, at - 1) in RUPEES_BEFORE
        ):
            figures.add(value)
        at = end
    return figures
