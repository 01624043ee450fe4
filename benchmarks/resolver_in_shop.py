"""Times the resolver on a shop's own products, against a LIKE scan of their names. It leaves the shop as it was."""

import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from random import Random

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
django.setup()

from django.db import connection, transaction  # noqa: E402

from store.books import Actor  # noqa: E402
from store.management.base import migrate  # noqa: E402
from store.models import Shop  # noqa: E402
from store.selectors.catalogue import resolve  # noqa: E402
from store.selectors.shops import choose_shop, keeper  # noqa: E402
from store.services.products import add_product  # noqa: E402

QUERIES, CHANGES = 300, 9


def milliseconds(work: Callable[[], object]) -> float:
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter  # PostgreSQL scans elsewhere
    started = clock()
    work()
    return (clock() - started) * 1000


def scan(shop: Shop, said: str) -> None:
    with connection.cursor() as cursor:
        like = f"%{max(said.split(), key=len)}%"
        cursor.execute("SELECT id FROM store_product WHERE shop_id = %s AND name LIKE %s", [shop.pk, like])
        cursor.fetchall()


def as_said(dice: Random, name: str) -> str:
    """The first few words of a name, with a letter missed one time in three."""
    said = " ".join(name.split()[: dice.randint(1, 4)])
    at = dice.randrange(len(said))
    return said[:at] + said[at + 1 :] if len(said) > 4 and dice.randrange(3) == 0 else said


@transaction.atomic
def after_a_change(owner: Actor, said: str) -> float:
    times = []
    for number in range(CHANGES):
        add_product(owner, name=f"Benchmark Biscuits {number + 1}00g")
        times.append(milliseconds(lambda: resolve(owner.shop, said)))
    transaction.set_rollback(True)
    return statistics.median(times)


def main() -> None:
    migrate()
    shop, dice = choose_shop(None), Random(0)
    names = list(shop.products.order_by("pk").values_list("name", flat=True))
    queries = [as_said(dice, name) for name in dice.choices(names, k=QUERIES)]
    print(f"{len(names):,} products, indexed in {milliseconds(lambda: resolve(shop, queries[0])):.0f} ms")
    times = [[milliseconds(partial(rival, shop, said)) for rival in (resolve, scan)] for said in queries]
    ours, like = map(statistics.median, zip(*times, strict=True))
    print(f"median: resolver {ours:.2f} ms, LIKE scan {like:.2f} ms, ratio {ours / like:.2f}")
    print(f"the first find after a new product: {after_a_change(Actor(keeper(shop), 'command'), queries[0]):.1f} ms")
