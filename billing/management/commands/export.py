from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from billing.export import export_shop
from store.management.base import ShopCommand
from store.progress import on_terminal


class Command(ShopCommand):
    help = "Write the whole shop into a folder as CSV files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, metavar="DIR")

    def handle(self, *args: Any, **options: Any) -> None:
        actor = self.actor(options)
        with on_terminal(_("Exporting")) as progress:
            counts = export_shop(actor, Path(options["folder"]), progress)
        self.stdout.write(_("Exported {shop} to {folder}:").format(shop=actor.shop, folder=options["folder"]))
        for name, count in counts.items():
            self.stdout.write(f"{count:>9,}  {name}")
