"""What the two import commands share."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import Progress

from store.books import Actor
from store.errors import Refused
from store.importing.doubts import Doubt
from store.importing.report import Report
from store.management.base import ShopCommand


class ImportCommand(ShopCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and write nothing")
        parser.add_argument(
            "--map", action="append", default=[], metavar="'Column=field'", help="say what a column holds; repeatable"
        )
        parser.add_argument("--sheet", default="", help="the sheet to read, where a workbook has several lists")

    def bring(self, actor: Actor, file: BinaryIO, options: dict[str, Any]) -> tuple[Report, str]:
        """The report on each row, and a summary."""
        raise NotImplementedError

    def track[Row](self, rows: Sequence[Row]) -> Iterable[Row]:
        return self.bar.track(rows, description=_("Importing"))

    def handle(self, *args: Any, **options: Any) -> None:
        actor = self.actor(options)
        self.bar = Progress(console=Console(stderr=True), transient=True, disable=not self.stderr.isatty())
        try:
            with Path(options["file"]).open("rb") as file, self.bar:
                report, summary = self.bring(actor, file, options)
        except Doubt as doubt:
            raise Refused(doubt.for_command) from doubt
        self.stdout.write("\n".join(report.lines(everything=options["verbosity"] > 1)))
        outcome = _("Dry run for {shop}, nothing written: {summary}") if options["dry_run"] else _("{shop}: {summary}")
        self.stdout.write("\n" + outcome.format(shop=actor.shop, summary=summary))
