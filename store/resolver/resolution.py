"""The answer to a search."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

Verdict = Literal["match", "ask", "none"]

MAX_QUERY = 200
MAX_CHOICES = 8


@dataclass(frozen=True)
class Resolution:
    """Best first: the one match, the choices to ask about, or suggestions when nothing fits."""

    verdict: Verdict
    ids: tuple[int, ...]
    price_paise: int | None = None


def choose(ids: Iterable[int], *, sure: bool = True, price_paise: int | None = None) -> Resolution:
    """One sure candidate is a match; several, or a doubtful one, are a question."""
    choices = _first(ids)
    return Resolution("match" if sure and len(choices) == 1 else "ask", choices, price_paise)


def nothing(suggestions: Iterable[int] = ()) -> Resolution:
    return Resolution("none", _first(suggestions))


def _first(ids: Iterable[int]) -> tuple[int, ...]:
    return tuple(islice(dict.fromkeys(ids), MAX_CHOICES))
