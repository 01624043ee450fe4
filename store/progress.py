"""Telling how far a long job has come."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console  # the server never draws a bar
lazy from rich.progress import Progress as Bar

# Told how much is done, and how much there is.
Progress = Callable[[int, int], object]


class Meter:
    """Counts rows towards a total, which is only worked out when someone is watching."""

    def __init__(self, progress: Progress | None, total: Callable[[], int]) -> None:
        self.progress, self.total, self.done = progress, total() if progress else 0, 0

    def over[Row](self, rows: Iterable[Row]) -> Iterable[Row]:
        return self._counting(rows, self.progress) if self.progress else rows

    def _counting[Row](self, rows: Iterable[Row], progress: Progress) -> Iterator[Row]:
        for row in rows:
            yield row
            self.done += 1
            if not self.done % 1000:
                progress(self.done, self.total)
        progress(self.done, self.total)


@contextmanager
def on_terminal(doing: str) -> Iterator[Progress | None]:
    """A bar, where there is a terminal to show it."""
    if not sys.stderr.isatty():
        yield None
        return
    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
