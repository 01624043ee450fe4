"""Having PostgreSQL plan a much-used statement once for each connection, and not each time that it runs.

It is not done for every query: a report's best plan depends on its dates, and a prepared one takes only 65,535 values.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from django.db.backends.postgresql.base import ServerBindingCursor  # slow to import, and SQLite does without it

MOST_VALUES = 100  # one with more is seldom seen twice


@contextmanager
def prepared(database: Any, values: int) -> Iterator[None]:
    if database.vendor != "postgresql" or values > MOST_VALUES:
        yield
        return
    database.ensure_connection()
    line = database.connection
    usual, line.cursor_factory = line.cursor_factory, ServerBindingCursor
    try:
        yield
    finally:
        line.cursor_factory = usual
