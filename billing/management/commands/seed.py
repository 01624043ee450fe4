import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import track

from billing.demo import MAX_DAYS, demo_shop, has_traded, seed_demo
from billing.models import Invoice
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Make the demo shop. A real shop is never touched."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--history", type=int, default=0, metavar="DAYS", help=f"add up to {MAX_DAYS} trading days, to yesterday"
        )
        parser.add_argument("--reset", action="store_true", help="delete the demo shop first")

    def handle(self, *args: Any, **options: Any) -> None:
        days, reset = options["history"], options["reset"]
        kept = None if reset else demo_shop()
        unchanged = kept and (not days or has_traded(kept))
        shop = seed_demo(history_days=days, reset=reset, progress=_progress)
        if unchanged:
            words = _("The demo shop already exists, so nothing was changed. Add --reset to make it afresh.")
        elif days:
            words = _("{shop} is ready: {products} products, {customers} customers, and {bills} bills since {day}.")
        else:
            words = _("{shop} is ready: {products} products and {customers} customers.")
        sales = Invoice.objects.filter(shop=shop, original=None)
        first = sales.order_by("day").first()
        self.stdout.write(
            words.format(
                shop=shop,
                products=shop.products.count(),
                customers=shop.parties.filter(kind="customer").count(),
                bills=sales.count(),
                day=first and f"{first.day.day} {first.day:%b %Y}",
            )
        )


def _progress(days: Sequence[date]) -> Iterable[date]:
    if not sys.stderr.isatty():
        return days
    return track(days, _("Writing the demo's history"), console=Console(stderr=True), transient=True)
