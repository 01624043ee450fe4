"""Changing an index that shares its entries with an older copy: an entry is replaced, never altered."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

Change = Callable[[Any, Any], None]  # `insert` or `remove`


def insert[Item: Any](index: dict[str, tuple[Item, ...]], more: Mapping[str, Collection[Item]]) -> None:
    """Entries are sorted, so that the order of changes never shows in an answer."""
    for key, items in more.items():
        index[key] = tuple(sorted((*index.get(key, ()), *items)))


def remove[Item: Any](index: dict[str, tuple[Item, ...]], gone: Mapping[str, Collection[Item]]) -> None:
    for key, items in gone.items():
        if kept := tuple(item for item in index.pop(key) if item not in items):
            index[key] = kept
