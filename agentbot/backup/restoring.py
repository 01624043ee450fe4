"""Restoring a backup into an installation with no books of its own.

Every row keeps its id, so the ids in exports, in JSON fields and on old buttons all stay true. That is why a
backup cannot be restored beside other shops.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import BinaryIO

from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from agentbot.backup.archive import check_archive
from agentbot.backup.loading import load, refusing_misfits
from agentbot.backup.upgrading import is_older, upgraded
from agentbot.models import Chat
from store.errors import Refused
from store.models import Shop
from store.progress import Progress


@dataclass(frozen=True)
class Restored:
    shops: list[Shop]
    made_at: datetime
    removed_demo: bool


def restore(file: BinaryIO, progress: Progress | None = None) -> Restored:
    """All or nothing. The file must be seekable."""
    header = check_archive(file)
    with refusing_misfits(), ExitStack() as stack:
        made_at, needs_upgrade = datetime.fromisoformat(header["made_at"]), is_older(header)
        _refuse_to_overwrite()
        if needs_upgrade:
            file = stack.enter_context(upgraded(file, header, progress))
            # The scratch database held no conversations, so only the older file knows where their ids stood.
            then, now = header["last_ids"], check_archive(file)["last_ids"]
            header["last_ids"] = {label: max(last, then.get(label, 0)) for label, last in now.items()}
        with transaction.atomic():
            _refuse_to_overwrite()
            removed_demo = _remove_demo()
            load(file, apps, header["last_ids"], progress)
            return Restored(list(Shop.objects.order_by("pk")), made_at, removed_demo)


def _refuse_to_overwrite() -> None:
    if shop := Shop.objects.filter(is_demo=False).first():
        problem = _(
            "This installation already keeps the books of {shop}, and restoring never overwrites or mixes books. "
            "Restore into a new KIRANA_HOME, or an empty database."
        )
        raise Refused(problem.format(shop=shop))


def _remove_demo() -> bool:
    """With whatever refers to its ids, which the restored rows are about to take."""
    User.objects.filter(member__shop__is_demo=True, is_superuser=False).delete()
    Chat.objects.exclude(channel=Chat.Channel.TELEGRAM).delete()
    return bool(Shop.objects.filter(is_demo=True).delete()[0])
