from datetime import datetime

from billing.services.purchases import Terms, send_back, take_delivery
from billing.services.undo import undo
from khata.services.cashbook import enter_cash
from khata.services.entries import give_credit, pay_out, take_payment
from khata.services.parties import merge_parties, open_khata
from store.services.prices import Prices, set_prices
from store.services.stock import Arrival
from tests.counter import approving, milli, sell, stocked
from tests.pack.reading import NOVEMBER, Opened

BOUGHT = ("Rate", "Value before tax", "GST", "Total")


def buy(actor, product, count, rupees, **terms):
    return approving(actor, take_delivery, [Arrival(product, milli(count), rupees * 100)], Terms(**terms))


def test_the_cash_book_opens_with_earlier_cash_and_keeps_a_running_balance(november, december, january):
    soap = stocked(november, "Bath soap", 105)
    enter_cash(november, "added", 500_00)
    sell(december, (soap, 1), pay=[("cash", 200)])
    sell(december, (soap, 1), pay=["upi"])
    enter_cash(december, "expense", 40_00, what="Tea")
    sell(january, (soap, 1))
    assert Opened(january).rows("Cash book", "Number", "Account", "Received", "Paid", "Balance") == [
        (None, None, None, None, 500),
        ("INV/2627/000001", "Sales", 105, None, 605),
        (None, "Expenses", None, 40, 565),
        (None, None, None, None, 565),
    ]


def test_cash_below_zero_and_credit_with_no_bill_are_pointed_out(december):
    approving(december, enter_cash, "expense", 40_00)
    give_credit(december, open_khata(december, name="Ramesh"), 250_00)
    words = Opened(december).words()
    assert "ends 5 Dec below zero" in words
    assert "₹250 was put on khata with no bill" in words


def test_dues_are_those_of_the_last_day_with_merged_khatas_as_one(november, december, january):
    ramesh, twin, sita, paid_up = (open_khata(november, name=name) for name in ("Ramesh", "Rameshji K", "Sita", "Anil"))
    agency = open_khata(november, name="Agency", kind="supplier")
    give_credit(november, ramesh, 300_00)
    slip = give_credit(december, twin, 200_00)
    give_credit(november, paid_up, 70_00)
    take_payment(december, paid_up, 70_00)
    approving(december, take_payment, sita, 50_00)
    buy(december, stocked(december, "Bath soap", 105, stock=0), 10, 840, supplier=agency)
    approving(january, merge_parties, duplicate=twin, into=ramesh)
    approving(january, undo, slip)
    take_payment(january, ramesh, 300_00)
    pay_out(january, agency, 840_00)
    files = Opened(january)
    assert files.rows("Debtors", "Customer", "Owes the shop", "Advance held") == [
        ("Ramesh", 500, None),
        ("Sita", None, 50),
    ]
    assert files.rows("Creditors", "Supplier", "The shop owes") == [("Agency", 840)]


def test_closing_stock_is_that_of_the_last_day_and_an_unknown_cost_is_not_zero(november, december, january):
    soap, tea = stocked(november, "Bath soap", 105, stock=10, cost=80), stocked(november, "Tea", 50, stock=4)
    stocked(november, "Candles", 20, stock=5)
    assert Opened(november, NOVEMBER).rows("Closing stock", "Known cost") == [(800,), ("unknown",), ("unknown",)]
    sell(december, (soap, 3))
    buy(december, tea, 6, 240)
    sell(january, (soap, 7))
    set_prices(january, tea, Prices(cost_paise=45_00))
    files = Opened(january)
    assert files.rows("Closing stock", "Product", "Quantity", "Known cost", "Quantity of unknown cost") == [
        ("Bath soap", 7, 560, None),
        ("Candles", 5, "unknown", 5),
        ("Tea", 10, 240, 4),
    ]
    assert "2 products have stock of unknown cost" in files.words()


def test_purchases_are_split_by_rate_where_that_is_known(november, december):
    soap, tea, box = (stocked(november, name, 200, gst=gst) for name, gst in (("Soap", 5), ("Tea", 5), ("Box", None)))
    agency, twin = (open_khata(november, name=name, kind="supplier") for name in ("Agency", "Old name"))
    arrivals = [Arrival(soap, milli(1), 105_00), Arrival(tea, milli(1), 105_00), Arrival(box, milli(1), 90_00)]
    take_delivery(december, arrivals, Terms(supplier=twin, number="a-1"))
    approving(december, merge_parties, duplicate=twin, into=agency)
    send_back(december, agency, [(soap, milli(1))], credit_paise=105_00)
    assert Opened(december).rows("Purchase register", "Supplier", "Invoice number", *BOUGHT) == [
        ("Agency", "A-1", 5, 200, 10, 210),
        ("Agency", "A-1", "unknown", "unknown", "unknown", 90),
        ("Agency", None, 5, -100, -5, -105),
    ]


def test_an_undone_purchase_leaves_the_register_on_the_day_it_was_undone(november, december):
    soap = stocked(november, "Bath soap", 200, stock=0)
    agency = open_khata(november, name="Agency", kind="supplier")
    approving(november, undo, buy(november, soap, 1, 150, supplier=agency))
    approving(december, undo, buy(november, soap, 2, 210, supplier=agency))
    before, after = Opened(december, NOVEMBER), Opened(december)
    assert before.rows("Purchase register", "Total", "Remark") == [
        (None, "Undone on 10 Nov 2026"),
        (210, "Undone on 5 Dec 2026"),
    ]
    assert before.line("Summary", "Purchases, less") == before.line("Summary", "Creditors") == [210]
    assert after.rows("Purchase register", "Entered on", *BOUGHT) == [(datetime(2026, 12, 5), 5, -200, -10, -210)]  # noqa: DTZ001


def test_deliveries_with_no_supplier_or_payment_are_counted(november, december):
    soap = stocked(november, "Bath soap", 200)
    buy(december, soap, 1, 100)
    buy(december, soap, 2, 200)
    buy(december, soap, 3, 300, mode="upi")
    approving(december, undo, buy(december, soap, 4, 400))
    files = Opened(december)
    assert files.rows("Purchase register", "Total") == [(300,)]
    assert "2 deliveries were entered with no supplier or payment" in files.words()
