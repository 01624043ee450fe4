"""Waiting on someone else's server."""

from django.db import connection

# The clients' own five seconds would put a TLS handshake before nearly every customer's bill.
KEEP_ALIVE_SECONDS = 45


def give_back_connection() -> None:
    """Before a slow wait, since a worker has more threads than database connections. The next query takes another."""
    if connection.settings_dict["OPTIONS"].get("pool") and not connection.in_atomic_block:
        connection.close()
