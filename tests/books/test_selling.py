from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import IntegrityError, connection

from billing.audit import audit
from billing.errors import CustomerUnknown, InsufficientStock, PriceUnknown, RateUnknown
from billing.models import BillLine, Invoice
from billing.payments import Tender
from billing.pricing import quote
from billing.selectors.invoices import payments_of
from billing.services.bills import cancel_bill, set_discount, set_payment, start_bill
from billing.services.lines import Wanted, add_line, drop_line, set_line
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.selectors import account_balance, balance
from khata.services.parties import PartyDetails, open_khata
from store.books import Actor, all_or_nothing, open_books
from store.errors import NeedsApproval, Refused
from store.models import Member, Product
from store.services.prices import Prices, set_prices
from store.services.stock import Arrival, MayIncludeFound, receive_stock
from tests.counter import approving, open_bill, sell, stock_of, stocked


@pytest.fixture
def maggi(owner):
    return stocked(owner, "Maggi 70g", 14, mrp=14, cost=12, stock=10)


def total(actor, bill):
    return quote(bill, actor.shop, actor.today).total_paise / 100


def test_stock_moves_only_at_the_finish_and_only_once(owner, maggi):
    bill = open_bill(owner, (maggi, 4))
    assert stock_of(maggi) == 10
    assert finish_bill(owner, bill) == finish_bill(owner, bill)
    assert (stock_of(maggi), account_balance(owner.shop, "cash")) == (6, 56_00)


@pytest.mark.parametrize("quantity", [11_000, 1500, 0, -1000, 10**12])
def test_a_short_fractional_or_absurd_line_is_not_added(owner, maggi, quantity):
    bill = start_bill(owner)
    with pytest.raises(Refused):
        add_line(owner, bill, Wanted(maggi, quantity))
    assert not bill.lines.exists()


def test_an_open_bill_holds_its_stock_until_it_is_cancelled(owner, maggi):
    first = open_bill(owner, (maggi, 8))
    with pytest.raises(InsufficientStock, match="3 asked, 2 in stock, 8 more on open bills"):
        open_bill(owner, (maggi, 3))
    cancel_bill(owner, first)
    sell(owner, (maggi, 10))


def test_the_finish_checks_again_and_reports_every_shortage(owner, maggi):
    salt = stocked(owner, "Salt", 28, stock=5)
    bill = open_bill(owner, (maggi, 4), (salt, 2))
    for delivery in owner.shop.vouchers.all():
        approving(owner, undo, delivery)
    with pytest.raises(InsufficientStock) as shortage:
        finish_bill(owner, bill)
    assert [short.product for short in shortage.value.shortages] == [maggi, salt]
    assert approving(owner, finish_bill, bill).number.endswith("000001")
    assert (stock_of(maggi), audit(owner.shop)) == (0, [])


def test_the_database_itself_refuses_negative_stock(maggi):
    with pytest.raises(IntegrityError):
        Product.objects.filter(pk=maggi.pk).update(stock_milli=-1)


def race(count, work):
    gate = Barrier(count)

    def run(number):
        gate.wait()
        try:
            return work(number)
        except InsufficientStock:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(filter(None, pool.map(run, range(count))))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("at", ["the line", "the finish"])
def test_25_buyers_racing_for_10_packets_get_exactly_10(owner, maggi, at):
    members = [Member.objects.create(shop=owner.shop, name=f"Till {n}", role="staff") for n in range(25)]
    buyers = [Actor(Member.objects.get(pk=member.pk), via="command") for member in members]
    if at == "the line":
        won = race(25, lambda n: sell(buyers[n], (maggi, 1)))
    else:
        bills = [start_bill(buyer) for buyer in buyers]
        for bill in bills:  # past the holds, as if the stock had shrunk since
            BillLine.objects.create(bill=bill, product=maggi, quantity_milli=1000, mrp_paise=1400, shelf_paise=1400)
        won = race(25, lambda n: finish_bill(buyers[n], bills[n]))
    assert sorted(invoice.number[-2:] for invoice in won) == [f"{n:02}" for n in range(1, 11)]
    assert (stock_of(maggi), audit(owner.shop)) == (0, [])


@pytest.mark.django_db(transaction=True)
def test_racing_to_finish_one_bill_gives_one_invoice(owner, maggi):
    bill = open_bill(owner, (maggi, 1))
    tills = [(Actor(Member.objects.get(pk=owner.member.pk), "command"), type(bill).objects.get()) for _ in range(8)]
    assert len({invoice.pk for invoice in race(8, lambda n: finish_bill(*tills[n]))}) == Invoice.objects.count() == 1


