"""Writing rows in few, plain statements. Django's updates take longer to compile than to run."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.models import Model

from store.models import Posted
from store.prepared import prepared

AT_ONCE = 300

Columns = Mapping[str, object]  # plain values, by the name of their field


def save_rows[Row: Model](model: type[Row], rows: Iterable[Row], fields: Collection[str]) -> None:
    """Insert the new ones, and write just these fields of the others."""
    model._default_manager.bulk_create(
        rows, AT_ONCE, update_conflicts=True, unique_fields=["pk"], update_fields=list(fields)
    )


def save_fields(row: Model, *fields: str) -> None:
    """As `save(update_fields=fields)` does. With none named, all of them."""
    if not change_rows(type(row), {"id": row.pk}, values_of(row, fields)):
        raise DatabaseError(f"{row._meta.label} {row.pk} is gone.")


def values_of(row: Any, fields: Collection[str]) -> Columns:
    named = map(row._meta.get_field, fields) if fields else row._meta.concrete_fields
    return {field.name: field.value_from_object(row) for field in named if not field.primary_key}


def change_rows(
    model: type[Model], where: Columns, changes: Columns, *, provided: tuple[type[Model], Columns] | None = None
) -> int:
    """As `filter(**where).update(**changes)` does, but only while a row matches `provided`."""
    if issubclass(model, Posted):
        raise TypeError("A posted entry cannot be changed.")
    database = connections[DEFAULT_DB_ALIAS]
    columns, values = _stored(model, changes, database)
    test, tested = _matching(model, where, database)
    if provided:
        other, sought = _matching(*provided, database)
        lock = " FOR SHARE" * database.features.has_select_for_update
        test += f' AND EXISTS (SELECT 1 FROM "{provided[0]._meta.db_table}" WHERE {other}{lock})'
        tested += sought
    with prepared(database, len(values + tested)), database.cursor() as cursor:
        sets = ", ".join(f"{column} = %s" for column in columns)
        cursor.execute(f'UPDATE "{model._meta.db_table}" SET {sets} WHERE {test}', values + tested)
        return int(cursor.rowcount)


def _matching(model: type[Model], where: Columns, database: Any) -> tuple[str, list[Any]]:
    columns, values = _stored(model, where, database)
    tests = (
        f"{column} {'IS NULL' if value is None else '= %s'}" for column, value in zip(columns, values, strict=True)
    )
    return " AND ".join(tests), [value for value in values if value is not None]


def _stored(model: Any, given: Columns, database: Any) -> tuple[list[str], list[Any]]:
    fields = [model._meta.get_field(name) for name in given]
    values = [field.get_db_prep_save(given[field.name], database) for field in fields]
    return [f'"{field.column}"' for field in fields], values


def add_to_rows(model: type[Model], column: str, changes: Mapping[int, int]) -> None:
    """Move a cached figure by so much, for each row's id."""
    pairs = list(changes.items())
    with connection.cursor() as cursor:
        for at in range(0, len(pairs), AT_ONCE):
            some = dict(pairs[at : at + AT_ONCE])
            cursor.execute(
                f"UPDATE {model._meta.db_table} SET {column} = {column} + CASE id {'WHEN %s THEN %s ' * len(some)}END "
                f"WHERE id IN ({', '.join(['%s'] * len(some))})",
                [*chain(*some.items()), *some],
            )


def refresh_rows[Row: Model](model: type[Row], rows: Collection[Row]) -> None:
    """As `refresh_from_db` does for one row's columns."""
    stored = model._default_manager.in_bulk({row.pk for row in rows})
    columns = [field.attname for field in model._meta.concrete_fields]
    for row in rows:
        vars(row).update({column: getattr(stored[row.pk], column) for column in columns})
