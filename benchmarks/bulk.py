"""Writing millions of rows quickly, on either database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model

from agentbot.backup.inserting import continue_ids, insert_rows

# For each index or foreign key of a table: how to drop it, and how to make it again.
SQLITE_TRIMMINGS = """
    SELECT 'DROP INDEX ' || name, sql FROM sqlite_master WHERE type = 'index' AND sql NOTNULL AND tbl_name = %(table)s
"""
POSTGRES_TRIMMINGS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = %(table)s::regclass AND NOT indisunique
    UNION ALL
    SELECT 'ALTER TABLE ' || conrelid::regclass || ' DROP CONSTRAINT ' || conname,
           'ALTER TABLE ' || conrelid::regclass || ' ADD CONSTRAINT ' || conname || ' ' || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = %(table)s::regclass AND contype = 'f'
"""


class Rows:
    """New rows of one table. `add` takes the named columns; the rest are `fixed`, or else their defaults."""

    def __init__(self, model: type[Model], names: str, **fixed: Any) -> None:
        fields = {field.name: field for field in model._meta.concrete_fields}
        named = [fields.pop(name) for name in ("id", *names.split())]
        self.model, self.fields = model, [*named, *fields.values()]
        rest = ((field, fixed.get(name, field.get_default())) for name, field in fields.items())
        self.fixed = tuple(field.get_db_prep_save(value, connection) for field, value in rest)
        self.last_id: int = model._base_manager.aggregate(last=Max("pk", default=0))["last"]
        self.waiting: list[tuple[Any, ...]] = []

    def add(self, *values: Any) -> int:
        self.last_id += 1
        self.waiting.append((self.last_id, *values, *self.fixed))
        return self.last_id

    def save(self) -> None:
        insert_rows(self.model, self.fields, self.waiting)
        continue_ids(self.model, self.last_id)
        self.waiting.clear()


@contextmanager
def unindexed(models: Sequence[type[Model]]) -> Iterator[None]:
    """One transaction, with the indexes built once at its end. Nothing else may be using the database."""
    tables, on_sqlite = [model._meta.db_table for model in models], connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        if on_sqlite:  # the log would hold a second copy of everything; the next connection turns it on again
            cursor.execute("PRAGMA journal_mode = DELETE")
            cursor.execute("PRAGMA cache_size = -200000")  # kilobytes
        with connection.constraint_checks_disabled(), transaction.atomic():
            trimmings = []
            for table in tables:
                cursor.execute(SQLITE_TRIMMINGS if on_sqlite else POSTGRES_TRIMMINGS, {"table": table})
                trimmings += cursor.fetchall()
            for drop, _make in trimmings:
                cursor.execute(drop)
            yield
            for _drop, make in trimmings:
                cursor.execute(make)
