"""PostgreSQL connections for the long-running parts. A command keeps its one, which fails sooner and says why."""

from typing import Any
from weakref import WeakSet

from django.db import connection
from django.db.backends.signals import connection_created

CONNECTIONS = 14  # for each process; more than a shop's share of turns, which may all be waiting for its lock
FROZEN_AFTER_SECONDS = 45

_limited: WeakSet[object] = WeakSet()


def pool_connections() -> None:
    connection.close()
    connection.settings_dict["CONN_MAX_AGE"] = 0
    pool = {"min_size": 1, "max_size": CONNECTIONS, "timeout": 10, "reconnect_timeout": 3}
    connection.settings_dict["OPTIONS"]["pool"] = pool
    connection_created.connect(_limit_idling)


def _limit_idling(connection: Any, **_details: object) -> None:
    """A worker that freezes, or loses its network, in mid-transaction must not keep a chat or a shop locked."""
    if connection.connection not in _limited:  # the signal comes each time that the pool lends it
        connection.connection.execute(f"SET idle_in_transaction_session_timeout = '{FROZEN_AFTER_SECONDS}s'")
        _limited.add(connection.connection)
