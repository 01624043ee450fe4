"""Years of made-up trade: who buys what, and when they pay."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from datetime import date, datetime, time, timedelta
from importlib import import_module
from itertools import accumulate
from random import Random

from django.apps import apps
from django.db import connection
from django.utils import timezone

from benchmarks.bulk import unindexed
from benchmarks.journal import TABLES, Goods, Journal
from khata.models import Account, Party
from store.models import Shop
from store.planner import analyse_written
from store.resolver import name_key

CUSTOMERS, SELLING, DAYS = 2000, 3000, 365
BASKET_SIZES = (1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 12)
UNITS = (1, 1, 1, 1, 1, 2, 2, 3, 6)
TILLS = ("cash",) * 9 + ("upi",) * 9 + ("card",)
ON_KHATA, CANCELLED = 0.15, 0.004
PAYS_EVERY_DAYS = (30, 30, 15, 30, 30, 45, 30, 30, 120, 30, 30, 60, 30, 30, 30, 15, 30, 400)
ORDER_DAYS = 30
FLOAT_PAISE = 2000_00


class Trade:
    def __init__(self, shop: Shop, bills: int) -> None:
        self.journal, self.bills, self.shelves = Journal(shop), bills, _shelves(shop)
        khatas = shop.accounts.select_related("party").order_by("pk")
        self.customers = list(khatas.filter(party__kind=Party.Kind.CUSTOMER))
        self.suppliers = list(khatas.filter(party__kind=Party.Kind.SUPPLIER))
        self.popularity, self.loyalty = _long_tail(len(self.shelves)), _long_tail(len(self.customers))
        self.dice = Random(1)

    def year(self, last_day: date, *, is_last: bool) -> None:
        self.dice.seed(1)
        for at in range(DAYS):
            day = last_day - timedelta(days=DAYS - 1 - at)
            count, ending = self.bills * (at + 1) // DAYS - self.bills * at // DAYS, at == DAYS - 1
            sold = self._open(day, count)
            self._settle(at, everyone=ending and not is_last)
            if ending and not is_last:
                self.journal.write_off(self.shelves)
            if not (ending and is_last):
                self.journal.close(count, sold)
            if ending or not at % 10:
                self.journal.save()

    def _open(self, day: date, count: int) -> int:
        """A day's deliveries and bills. Returns its sales."""
        dice, journal, sold = self.dice, self.journal, 0
        baskets = [self._basket() for _bill in range(count)]
        clock = _opening_hours(day, count + 2)
        journal.set_clock(next(clock))
        self._restock(baskets)
        for basket in baskets:
            journal.set_clock(next(clock))
            paid_to = journal.accounts[dice.choice(TILLS)]
            if dice.random() < ON_KHATA:
                (paid_to,) = dice.choices(self.customers, cum_weights=self.loyalty)
            sold += journal.sell(basket, paid_to, cancelled=dice.random() < CANCELLED)
        journal.set_clock(next(clock))
        return sold

    def _basket(self) -> list[tuple[Goods, int]]:
        size = self.dice.choice(BASKET_SIZES)
        picked = self.dice.choices(self.shelves, cum_weights=self.popularity, k=size)
        return list(dict(zip(picked, self.dice.choices(UNITS, k=size), strict=True)).items())

    def _restock(self, baskets: Sequence[Sequence[tuple[Goods, int]]]) -> None:
        wanted: Counter[Goods] = Counter()
        for basket in baskets:
            for goods, units in basket:
                wanted[goods] += units
        orders = defaultdict(list)
        for goods, units in wanted.items():
            if goods.stock < units:
                supplier = self.suppliers[goods.product.pk % len(self.suppliers)]
                orders[supplier].append((goods, units * self.dice.randint(ORDER_DAYS // 3, ORDER_DAYS)))
        for supplier, order in orders.items():
            self.journal.receive(supplier, order)

    def _settle(self, at: int, *, everyone: bool) -> None:
        """Most customers pay monthly, some only in part and a few hardly ever. Suppliers are paid each fortnight."""
        journal, owed = self.journal, self.journal.balances
        cash, upi = journal.accounts["cash"], journal.accounts["upi"]
        for turn, khata in enumerate(self.customers):
            if everyone or not (at + turn) % PAYS_EVERY_DAYS[turn % len(PAYS_EVERY_DAYS)]:
                paise = owed[khata.pk] if everyone or turn % 3 else owed[khata.pk] // 200 * 100
                journal.pay("payment", khata, cash if turn % 2 else upi, paise)
        for turn, khata in enumerate(self.suppliers):
            if everyone or not (at + turn) % 14:
                journal.pay("payout", upi, khata, -owed[khata.pk])
        journal.pay("expense", cash, journal.accounts["expenses"], min(150_00, owed[cash.pk]), "tea")
        journal.pay("cash", cash, upi, owed[cash.pk] - FLOAT_PAISE)


def _shelves(shop: Shop) -> list[Goods]:
    """Best sellers first: the demo's own goods, then some from all over the catalogue."""
    listed = shop.products.filter(price_paise__gte=1_00, taxed_on_mrp=False).prefetch_related("rates").order_by("pk")
    products = sorted(listed, key=lambda product: (not product.stock_milli, Random(product.pk).random()))
    shelves = []
    for product in products[:SELLING]:
        price, rate = product.price_paise or 0, product.rate_on(timezone.localdate())
        shelves.append(Goods(product, price, product.cost_paise or price * 4 // 5, 500 if rate is None else rate))
    return shelves


def _long_tail(count: int) -> list[float]:
    return list(accumulate(1 / (rank + 50) for rank in range(count)))


def _opening_hours(day: date, count: int) -> Iterator[datetime]:
    """Moments from morning to night or, today, until now."""
    midnight = timezone.make_aware(datetime.combine(day, time.min))
    closing = min(timedelta(hours=22), timezone.now() - midnight)
    return (midnight + closing * (0.35 + 0.64 * at / count) for at in range(count))


def fill(shop: Shop, bills: int, years: int = 1, *, customers: int = CUSTOMERS) -> None:
    """The shop needs priced products and a supplier."""
    names = [f"Flat {number}" for number in range(customers)]
    people = Party.objects.bulk_create(Party(shop=shop, name=name, key=name_key(name)) for name in names)
    Account.objects.bulk_create(Account(shop=shop, kind=Account.Kind.PARTY, party=party) for party in people)
    shop.parties.update(credit_limit_paise=None)  # at this pace, the demo's regulars would all be past theirs
    trade, today = Trade(shop, bills), timezone.localdate()
    # A small shop is filled inside a test's transaction, where the indexes must stay.
    with nullcontext() if connection.in_atomic_block else unindexed(TABLES):
        for back in reversed(range(years)):
            trade.year(today - timedelta(days=DAYS * back), is_last=not back)
        analyse_written()
    trade.journal.save_counters(trade.shelves)
    # The running totals are filled as an upgraded shop's are.
    import_module("khata.migrations.0003_fill_balances").fill_balances(apps, None)
    import_module("billing.migrations.0003_fill_tallies").fill_tallies(apps, None)
