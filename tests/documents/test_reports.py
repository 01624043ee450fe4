from dataclasses import replace
from datetime import timedelta

from billing.reports.ageing import ageing
from billing.reports.hours import Hour, busy_hours
from billing.reports.periods import Period
from billing.reports.running_low import running_low
from billing.reports.shelves import StockValue, dead_stock, expiring, stock_value
from billing.services.returns import take_back
from billing.services.undo import undo
from khata.selectors import balance
from khata.services.entries import give_credit, take_payment
from khata.services.parties import merge_parties, open_khata
from khata.services.transfers import transfer
from store.books import open_books, write_voucher
from store.services.stock import Arrival, receive_stock
from tests.documents.counter import ago, sell, stocked


def undone(actor, voucher):
    undo(replace(actor, granted=frozenset({f"undo:{voucher.pk}"})), voucher)


def test_days_out_of_stock_do_not_slow_the_velocity(owner):
    maggi = stocked(ago(owner, 20), "Maggi", 14_00, 40, carton_milli=48_000)
    for day in (20, 19, 18, 17):
        sell(ago(owner, day), {maggi: 10})
    [row] = running_low(owner.shop, owner.today).rows
    assert (row.product.pk, row.stock_milli, row.daily_milli, row.cover_days) == (maggi.pk, 0, 10_000, 0)
    assert row.order_milli == 3 * 48_000  # a fortnight is 140


def test_the_most_urgent_comes_first_and_what_never_sold_comes_last(owner, outsider):
    start = ago(owner, 9)
    stocked(outsider, "Theirs", 10_00, 0)
    stocked(start, "Never Sold", 10_00, 0)
    stocked(start, "Retired", 10_00, 0, archived=True)
    stocked(start, "At Level", 10_00, 5, reorder_milli=5000)
    counts = {"Plenty": 100, "Five Days": 30, "Two Days": 24, "Gone": 20}
    sell(start, {stocked(start, name, 10_00, count): 20 for name, count in counts.items()})
    rows = [(row.product.name, row.cover_days, row.order_milli) for row in running_low(owner.shop, owner.today).rows]
    assert rows == [
        ("Gone", 0, 94_000),
        ("Two Days", 2, 24_000),
        ("Five Days", 5, 18_000),
        ("At Level", None, 5000),
        ("Never Sold", None, None),
    ]


def test_a_cancelled_or_returned_sale_is_no_demand(owner):
    tea = stocked(owner, "Tea", 10_00, 10)
    undone(owner, sell(owner, {tea: 9}).voucher)
    take_back(owner, sell(owner, {tea: 9}), None)
    assert running_low(owner.shop, owner.today).rows == []


def test_expired_goods_are_not_stock_and_milk_is_ordered_for_its_shelf_life(owner):
    start = ago(owner, 5)
    milk = stocked(start, "Milk", 28_00, 40, expires_on=start.today + timedelta(days=2))
    sell(start, {milk: 30})
    [row] = running_low(owner.shop, owner.today).rows
    assert (row.stock_milli, row.daily_milli, row.order_milli) == (0, 10_000, 20_000)


def test_expiring_lists_what_has_gone_off_first_with_its_cost(owner):
    start, day = ago(owner, 5), timedelta(days=1)
    stocked(start, "Curd", 30_00, 4, expires_on=owner.today + 7 * day)
    stocked(start, "Bread", 40_00, 3, cost=35_00, expires_on=owner.today - day)
    stocked(start, "Butter", 60_00, 3, expires_on=owner.today + 8 * day)
    rows = [(row.product.name, row.days_left, row.cost_paise) for row in expiring(owner.shop, owner.today, 7)]
    assert rows == [("Bread", -1, 105_00), ("Curd", 7, None)]


def test_dead_stock_leaves_out_what_sold_and_what_is_new(owner):
    start = ago(owner, 40)
    idle, selling = stocked(start, "Idle", 10_00, 6, cost=8_00), stocked(start, "Selling", 10_00)
    receive_stock(ago(owner, 35), [Arrival(idle, 5000)])
    stocked(start, "Uncosted", 10_00)
    stocked(ago(owner, 2), "New", 10_00)
    sell(ago(owner, 34), {idle: 1})
    sell(ago(owner, 3), {selling: 1})
    rows = dead_stock(owner.shop, Period(ago(owner, 29).today, owner.today))
    assert [(row.product.name, row.cost_paise) for row in rows] == [("Idle", 80_00), ("Uncosted", None)]


def test_stock_value_says_how_much_has_no_known_cost(owner):
    stocked(owner, "Tea", 10_00, 5, cost=8_00)
    stocked(owner, "Salt", 20_00, 3)
    assert stock_value(owner.shop) == StockValue(2, 40_00, 1, 60_00)


def test_busy_hours_are_indian_and_leave_out_cancelled_bills(owner):
    tea = stocked(ago(owner, 2), "Tea", 10_00)
    for hour, minute in ((0, 5), (0, 59), (2, 0)):
        sell(ago(owner, 1, hour, minute), {tea: 1})
    undone(ago(owner, 1, 9, 1), sell(ago(owner, 1, 9), {tea: 1}).voucher)
    day = ago(owner, 1).today
    assert busy_hours(owner.shop, Period(day, day)) == [Hour(0, 2, 20_00), Hour(1, 0, 0), Hour(2, 1, 10_00)]


def test_payments_clear_the_oldest_dues_first(owner):
    ramesh = open_khata(owner, name="Ramesh")
    for days, amount in ((100, 500_00), (31, 300_00), (30, 200_00), (0, 50_00)):
        give_credit(ago(owner, days), ramesh, amount)
    take_payment(ago(owner, 1), ramesh, 600_00)
    [row] = ageing(owner.shop, owner.today, "customer").parties
    assert (row.buckets, row.oldest_days, row.total_paise) == ([50_00, 200_00, 200_00, 0, 0], 31, balance(ramesh))


def test_undoing_an_entry_makes_no_debt_younger(owner):
    ramesh = open_khata(owner, name="Ramesh")
    give_credit(ago(owner, 100), ramesh, 500_00)
    undone(owner, take_payment(ago(owner, 2), ramesh, 500_00))
    undone(owner, give_credit(ago(owner, 1), ramesh, 70_00))
    assert ageing(owner.shop, owner.today, "customer").buckets == [0, 0, 0, 0, 500_00]


def test_merged_duplicates_age_as_one_party(owner):
    ramesh, twin = open_khata(owner, name="Ramesh"), open_khata(owner, name="Patil Kaka")
    give_credit(ago(owner, 70), twin, 100_00)
    give_credit(ago(owner, 3), ramesh, 80_00)
    take_payment(owner, ramesh, 30_00)
    merge_parties(replace(owner, granted=frozenset({f"merge:{twin.pk}:{ramesh.pk}"})), duplicate=twin, into=ramesh)
    [row] = ageing(owner.shop, owner.today, "customer").parties
    assert (row.party, row.buckets) == (ramesh, [80_00, 0, 0, 70_00, 0])


def test_suppliers_age_by_what_the_shop_owes_them(owner):
    agency = open_khata(owner, name="Agency", kind="supplier")
    with open_books(owner):
        transfer(write_voucher(ago(owner, 10), "delivery", "Goods"), agency, "purchases", 900_00)
        transfer(write_voucher(owner, "payment", "Paid"), "upi", agency, 400_00)
    assert ageing(owner.shop, owner.today, "supplier").buckets == [0, 500_00, 0, 0, 0]
    assert ageing(owner.shop, owner.today, "customer").parties == []
