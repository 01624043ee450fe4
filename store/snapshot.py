"""Reading the books as they stood at one moment, while the shop goes on selling."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the same data, blocks no writer and cannot write.

    Inside a transaction that is already open it changes nothing, and that transaction's rules apply.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        with _sqlite_reader(connection):
            yield
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def _sqlite_reader(connection: Any) -> Iterator[None]:
    # Opening the cursor connects, which would reset the mode if it came later.
    with connection.cursor() as cursor, ExitStack() as stack:
        cursor.execute("PRAGMA query_only = ON")
        stack.callback(cursor.execute, "PRAGMA query_only = OFF")
        # The usual mode, IMMEDIATE, takes the write lock as the transaction begins.
        usual, connection.transaction_mode = connection.transaction_mode, "DEFERRED"
        try:
            stack.enter_context(transaction.atomic())
        finally:
            connection.transaction_mode = usual
        yield
