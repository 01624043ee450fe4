"""Counts each chat's messages, in memory, so a restart forgives."""

import threading
from datetime import datetime

from cachetools import TTLCache

MOST_COUNTED = 10_000  # in one chat's minute

_lock = threading.Lock()
_minutes: TTLCache[tuple[object, ...], dict[str, int]] = TTLCache(maxsize=20_000, ttl=120)


def place_in_minute(tally: str, address: int, sent_at: datetime, key: str) -> int:
    """From 1, and the same if it comes again. It goes by when a message was sent, since a backlog arrives at once."""
    with _lock:
        places = _minutes.setdefault((tally, address, sent_at.timestamp() // 60), {})
        return places.setdefault(key, len(places) + 1) if len(places) < MOST_COUNTED else places.get(key, MOST_COUNTED)
