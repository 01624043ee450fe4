"""Writing the files: from one moment of the books, and into place only when all are whole."""

import csv
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from billing.export.columns import Table
from billing.export.tables import TABLES
from store.books import Actor
from store.errors import Refused
from store.progress import Meter, Progress
from store.snapshot import snapshot


def export_shop(actor: Actor, folder: Path, progress: Progress | None = None) -> dict[str, int]:
    """Returns the rows written to each file. An earlier export in the folder is replaced; other files are left."""
    actor.must_own(_("export the books"))
    if folder.exists() and not folder.is_dir():
        raise Refused(_("{path} is a file. Give a folder to export into.").format(path=folder))
    for name in TABLES:
        if (folder / name).is_dir():
            raise Refused(_("{path} is a folder, and the export needs that name.").format(path=folder / name))
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".export-", dir=folder) as drafts:
            with snapshot():
                tables = {name: table(actor) for name, table in TABLES.items()}
                meter = Meter(progress, lambda: sum(table.source.count() for table in tables.values()))
                counts = {name: _write(Path(drafts, name), table, meter) for name, table in tables.items()}
            for name in TABLES:
                Path(drafts, name).replace(folder / name)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
    return counts


def _write(path: Path, table: Table, meter: Meter) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.header)
        for row in meter.over(table.rows()):
            writer.writerow(row)
            count += 1
        file.flush()
        os.fsync(file.fileno())
    return count
