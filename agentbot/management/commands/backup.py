from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from agentbot.backup import save_backup
from store.management.base import KiranaCommand
from store.models import Shop
from store.progress import on_terminal
from store.selectors.shops import choose_shop


class Command(KiranaCommand):
    help = "Write a copy of the books that `restore` can bring back. The shop can go on selling meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--shop", help="its name or number, or 'demo'; without it, every shop")

    def handle(self, *args: Any, **options: Any) -> None:
        path, shops = Path(options["file"]), Shop.objects.order_by("pk")
        if options["shop"] is not None or not shops.exists():
            shops = shops.filter(pk=choose_shop(options["shop"]).pk)
        with on_terminal(_("Backing up")) as progress:
            save_backup(path, shops, progress)
        facts = {"shops": ", ".join(map(str, shops)), "path": path, "size": filesizeformat(path.stat().st_size)}
        self.stdout.write(_("Backed up {shops} to {path} ({size}).").format(**facts))
