"""What a deck says, already worded and translated. Holds no Django, so that a child process can unpickle it."""

from dataclasses import dataclass, field
from typing import Literal

from billing.documents.look import Look


@dataclass(frozen=True)
class Series:
    name: str
    values: list[int | None]  # paise, or counts where the chart is not of money
    muted: bool = False


@dataclass(frozen=True)
class Chart:
    kind: Literal["columns", "bars", "ring"]
    heading: str
    categories: list[str]
    series: list[Series]
    money: bool = True
    stressed: tuple[int, ...] = ()  # the categories that the slide's title speaks of


@dataclass(frozen=True)
class Column:
    heading: str
    width: int  # a share of the table's
    figures: bool = True


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: list[list[str]]


@dataclass(frozen=True)
class Fact:
    value: str
    label: str


@dataclass(frozen=True)
class Slide:
    topic: str
    title: str  # the finding
    body: Chart | Table | str
    facts: list[Fact] = field(default_factory=list)  # up to four, beside a chart
    note: str = ""


@dataclass(frozen=True)
class DeckFigures:
    title: str
    subtitle: str
    footer: str
    slides: list[Slide]
    findings: list[str]
    look: Look = field(default_factory=Look)
