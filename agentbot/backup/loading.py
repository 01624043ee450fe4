"""Putting a backup's rows into empty tables, each under its own id. The caller holds the transaction."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from typing import Any, BinaryIO

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connections
from django.db.models import CharField, ForeignKey, IntegerField, Model, TextField
from django.utils.translation import gettext as _

from agentbot.backup.archive import read_records
from agentbot.backup.contents import APPS
from agentbot.backup.inserting import continue_ids, insert_rows
from agentbot.backup.writing import BATCH
from store.errors import Refused
from store.planner import analyse_written
from store.progress import Progress


@contextmanager
def refusing_misfits() -> Iterator[None]:
    """For a file whose checksum holds, but whose contents were edited or do not suit this database."""
    try:
        yield
    except OperationalError:
        raise
    except (DatabaseError, ValidationError, LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        problem = _("The backup does not fit the books ({cause}). Nothing was restored.")
        raise Refused(problem.format(cause=" ".join(str(error).split())[:200])) from error


def load(file: BinaryIO, apps: Apps, last_ids: dict[str, int], progress: Progress | None) -> None:
    """`apps` has the models as they were when the file was written."""
    connection, size = connections[DEFAULT_DB_ALIAS], file.seek(0, io.SEEK_END)
    tables = []
    for is_heading, records in groupby(read_records(file), key=lambda record: isinstance(record, dict)):
        if is_heading:
            *_empty_tables, heading = records
            model = apps.get_model(heading["model"])
            tables.append(model._meta.db_table)
            insert = _inserter(model, heading["columns"])
            continue
        if not tables:
            raise ValueError("rows before any table")
        while rows := list(islice(records, BATCH)):
            insert(rows)
            if progress:
                progress(file.tell(), size)
    analyse_written()
    connection.check_constraints(table_names=tables)
    for label, last in last_ids.items():
        continue_ids(apps.get_model(label), int(last))


def _inserter(model: type[Model], columns: list[str]) -> Callable[[list[list[Any]]], None]:
    connection = connections[DEFAULT_DB_ALIAS]
    by_name: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[column] for column in columns]
    touched = [model, *(field.related_model for field in fields if field.is_relation)]
    if any(each._meta.app_label not in APPS for each in touched):
        raise ValueError(f"{model._meta.label} is not part of a backup")
    native = IntegerField | CharField | TextField | ForeignKey
    converted = [(at, field) for at, field in enumerate(fields) if not isinstance(field, native)]

    def insert(rows: list[list[Any]]) -> None:
        for row in rows:
            for at, field in converted:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
        insert_rows(model, fields, rows)

    return insert
