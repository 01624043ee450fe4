from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from billing.audit import MAX_PROBLEMS, audit
from billing.errors import InsufficientStock
from billing.models import Bill, DayClose, DayTally, Invoice, InvoiceLine, ProductTally
from billing.payments import Tender
from billing.services.bills import set_buyer, set_discount, set_payment, start_bill
from billing.services.closing import close_day
from billing.services.lines import Wanted, add_line
from billing.services.returns import Back, take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.models import Account, Transfer
from khata.services.cashbook import enter_cash, open_drawer
from khata.services.entries import give_credit, take_payment
from khata.services.parties import open_khata
from store.models import Batch, Movement, NumberSeries, Product, Shop, Voucher
from store.services.prices import Prices
from store.services.products import add_product
from store.services.stock import Arrival, receive_stock
from store.snapshot import snapshot


def stocked(actor, name, prices, *, unit="piece", rate=500, count=20):
    product = add_product(actor, name=name, unit=unit, prices=prices, rate_bp=rate)
    receive_stock(actor, [Arrival(product, count * 1000)])
    return product


def sell(actor, *wanted, pay=(), off=0, keep_change=False, **buyer):
    bill = start_bill(actor)
    for each in wanted:
        add_line(actor, bill, each)
    set_buyer(actor, bill, **buyer)
    set_discount(actor, bill, paise=off)
    set_payment(actor, bill, pay, keep_change=keep_change)
    return finish_bill(actor, bill)


def take_off(actor, voucher):
    return undo(replace(actor, granted=frozenset({f"undo:{voucher.pk}"})), voucher)


@pytest.fixture
def books(owner):
    """A day with one of each kind of entry."""
    maggi = stocked(owner, "Maggi", Prices(14_00, 14_00, 10_00))
    jeera = stocked(owner, "Jeera", Prices(437_00, None, 300_00), unit="kg")
    ramesh = open_khata(owner, name="Ramesh")
    open_drawer(owner, 500_00)
    first = sell(owner, Wanted(maggi, 6000), Wanted(jeera, amount_paise=20_00), off=3_40)
    take_back(owner, first, [Back(maggi, 2000)])
    take_off(owner, sell(owner, Wanted(maggi, 1000)).voucher)
    sell(owner, Wanted(maggi, 3000), pay=[Tender("khata")], party=ramesh)
    give_credit(owner, ramesh, 500_00)
    take_payment(owner, ramesh, 300_00, mode="upi")
    enter_cash(owner, "expense", 30_00)
    close_day(owner, counted_paise=540_00)
    return owner.shop


def shift(rows, **by):
    assert rows.update(**{field: F(field) + step for field, step in by.items()})


def first_sale():
    return Invoice.objects.filter(number__endswith="000001", sign=1)


def sold_maggi():
    return InvoiceLine.objects.filter(invoice__in=first_sale(), name="Maggi")


def money_of(kind):
    return Transfer.objects.filter(voucher__kind=kind)


def goods_of(kind):
    return Movement.objects.filter(voucher__kind=kind)


def returned():
    return InvoiceLine.objects.filter(sign=-1)


