from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.backup import restore
from store.errors import Refused
from store.management.base import KiranaCommand
from store.progress import on_terminal


class Command(KiranaCommand):
    help = "Bring back a backup, into an installation that is empty or holds only the demo."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        with Path(options["file"]).open("rb") as file, on_terminal(_("Restoring")) as progress:
            if not file.seekable():
                raise Refused(_("A backup is checked before it is restored, so it must be a file and not a pipe."))
            restored = restore(file, progress)
        if restored.removed_demo:
            self.stdout.write(_("The demo shop that was here has been removed to make room."))
        moment = timezone.localtime(restored.made_at).strftime("%Y-%m-%d %H:%M")
        shops = ", ".join(map(str, restored.shops))
        self.stdout.write(_("Restored {shops}, as of {moment}.").format(shops=shops, moment=moment))
