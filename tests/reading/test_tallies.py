"""Reports that are read from running totals say what the journals say."""

from collections import Counter
from dataclasses import replace
from datetime import date, datetime
from importlib import import_module
from itertools import combinations_with_replacement

import pytest
from django.apps import apps
from django.utils import timezone

from billing.audit import audit
from billing.models import DayTally, InvoiceLine, ProductTally
from billing.reports.ageing import ageing
from billing.reports.periods import Period
from billing.reports.running_low import running_low
from billing.reports.sales import invoices_in, sales_in, sales_on
from billing.services.returns import Back, take_back
from billing.services.undo import undo
from khata.models import Account, Transfer
from khata.services.entries import give_credit, take_payment
from khata.services.parties import merge_parties, open_khata
from store.services.stock import Arrival, receive_stock
from tests.counter import approving, sell, stocked
from tests.documents.counter import ago

DAYS = [
    date(2025, *day) for day in ((10, 31), (11, 1), (11, 2), (11, 15), (11, 16), (11, 29), (11, 30), (12, 1), (12, 31))
]


def on(actor, day):
    return replace(actor, at=datetime(day.year, day.month, day.day, 10, tzinfo=timezone.get_default_timezone()))


@pytest.fixture
def traded(owner, outsider):
    """On each of the days, sales paid in every way, one cancelled, and part of the day before's coming back."""
    start, ramesh, earlier = on(owner, DAYS[0]), open_khata(owner, name="Ramesh"), None
    tea, salt = stocked(start, "Tea", 55.5, cost=40, stock=500), stocked(start, "Salt", 20, gst=0)
    sell(on(outsider, DAYS[3]), (stocked(outsider, "Theirs", 10), 1))
    for count, day in enumerate(DAYS, 2):
        actor = on(owner, day)
        if earlier:
            take_back(actor, earlier, [Back(tea, 1000)])
        earlier = sell(actor, (tea, count), (salt, 1), party=ramesh, pay=[("upi", 20), ("card", 5), "khata"])
        cancelled = sell(actor, (salt, 2), pay=["cash"])
        approving(actor, undo, take_back(actor, cancelled, [Back(salt, 1000)]).voucher)
        approving(actor, undo, cancelled.voucher)
        sell(actor, (tea, 1), pay=[("cash", 100)])
    return owner.shop


def test_a_period_has_the_same_sales_wherever_it_starts_and_ends_in_a_month(traded):
    for first, last in combinations_with_replacement(DAYS, 2):
        period, amounts = Period(first, last), Counter()
        for line in InvoiceLine.objects.filter(invoice__in=invoices_in(traded, period)):
            amounts[line.name] += line.sign * line.amount_paise
        sales = sales_in(traded, period)
        assert sales == sales_on(invoices_in(traded, period)), period
        assert {item.name: item.amount_paise for item in sales.items} == amounts
        assert sales.uncosted_paise == amounts["Salt"]
        assert sum(sales.by_mode.values()) == sales.total_paise


def test_the_migrations_fill_what_posting_keeps(traded):
    assert audit(traded) == []
    DayTally.objects.all().delete()
    ProductTally.objects.all().delete()
    Account.objects.update(balance_paise=0)
    Transfer.objects.update(day=date.min)
    balances = import_module("khata.migrations.0003_fill_balances")
    balances.fill_days(apps, None)
    balances.fill_balances(apps, None)
    import_module("billing.migrations.0003_fill_tallies").fill_tallies(apps, None)
    assert audit(traded) == []


def test_a_cancelled_sale_leaves_no_item_in_its_months_report(owner):
    actor = on(owner, DAYS[3])
    approving(actor, undo, sell(actor, (stocked(actor, "Tea", 50), 1)).voucher)
    sales = sales_in(owner.shop, Period(DAYS[1], DAYS[6]))
    assert (sales.bills, sales.total_paise, sales.items) == (0, 0, [])


def test_dues_of_any_age_are_traced_across_a_merged_khata(owner):
    ramesh, twin = open_khata(owner, name="Ramesh"), open_khata(owner, name="Suresh")
    for party, days in ((twin, 2000), (ramesh, 1500), (twin, 400), (ramesh, 46), (twin, 45), (ramesh, 0)):
        give_credit(ago(owner, days), party, 100_00)
    take_payment(owner, twin, 130_00)
    approving(owner, merge_parties, duplicate=twin, into=ramesh)
    [dues] = ageing(owner.shop, owner.today).parties
    assert (dues.party, dues.buckets, dues.oldest_days) == (ramesh, [100_00, 0, 200_00, 0, 170_00], 1500)


def test_goods_that_were_long_out_of_stock_are_ordered_by_how_they_sold_before(owner):
    start = ago(owner, 60)
    maggi = stocked(start, "Maggi", 14, stock=40)
    for days in (60, 59, 58, 57):
        sell(ago(owner, days), (maggi, 10))
    receive_stock(owner, [Arrival(maggi, 11_000)])
    sell(owner, (maggi, 10))
    [row] = running_low(owner.shop, owner.today).rows
    assert (row.stock_milli, row.daily_milli) == (1000, 10_000)
