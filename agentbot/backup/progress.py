"""A progress bar for the two commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from agentbot.backup.writing import Progress


@contextmanager
def on_terminal(doing: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
