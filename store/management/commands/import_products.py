from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import Progress

from store.importing.product_list import read_products
from store.importing.products import import_products, plan_products
from store.importing.tables import Record, parse_mapping
from store.management.base import ShopCommand


class Command(ShopCommand):
    help = "Import products and opening stock from a CSV, TSV, XLSX or XLS file. -v 2 reports every row in full."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and write nothing")
        parser.add_argument(
            "--map", action="append", default=[], metavar="'Column=field'", help="say what a column holds; repeatable"
        )
        parser.add_argument("--sheet", default="", help="the sheet to read, where a workbook has several lists")
        money = parser.add_mutually_exclusive_group()
        money.add_argument("--paise", action="store_true", default=None, help="amounts are in paise")
        money.add_argument("--rupees", action="store_true", help="amounts are in rupees, though they look like paise")

    def handle(self, *args: Any, **options: Any) -> None:
        actor = self.actor(options)
        bar = Progress(console=Console(stderr=True), transient=True, disable=not self.stderr.isatty())

        def track(records: Sequence[Record]) -> Iterable[Record]:
            return bar.track(records, description=_("Reading"))

        with Path(options["file"]).open("rb") as file, bar:
            products = read_products(
                actor,
                file,
                mapping=parse_mapping(options["map"]),
                paise=False if options["rupees"] else options["paise"],
                sheet_name=options["sheet"],
                track=track,
            )
            bar.add_task(_("Comparing") if options["dry_run"] else _("Saving"), total=None)
            plan = (plan_products if options["dry_run"] else import_products)(actor, products)
        self.stdout.write("\n".join(plan.report.lines(everything=options["verbosity"] > 1)))
        outcome = _("Dry run for {shop}, nothing written: {summary}") if options["dry_run"] else _("{shop}: {summary}")
        self.stdout.write("\n" + outcome.format(shop=actor.shop, summary=plan.summary()))
