"""A shop's share of a worker's threads, so that a busy one cannot starve the rest."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from store.models import Member


class Crowded(Exception):
    """The shop is using its whole share. The chat is woken when some of it comes free."""


class Shares:
    def __init__(self, most: int, wake: Callable[[int], None]) -> None:
        self._most, self._wake = most, wake
        self._lock = threading.Lock()
        self._running: Counter[int | None] = Counter()
        self._queued: defaultdict[int | None, dict[int, None]] = defaultdict(dict)

    def has_queued(self, chat_id: int) -> bool:
        """It will be woken in its turn, so a second call for it need not touch the database."""
        with self._lock:
            return any(chat_id in chats and self._running[shop] >= self._most for shop, chats in self._queued.items())

    @contextmanager
    def one(self, member: Member | None, chat_id: int) -> Iterator[None]:
        """Strangers and customers have one share between them."""
        shop_id = member.shop_id if member else None
        with self._lock:
            queued = self._queued[shop_id]
            if self._running[shop_id] >= self._most:
                queued[chat_id] = None
                raise Crowded
            queued.pop(chat_id, None)
            self._running[shop_id] += 1
        try:
            yield
        finally:
            with self._lock:
                self._running[shop_id] -= 1
                next_chat = next(iter(queued), None)
                if next_chat is not None:
                    del queued[next_chat]
            if next_chat is not None:
                self._wake(next_chat)