TAMPERINGS = {
    "but its batches hold": lambda: shift(Product.objects.all(), stock_milli=1000),
    "but its movements come to": lambda: shift(Batch.objects.all(), quantity_milli=1000),
    "but that of its movements is": lambda: shift(Batch.objects.all(), cost_paise=1),
    "but the stock moved by": lambda: shift(goods_of("sale"), quantity_milli=-1000),
    "moves part of a packet": lambda: shift(goods_of("delivery"), quantity_milli=500),
    "moves another product's batch": lambda: goods_of("sale").update(batch=Batch.objects.first()),
    "cannot move Maggi that way": lambda: goods_of("delivery").update(reason="sold"),
    "but its payments come to": lambda: shift(money_of("sale"), amount_paise=100),
    "which is not what it says": lambda: money_of("credit").update(amount_paise=50_00),
    "cannot move money from": lambda: money_of("payment").update(target=Account.objects.get(kind="expenses")),
    "should move one sum": lambda: money_of("credit").delete(),
    "other than the person it names": lambda: money_of("credit").update(party=None),
    "but its lines come to": lambda: shift(first_sale(), taxable_paise=-2, cgst_paise=1, sgst_paise=1),
    "its round-off is": lambda: shift(first_sale(), round_off_paise=100, total_paise=100),
    "but at 5% it is": lambda: shift(sold_maggi(), taxable_paise=-2, cgst_paise=1, sgst_paise=1),
    "but at 18% it is": lambda: sold_maggi().update(rate_bp=1800),
    "does not suit the shop's scheme": lambda: first_sale().update(scheme="composition"),
    "6 of Maggi at ₹13, less": lambda: sold_maggi().update(price_paise=13_00),
    "sold above its MRP": lambda: sold_maggi().update(mrp_paise=13_00),
    "not that of the stock that left": lambda: shift(sold_maggi(), cost_paise=1),
    "date or direction": lambda: sold_maggi().update(sign=-1),
    "not the day it was entered": lambda: shift(Voucher.objects.all(), created_at=timedelta(2)),
    "its invoice is missing": lambda: Invoice.objects.filter(party__isnull=False).delete(),
    "not marked as finished": lambda: Bill.objects.update(status="cancelled"),
    "is not lawful": lambda: first_sale().update(number="INV 1"),
    "is out of turn": lambda: first_sale().update(number=first_sale().get().number[:-1] + "9"),
    "series has counted to": lambda: shift(NumberSeries.objects.all(), last=1),
    "has come back, but 6 was sold": lambda: returned().update(quantity_milli=7000),
    "but that much of it sold for": lambda: shift(returned(), taxable_paise=5, amount_paise=5),
    "not its share of the tax": lambda: shift(returned(), taxable_paise=-2, cgst_paise=1, sgst_paise=1),
    "more than was paid": lambda: shift(Invoice.objects.filter(sign=-1), round_off_paise=9900, total_paise=9900),
    "its money does not mirror": lambda: shift(money_of("reversal"), amount_paise=1),
    "its goods do not mirror": lambda: shift(goods_of("reversal"), cost_paise=1),
    "but the cash entries come to": lambda: shift(money_of("float"), amount_paise=100),
    "its count was out by": lambda: shift(DayClose.objects.all(), counted_paise=100),
    "its day closes lead to shift": lambda: shift(Shop.objects.all(), shift=1),
    "but its transfers come to": lambda: shift(Account.objects.filter(kind="party"), balance_paise=1),
    "which is not its own day": lambda: money_of("credit").update(day=timezone.localdate() - timedelta(1)),
    "are not what its invoices come to": lambda: shift(DayTally.objects.all(), cash_paise=-100, upi_paise=100),
    "The sales kept for": lambda: DayTally.objects.all().delete(),
    "Maggi: the sales kept for": lambda: shift(ProductTally.objects.all(), margin_paise=1),
    "Jeera: the sales kept for": lambda: ProductTally.objects.all().delete(),
    "the sales kept for January 2020": lambda: ProductTally.objects.update(month="2020-01-01"),
}


def test_sound_books_have_no_problems(books, outsider):
    assert audit(books) == audit(outsider.shop) == []


@pytest.mark.parametrize("problem", TAMPERINGS)
def test_tampering_is_reported_and_not_repaired(books, problem):
    TAMPERINGS[problem]()
    problems = audit(books)
    assert any(problem in each for each in problems), problems
    assert audit(books) == problems


def test_a_row_that_joins_two_shops_is_reported_in_both(books, outsider):
    money_of("credit").update(target=open_khata(outsider, name="Suresh").account)
    for shop in (books, outsider.shop):
        assert any("joins two shops through its target" in problem for problem in audit(shop))


