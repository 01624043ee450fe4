from argparse import ArgumentParser
from typing import Any, BinaryIO

from django.utils.translation import gettext as _

from store.books import Actor
from store.importing.command import ImportCommand
from store.importing.product_list import read_products
from store.importing.products import import_products, plan_products
from store.importing.report import Report
from store.importing.vocabulary import parse_mapping


class Command(ImportCommand):
    help = "Import products and opening stock from a CSV, TSV, XLSX or XLS file. -v 2 reports every row in full."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        money = parser.add_mutually_exclusive_group()
        money.add_argument("--paise", action="store_true", default=None, help="amounts are in paise")
        money.add_argument("--rupees", action="store_true", help="amounts are in rupees, though they look like paise")

    def bring(self, actor: Actor, file: BinaryIO, options: dict[str, Any]) -> tuple[Report, str]:
        products = read_products(
            actor,
            file,
            mapping=parse_mapping(options["map"]),
            paise=False if options["rupees"] else options["paise"],
            sheet_name=options["sheet"],
            track=self.track,
        )
        self.bar.add_task(_("Comparing") if options["dry_run"] else _("Saving"), total=None)
        plan = (plan_products if options["dry_run"] else import_products)(actor, products)
        return plan.report, plan.summary()
