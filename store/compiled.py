"""Queries that run for every message. Django takes longer to turn one into SQL than the database takes to answer it."""

from collections.abc import Callable, Collection, Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, update_wrapper
from itertools import count, islice
from typing import Any, NamedTuple, Self

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, Value
from django.db.models.expressions import RawSQL

from store.prepared import prepared

SHAPES = 32  # kept for each query; a collection of another length is another shape
_SINGLE = -1


class compiled[**Given, Row]:
    """Turns a function that returns a QuerySet into one that returns its rows, and builds the SQL only once.

    The function is called with blanks in place of its arguments, so it may only hand them, or their `pk`, to lookups.
    Whatever varies, the clock above all, must be an argument: a row, a number, text, a date, a time, None, or a
    collection for `__in`.
    """

    def __init__(self, query: Callable[Given, QuerySet[Any, Row]]) -> None:
        self._query: Callable[..., QuerySet[Any, Row]] = query
        update_wrapper(self, query)
        self._statement = lru_cache(SHAPES)(self._compile)

    def __call__(self, *given: Given.args, **named: Given.kwargs) -> list[Row]:
        if named:
            raise TypeError("A compiled query takes its arguments by position.")
        if not (statement := self._statement(*map(_shape, given))):
            return []
        compiler, rows = copy(statement.compiler), statement.rows.all()
        compiler.connection = database = connections[DEFAULT_DB_ALIAS]
        values = [_stored(value, database) for each in given for value in _values(each)]
        # Django still runs it and makes the rows, but is handed the SQL.
        compiler.as_sql = lambda: (statement.sql, [values[place] for place in statement.places])
        rows.query.get_compiler = lambda *_database, **_options: compiler
        with prepared(database, len(values)):
            return _linked(list(rows), given)

    def first(self, *given: Given.args, **named: Given.kwargs) -> Row | None:
        return next(iter(self(*given, **named)), None)

    def _compile(self, *shapes: int | None) -> _Statement | None:
        """None if it can match nothing."""
        places = map(_Place, count())
        rows = self._query(*(_blank(shape, places) for shape in shapes))
        compiler: Any = rows.all().query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, params = compiler.as_sql()
        except EmptyResultSet:
            return None
        converters = compiler.get_converters([column for column, *_rest in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _columns: converters
        # Constants are written in, so that a plan made once knows that "open" and "waiting" are rare.
        quote = compiler.connection.schema_editor().quote_value
        words = ("%s" if isinstance(each, _Place) else quote(each).replace("%", "%%") for each in params)
        sql = sql.replace("%%", "%%%%") % tuple(words)
        return _Statement(rows, compiler, sql, [each.number for each in params if isinstance(each, _Place)])


class _Statement(NamedTuple):
    rows: Any
    compiler: Any
    sql: str
    places: list[int]


@dataclass(frozen=True)
class _Place:
    number: int


class _Blank(RawSQL):
    @property
    def pk(self) -> Self:
        return self


def _shape(given: object) -> int | None:
    if isinstance(given, Collection) and not isinstance(given, str):
        return len(given)
    return None if given is None else _SINGLE


def _blank(shape: int | None, places: Iterator[_Place]) -> object:
    if not shape:
        return None if shape is None else []
    return _Blank(", ".join(["%s"] * abs(shape)), list(islice(places, abs(shape))))


def _values(given: Any) -> Collection[object]:
    return (given,) if _shape(given) == _SINGLE else given or ()


def _stored(value: object, database: Any) -> object:
    if isinstance(value, Model):
        return value.pk
    return Value(value).output_field.get_db_prep_value(value, database) if isinstance(value, date) else value


def _linked(rows: list[Any], given: Collection[Any]) -> list[Any]:
    """As `shop.products` does: a row that points to one of the arguments gets that very object."""
    for known in given if rows and isinstance(rows[0], Model) else ():
        for link in _links(rows[0].__class__, known.__class__):
            for row in rows:
                if getattr(row, link.attname) == known.pk and not link.is_cached(row):
                    link.set_cached_value(row, known)
    return rows


@cache
def _links(model: type[Model], to: type) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.related_model is to]