@pytest.mark.parametrize("terms", [{"rate_paise": 1401}, {"amount_paise": 4201}])
def test_above_mrp_is_refused_whoever_agrees(owner, maggi, terms):
    with pytest.raises(Refused, match="above its MRP"):
        approving(owner, sell, Wanted(maggi, 3000, **terms))


def test_an_mrp_corrected_under_an_open_bill_still_binds_it(owner, maggi):
    bill = open_bill(owner, (maggi, 1))
    set_prices(owner, maggi, Prices(mrp_paise=13_00))
    with pytest.raises(Refused, match="above its MRP"):
        finish_bill(owner, bill)


def test_below_cost_needs_approval_for_that_very_price(owner, maggi):
    bill = start_bill(owner)
    with pytest.raises(NeedsApproval, match="below its cost of ₹12") as asked:
        add_line(owner, bill, Wanted(maggi, 1000, rate_paise=11_00))
    agreed = replace(owner, granted=frozenset({asked.value.concern}))
    with pytest.raises(NeedsApproval):
        add_line(agreed, bill, Wanted(maggi, 1000, rate_paise=1_00))
    add_line(agreed, bill, Wanted(maggi, 1000, rate_paise=11_00))
    with pytest.raises(NeedsApproval):
        set_discount(owner, bill, paise=5_00)
    assert finish_bill(owner, bill).total_paise == 11_00


def test_a_product_priced_below_cost_is_asked_about_once(owner, maggi):
    with pytest.raises(NeedsApproval):
        set_prices(owner, maggi, Prices(10_00))
    approving(owner, set_prices, maggi, Prices(10_00))
    assert sell(owner, (maggi, 1)).total_paise == 10_00


def test_staff_need_an_owner_and_are_not_told_the_cost(owner, staff, maggi):
    with pytest.raises(NeedsApproval) as asked:
        sell(staff, Wanted(maggi, 1000, rate_paise=11_00))
    assert "₹12" not in str(asked.value)
    assert "₹12" in asked.value.for_owner
    with pytest.raises(NeedsApproval, match="discount limit"):
        sell(staff, (maggi, 2), off=3)
    assert sell(staff, (maggi, 2), off=2).total_paise == 26_00


def test_20_ka_jeera_bills_exactly_20(owner):
    jeera = stocked(owner, "Jeera", 380, cost=380, unit="kg")
    line = sell(owner, Wanted(jeera, amount_paise=20_00)).lines.get()
    assert (line.quantity_milli, line.amount_paise, line.price_paise) == (53, 20_00, 380_00)


def test_lines_merge_unless_their_rates_differ(owner):
    rice = stocked(owner, "Rice", 50, unit="kg")
    bill = open_bill(owner, (rice, 1), (rice, 2), Wanted(rice, 5000, rate_paise=45_00))
    assert [line.quantity_milli for line in bill.lines.all()] == [3000, 5000]
    set_line(owner, bill, Wanted(rice, 4000))
    assert total(owner, bill) == 150 + 180
    drop_line(owner, bill, rice, 4500)
    assert total(owner, bill) == 125


def test_older_packs_keep_their_mrp_and_leave_first(owner, maggi):
    receive_stock(owner, [Arrival(maggi, 20_000, 260_00, mrp_paise=15_00)])
    assert sell(owner, Wanted(maggi, 1000, pack_paise=15_00)).total_paise == 15_00
    lines = sell(owner, (maggi, 12)).lines.all()
    assert [(line.quantity_milli, line.price_paise, line.mrp_paise) for line in lines] == [
        (10_000, 14_00, 14_00),
        (2000, 15_00, 15_00),
    ]


def test_the_earliest_expiry_leaves_first_and_expired_stock_never(owner):
    milk = stocked(owner, "Milk", 29, stock=0)
    for count, days in ((5, 9), (3, 1)):
        receive_stock(owner, [Arrival(milk, count * 1000, expires_on=owner.today + timedelta(days=days))])
    sell(owner, (milk, 1))
    assert [batch.quantity_milli for batch in milk.batches.order_by("pk")] == [5000, 2000]
    with pytest.raises(InsufficientStock, match="5 in stock, 2 more expired"):
        sell(replace(owner, at=owner.now + timedelta(days=2)), (milk, 6))


