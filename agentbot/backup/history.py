"""The backup that is taken each day without being asked for, and how long each is kept."""

import logging
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from agentbot.backup.writing import DRAFT, save_backup
from store.models import Shop

DAILY = 7
WEEKLY = 4

log = logging.getLogger(__name__)


def nightly() -> Path | None:
    """The file, if this call wrote it. Call it as often as you like, from any process, outside a transaction."""
    now, shops = timezone.localtime(), Shop.objects.filter(is_demo=False)
    folder = settings.KIRANA_HOME / "backups"
    path = folder / f"kirana-{now.date()}.backup"
    # Left behind by a failure, so that a full disk is tried once an hour and not every few seconds.
    attempt = folder / f"{DRAFT}nightly-{now:%Y%m%d%H}"
    if path.exists() or attempt.exists() or not shops.exists():
        return None
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(settings.KIRANA_HOME / "backup.lock", blocking=False):
            if path.exists() or attempt.exists():
                return None
            for earlier in folder.glob(f"{DRAFT}nightly-*"):
                shutil.rmtree(earlier)
            attempt.mkdir()
            save_backup(attempt / path.name, shops)
            (attempt / path.name).replace(path)
            attempt.rmdir()
            _thin_out(folder, now.date())
    except Timeout:
        return None  # another process is taking it
    except OSError as error:
        log.error("The nightly backup failed: %s", error)
        return None
    return path


def _thin_out(folder: Path, today: date) -> None:
    """Keep the newest few and, of those before them, the first of each of the last few weeks."""
    dated = {}
    for path in folder.glob("kirana-????-??-??.backup"):
        with suppress(ValueError):
            dated[date.fromisoformat(path.stem.removeprefix("kirana-"))] = path
    older = sorted((day for day in dated if day <= today), reverse=True)[DAILY:]
    first_of_week = {day.isocalendar()[:2]: day for day in older}
    for day in set(older) - set(list(first_of_week.values())[:WEEKLY]):
        dated[day].unlink()
