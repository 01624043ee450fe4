"""Taking a backup, from one moment of the books."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.backup.archive import is_archive, write_archive
from agentbot.backup.contents import APPS, kept_fields, kept_models, our_models, way_to_shop
from store.errors import Refused
from store.models import Shop
from store.progress import Meter, Progress
from store.snapshot import snapshot

BATCH = 2000
DRAFT = ".backup-"


def write_backup(file: BinaryIO, shop: Shop | None = None) -> None:
    """That shop alone, or every shop. It takes a snapshot, so call it outside the shop's lock."""
    write_shops(file, Shop.objects.filter(pk=shop.pk) if shop else Shop.objects.all())


def save_backup(path: Path, shops: QuerySet[Shop], progress: Progress | None = None) -> None:
    """The file appears whole or not at all, and only its owner can read it. It may replace an earlier backup."""
    if path.exists() and not (path.is_file() and _is_replaceable(path)):
        raise Refused(_("{path} is there already, and is not a backup. Give another name.").format(path=path))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=DRAFT, dir=path.parent) as drafts:
        draft = Path(drafts, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            write_shops(file, shops, progress)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def write_shops(file: BinaryIO, shops: QuerySet[Shop], progress: Progress | None = None) -> None:
    with snapshot():
        ids = list(shops.values_list("pk", flat=True))
        tables = [model._base_manager.filter(**{f"{way_to_shop(model)}__in": ids}) for model in kept_models()]
        header = {
            "made_at": timezone.now(),
            "migrations": sorted(
                step for step in MigrationRecorder(connection).applied_migrations() if step[0] in APPS
            ),
            # Buttons in old messages name rows that stay behind, so their ids must never come round again.
            "last_ids": {
                model._meta.label_lower: model._base_manager.aggregate(last=Max("pk", default=0))["last"]
                for model in our_models()
                if isinstance(model._meta.pk, AutoField)
            },
        }
        write_archive(file, header, _records(tables, progress))


def _records(tables: list[QuerySet[Any]], progress: Progress | None) -> Iterator[object]:
    meter = Meter(progress, lambda: sum(table.count() for table in tables))
    for table in tables:
        columns = [field.attname for field in kept_fields(table.model)]
        yield {"model": table.model._meta.label_lower, "columns": columns}
        yield from meter.over(table.order_by("pk").values_list(*columns).iterator(BATCH))


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        return not file.read(1) or is_archive(file)
