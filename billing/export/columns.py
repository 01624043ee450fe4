"""A table of the export, and how each kind of value is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from store import gst, money, units
from store.importing.formulas import defuse

# A field or expression to read, and what writes its value.
Column = tuple[Any, Callable[[Any], object]]


@dataclass(frozen=True)
class Table:
    """One query, read in chunks. An unknown value is an empty cell."""

    source: QuerySet[Any]
    columns: dict[str, Column]

    @property
    def header(self) -> list[str]:
        return list(self.columns)

    def rows(self) -> Iterator[list[object]]:
        sources, writers = zip(*self.columns.values(), strict=True)
        for values in self.source.order_by("pk").values_list(*sources).iterator(chunk_size=2000):
            yield ["" if value is None else write(value) for write, value in zip(writers, values, strict=True)]


def text(source: Any) -> Column:
    return source, defuse


def whole(source: Any) -> Column:
    return source, int


def rupees(source: Any) -> Column:
    return source, money.to_rupees


def quantity(source: Any) -> Column:
    return source, units.plain


def percent(source: Any) -> Column:
    return source, gst.percent


def yes_or_no(source: Any) -> Column:
    return source, lambda flag: "yes" if flag else "no"


def day(source: Any) -> Column:
    return source, date.isoformat


def moment(source: Any) -> Column:
    zone = timezone.get_default_timezone()

    def write(at: datetime) -> str:
        return at.astimezone(zone).isoformat(timespec="seconds")

    return source, write
