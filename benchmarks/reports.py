"""Times a year's sales report against one plain GROUP BY over the year's lines.

    python -m benchmarks.reports

The environment names the shop's database, as for any command. `benchmarks.large_shop` builds a large one.
"""

import os
import statistics
import time
from collections.abc import Callable
from datetime import timedelta

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
django.setup()

from django.db import connection  # noqa: E402

from agentbot.tools import report_cards  # noqa: E402
from billing.reports.periods import Period  # noqa: E402
from store.books import Actor  # noqa: E402
from store.management.base import migrate  # noqa: E402
from store.selectors.shops import choose_shop, keeper  # noqa: E402

# A year's first day falls anywhere in a month, and the report reads the odd days line by line. So each round
# ends its year on another day.
DAYS_BACK = range(0, 30, 2)
BASELINE = """
    SELECT product_id, SUM(quantity_milli), SUM(amount_paise) FROM billing_invoiceline
    WHERE shop_id = %s AND day BETWEEN %s AND %s GROUP BY product_id
"""


def report(owner: Actor, year: Period) -> None:
    """The whole card: totals, payments, GST, margin, top items and the year before."""
    report_cards.sales(owner, year)


def baseline(owner: Actor, year: Period) -> None:
    with connection.cursor() as cursor:
        cursor.execute(BASELINE, [owner.shop.pk, str(year.first), str(year.last)])
        cursor.fetchall()


def milliseconds(work: Callable[[Actor, Period], None], owner: Actor, year: Period) -> float:
    began = time.perf_counter()
    work(owner, year)
    return (time.perf_counter() - began) * 1000


def main() -> None:
    migrate()
    owner = Actor(keeper(choose_shop(None)), via="command")
    years = [Period(owner.today - timedelta(back + 364), owner.today - timedelta(back)) for back in DAYS_BACK]
    rounds = [[milliseconds(work, owner, year) for work in (report, baseline)] for year in [years[0], *years]]
    ours, plain = map(statistics.median, zip(*rounds[1:], strict=True))  # the first warms the caches
    print(f"A year's sales report {ours:.0f} ms, one plain GROUP BY {plain:.0f} ms, ratio {ours / plain:.2f}")


if __name__ == "__main__":
    main()
