"""The export as one file, for chat and the admin."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from billing.export.folder import export_shop
from store.books import Actor


def export_zip(actor: Actor, packed: BinaryIO) -> None:
    """Owners only. It takes a snapshot, so call it outside the shop's lock."""
    with TemporaryDirectory(prefix="kirana-export-") as folder, ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name in export_shop(actor, Path(folder)):
            archive.write(Path(folder, name), name)
