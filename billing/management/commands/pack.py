from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.utils.translation import gettext as _

from billing.documents.pack import render_gstr1, render_workbook
from billing.reports.pack import pack_figures, quarter_of
from billing.reports.periods import Period, month_of, named_period
from store.errors import Refused
from store.management.base import ShopCommand


class Command(ShopCommand):
    help = "Write the accountant's workbook and the GSTR-1 JSON into a folder, for last month unless told."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, metavar="DIR")
        span = parser.add_mutually_exclusive_group()
        span.add_argument("--month", metavar="YYYY-MM")
        span.add_argument("--quarter", metavar="YYYY-MM", help="any month of the quarter")

    def handle(self, *args: Any, **options: Any) -> None:
        actor, folder = self.actor(options), Path(options["folder"])
        if folder.exists() and not folder.is_dir():
            raise Refused(_("{path} is a file. Give a folder to write the pack into.").format(path=folder))
        pack = pack_figures(actor.shop, _period(options["month"], options["quarter"], actor.today))
        files = {pack.workbook_name: render_workbook(pack)}
        if gstr1 := render_gstr1(pack):
            files[pack.gstr1_name] = gstr1
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".pack-", dir=folder) as drafts:
            for name, content in files.items():
                if (folder / name).is_dir():
                    raise Refused(_("{path} is a folder, and the pack needs that name.").format(path=folder / name))
                Path(drafts, name).write_bytes(content)
            written = [str(Path(drafts, name).replace(folder / name)) for name in files]
        self.stdout.write("\n".join([pack.heading, *pack.findings, *written]))


def _period(month: str | None, quarter: str | None, today: date) -> Period:
    said = month if quarter is None else quarter
    if said is None:
        return named_period("last_month", today)
    try:
        day = date.fromisoformat(f"{said}-01")
    except ValueError:
        raise Refused(_("“{text}” is not a month: write one like 2026-12.").format(text=said[:40])) from None
    whole = month_of(day) if quarter is None else quarter_of(day)
    if whole.first > today:
        raise Refused(_("{period} has not begun.").format(period=whole))
    return Period(whole.first, min(whole.last, today))