@pytest.mark.parametrize(("included", "left"), [(True, 47), (False, 50)])
def test_found_stock_is_not_counted_twice(owner, maggi, included, left):
    bill = start_bill(owner)
    approving(owner, add_line, bill, Wanted(maggi, 13_000))
    assert stock_of(maggi) == 10
    finish_bill(owner, bill)
    with pytest.raises(MayIncludeFound):
        receive_stock(owner, [Arrival(maggi, 50_000)])
    receive_stock(owner, [Arrival(maggi, 50_000, includes_found=included)])
    receive_stock(owner, [Arrival(maggi, 1000)])
    assert (stock_of(maggi), audit(owner.shop)) == (left + 1, [])


def test_a_delivery_entered_before_the_finish_covers_what_was_found(owner, maggi):
    bill = start_bill(owner)
    approving(owner, add_line, bill, Wanted(maggi, 13_000))
    receive_stock(owner, [Arrival(maggi, 50_000)])
    finish_bill(owner, bill)
    assert stock_of(maggi) == 47


def test_an_unknown_price_or_rate_is_never_zero(owner):
    with pytest.raises(PriceUnknown):
        sell(owner, (stocked(owner, "Pen", None), 1))
    with pytest.raises(RateUnknown):
        sell(owner, (stocked(owner, "Comb", 10, gst=None), 1))


def test_one_bill_takes_cash_upi_and_khata(owner):
    ramesh, oil = open_khata(owner, name="Ramesh"), stocked(owner, "Oil", 740)
    invoice = sell(owner, (oil, 1), pay=[("cash", 300), ("upi", 200), "khata"], party=ramesh)
    assert [(paid.mode, paid.amount_paise) for paid in payments_of(invoice)] == [
        ("cash", 300_00),
        ("upi", 200_00),
        ("khata", 240_00),
    ]
    assert balance(ramesh) == 240_00


def test_change_is_handed_back_or_kept_as_an_advance(owner):
    ramesh, oil = open_khata(owner, name="Ramesh"), stocked(owner, "Oil", 749)
    assert sell(owner, (oil, 1), pay=[("cash", 1000)]).change_paise == 251_00
    assert account_balance(owner.shop, "cash") == 749_00
    bill = open_bill(owner, (oil, 1), party=ramesh)
    set_payment(owner, bill, [Tender("cash", 1000_00)], keep_change=True)
    finish_bill(owner, bill)
    assert (balance(ramesh), account_balance(owner.shop, "cash"), audit(owner.shop)) == (-251_00, 1749_00, [])


@pytest.mark.parametrize("pay", [[("cash", 10)], [("upi", 100)], ["cash", "upi"], ["khata"]])
def test_a_payment_that_does_not_fit_writes_nothing_and_leaves_no_gap(owner, maggi, pay):
    with pytest.raises(CustomerUnknown if pay == ["khata"] else Refused):
        sell(owner, (maggi, 1), pay=pay)
    assert (stock_of(maggi), sell(owner, (maggi, 1)).number[-1]) == (10, "1")


def test_a_credit_limit_needs_an_owners_word(owner, maggi):
    ramesh = open_khata(owner, name="Ramesh", details=PartyDetails(credit_limit_paise=20_00))
    with pytest.raises(NeedsApproval, match="past the limit"):
        sell(owner, (maggi, 2), pay=["khata"], party=ramesh)
    assert balance(ramesh) == 0


def test_a_delivery_may_name_one_product_twice_at_two_mrps_and_be_undone(owner, maggi):
    lots = [Arrival(maggi, 5000, mrp_paise=15_00), Arrival(maggi, 7000, mrp_paise=16_00)]
    delivery = receive_stock(owner, lots)
    shelf = maggi.batches.order_by("pk").values_list("quantity_milli", "price_paise")
    assert list(shelf.all()) == [(10_000, 14_00), (5000, 15_00), (7000, 16_00)]
    assert (maggi.stock_milli, maggi.price_paise) == (22_000, 16_00)
    approving(owner, undo, delivery)
    assert (stock_of(maggi), maggi.price_paise, audit(owner.shop)) == (10, 14_00, [])


def test_a_refusal_caught_inside_open_books_undoes_only_its_own_part(owner, maggi):
    bill = open_bill(owner, (maggi, 1), pay=["khata"])
    with open_books(owner):
        open_khata(owner, name="Ramesh")
        with pytest.raises(CustomerUnknown), all_or_nothing(owner):
            finish_bill(owner, bill)
    assert (owner.shop.parties.count(), owner.shop.vouchers.filter(kind="sale").count()) == (1, 0)
