"""Gives the demo shop customers and years of trade, up to this minute. Import a catalogue into it first.

    python -m benchmarks.large_shop BILLS [--years N]

Each year has BILLS bills. The last is the same however many come before it, since those end with no dues and no stock.
"""

import argparse
import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
django.setup()

from django.db import connection  # noqa: E402

from benchmarks.trade import fill  # noqa: E402
from billing.demo import demo_shop  # noqa: E402
from khata.models import Account  # noqa: E402
from store.management.base import migrate  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bills", type=int, help="in each year")
    parser.add_argument("--years", type=int, default=1)
    options = parser.parse_args()
    migrate()
    if not (shop := demo_shop()) or Account.objects.filter(shop=shop, kind=Account.Kind.SALES).exists():
        parser.error("this needs a demo shop that has sold nothing: run `seed --reset` first")
    fill(shop, options.bills, options.years)
    if connection.vendor == "postgresql":  # as the server would have, over the years, and not in mid-measure
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    main()
