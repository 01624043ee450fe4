"""Marks each log line with the update that it is about, so that one search follows a message across processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

followed: ContextVar[int | None] = ContextVar("followed", default=None)


@contextmanager
def following(update_id: int | None) -> Iterator[None]:
    outer = followed.set(update_id)
    try:
        yield
    finally:
        followed.reset(outer)