def test_awkward_but_honest_sales_and_returns_pass(owner):
    smokes = stocked(owner, "Gold Flake", Prices(200_00, 200_00, 150_00), rate=4000)
    khaini = stocked(owner, "Raja Khaini", Prices(20_00), rate=4000)
    soap = stocked(owner, "Lux", Prices(18_50, 18_50, 9_99))
    ramesh = open_khata(owner, name="Ramesh")
    long_ago = replace(owner, at=timezone.now() - timedelta(700))
    old = sell(long_ago, Wanted(soap, 1000))
    take_back(owner, old, None)
    wanted = Wanted(smokes, 3000, rate_paise=190_00), Wanted(khaini, 3000, rate_paise=18_00)
    sale = sell(owner, *wanted, Wanted(soap, 3000, amount_paise=50_00), off=7_77, state="Goa")
    take_off(owner, take_back(owner, sale, [Back(soap, 2000, damaged=True)]).voucher)
    for _visit in range(3):
        take_back(owner, sale, [Back(smokes, 1000), Back(khaini, 1000), Back(soap, 1000)])
    sell(owner, Wanted(soap, 1000), pay=[Tender("cash", 100_00)], keep_change=True, party=ramesh)
    take_off(owner, close_day(owner, counted_paise=5_00).voucher)
    close_day(owner)
    assert audit(owner.shop) == []


def test_found_goods_may_outlast_an_undo_only_after_a_delivery(owner):
    maggi = stocked(owner, "Maggi", Prices(14_00, 14_00, 10_00), count=1)
    with pytest.raises(InsufficientStock) as short:
        sell(owner, Wanted(maggi, 3000))
    sale = sell(replace(owner, granted=frozenset({short.value.concern})), Wanted(maggi, 3000))
    delivery = receive_stock(owner, [Arrival(maggi, 10_000, includes_found=True)])
    take_off(owner, sale.voucher)
    assert audit(owner.shop) == []
    delivery.movements.filter(reason="received").update(reason="opening")
    assert any("its goods do not mirror" in problem for problem in audit(owner.shop))


def test_an_undo_may_take_the_odd_paisa_that_empties_a_batch(owner):
    soap = add_product(owner, name="Lux", prices=Prices(40_00), rate_bp=500)
    receive_stock(owner, [Arrival(soap, 3000, cost_paise=100_01)])
    note = take_back(owner, sell(owner, Wanted(soap, 1000)), [Back(soap, 1000)])
    for _visit in range(2):
        sell(owner, Wanted(soap, 1000))
    assert note.voucher.movements.get().cost_paise == 33_34
    assert take_off(owner, note.voucher).movements.get().cost_paise == -33_33
    assert audit(owner.shop) == []


def test_a_flood_of_problems_is_cut_short(owner):
    names = map(str, range(MAX_PROBLEMS + 5))
    Product.objects.bulk_create(Product(shop=owner.shop, name=name, key=name, stock_milli=1000) for name in names)
    assert audit(owner.shop)[MAX_PROBLEMS:] == ["There are 5 more problems."]


def test_the_command_fails_only_for_the_shop_whose_books_disagree(books, outsider):
    shift(Product.objects.filter(name="Maggi"), stock_milli=1000)
    out = StringIO()
    call_command("audit", "--shop", "Other Stores", stdout=out)
    with pytest.raises(CommandError, match="do not agree"):
        call_command("audit", "--shop", "Test Stores", stdout=out)
    assert out.getvalue().splitlines() == [
        "The books of Other Stores agree.",
        "Maggi: the stock is 14, but its batches hold 13.",
    ]


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_sees_nor_holds_up_a_sale(owner):
    maggi = stocked(owner, "Maggi", Prices(14_00))

    def at_the_counter():
        try:
            return sell(owner, Wanted(maggi, 1000))
        finally:
            connection.close()

    with ThreadPoolExecutor() as counter, snapshot():
        assert Product.objects.get().stock_milli == 20_000
        assert counter.submit(at_the_counter).result(timeout=30).total_paise == 14_00
        assert (Product.objects.get().stock_milli, Invoice.objects.count()) == (20_000, 0)
        assert audit(owner.shop) == []
    assert Product.objects.get().stock_milli == 19_000


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_cannot_write_and_writing_resumes_after_it(owner):
    with pytest.raises(DatabaseError, match=r"read.?only"), snapshot():
        Shop.objects.update(name="Changed")
    assert Shop.objects.update(name="Changed") == 1
