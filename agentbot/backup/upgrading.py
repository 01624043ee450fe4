"""Bringing an older backup up to date, by the same migrations that its books would have gone through."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.utils import ConnectionHandler

from agentbot.backup.archive import too_new
from agentbot.backup.contents import APPS
from agentbot.backup.loading import load
from agentbot.backup.writing import write_backup
from store.progress import Progress


def is_older(header: dict[str, Any]) -> bool:
    known = {step for step in MigrationLoader(None).graph.nodes if step[0] in APPS}
    if not set(_steps(header)) <= known:
        raise too_new()
    return set(_steps(header)) != known


@contextmanager
def upgraded(file: BinaryIO, header: dict[str, Any], progress: Progress | None) -> Iterator[BinaryIO]:
    """The backup as this release would have written it."""
    with (
        TemporaryDirectory(prefix=".restore-", dir=settings.KIRANA_HOME) as folder,
        Path(folder, "backup").open("w+b") as newer,
    ):
        with _scratch_database(Path(folder, "scratch.sqlite3")) as scratch:
            then = _migrate_to(scratch, _steps(header))
            with transaction.atomic():
                load(file, then.apps, header["last_ids"], progress)
            executor = MigrationExecutor(scratch)
            executor.migrate(executor.loader.graph.leaf_nodes())
            write_backup(newer)
        yield newer


def _migrate_to(scratch: Any, steps: list[tuple[str, str]]) -> ProjectState:
    # Given as targets, a step that an earlier one had already needed would be planned backwards.
    executor = MigrationExecutor(scratch)
    graph = executor.loader.graph
    needed = dict.fromkeys(each for step in steps for each in graph.forwards_plan(step))
    return executor.migrate(steps, plan=[(graph.nodes[step], False) for step in needed])


def _steps(header: dict[str, Any]) -> list[tuple[str, str]]:
    return [(app, name) for app, name in header["migrations"]]


@contextmanager
def _scratch_database(path: Path) -> Iterator[Any]:
    """It stands in as this thread's default, so that a migration's own queries cannot reach the real books."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}
    real, scratch = connections[DEFAULT_DB_ALIAS], ConnectionHandler({DEFAULT_DB_ALIAS: database})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        yield scratch
    finally:
        connections[DEFAULT_DB_ALIAS] = real
        scratch.close()
