"""The tax on a bill, including faults that other point-of-sale programs have shipped."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from billing.services.bills import set_discount
from billing.services.lines import Wanted
from billing.services.sales import finish_bill
from khata.services.entries import give_credit, take_payment
from khata.services.parties import open_khata
from store import gst
from store.checks import check_gstin
from store.errors import Refused
from store.money import spread
from store.services.prices import Prices, set_prices
from store.services.products import Details, describe_product, set_rate
from store.services.shops import set_details
from tests.counter import open_bill, parts, sell, stocked

BEFORE_REFORM = datetime(2025, 9, 1, 6, tzinfo=UTC)


@pytest.mark.parametrize(
    ("gross", "rate", "taxable", "half", "igst"),
    [
        (1000, 500, 952, 24, 48),
        (1400, 500, 1334, 33, 67),
        (6200, 500, 5904, 148, 295),
        (10000, 500, 9524, 238, 476),
        (10000, 1800, 8474, 763, 1525),
        (4000, 4000, 2858, 571, 1143),
    ],
)
def test_tax_comes_out_of_the_price(gross, rate, taxable, half, igst):
    assert gst.split(gross, rate) == gst.Split(taxable, half, half)
    assert gst.split(gross, rate, interstate=True) == gst.Split(gross - igst, igst=igst)


@given(st.integers(0, 10**9), st.sampled_from([0, 500, 1200, 1800, 2800, 4000]))
def test_the_halves_are_equal_and_within_half_a_paisa(gross, rate):
    split = gst.split(gross, rate)
    assert (split.gross, split.cgst) == (gross, split.sgst)
    assert abs(2 * split.cgst * (10000 + rate) - gross * rate) <= 10000 + rate


@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=20), st.data())
def test_a_discount_is_shared_out_exactly_and_never_exceeds_a_line(amounts, data):
    discount = data.draw(st.integers(0, sum(amounts)))
    shares = spread(discount, amounts)
    assert sum(shares) == discount
    assert all(0 <= share <= amount for share, amount in zip(shares, amounts, strict=True))


def test_an_inclusive_price_does_not_come_back_a_paisa_high(owner):
    then = replace(owner, at=BEFORE_REFORM)
    invoice = sell(then, (stocked(then, "Cooler", 24900, gst=28), 1))
    assert (parts(invoice), invoice.total_paise) == ((19453.12, 2723.44, 2723.44, 0), 24900_00)


@pytest.mark.parametrize(
    ("goods", "expected", "total"),
    [
        ([(379, 18), (379, 18)], (642.36, 57.82, 57.82, 0), 758),
        ([(90, 5), (55, 5)], (138.10, 3.45, 3.45, 0), 145),
        ([(1, 5)] * 100, (96, 2, 2, 0), 100),
    ],
)
def test_the_header_is_the_sum_of_its_lines(owner, goods, expected, total):
    lines = [(stocked(owner, f"Item {at}", price, gst=rate), 1) for at, (price, rate) in enumerate(goods)]
    invoice = sell(owner, *lines)
    assert (parts(invoice), invoice.total_paise, invoice.round_off_paise) == (expected, total * 100, 0)


def test_each_rate_keeps_its_own_line_even_under_one_hsn(owner):
    soap, bar = stocked(owner, "Bath Soap", 14), stocked(owner, "Laundry Bar", 118, gst=18)
    for product in (soap, bar):
        describe_product(owner, product, Details(hsn="3401"))
    lines = sell(owner, (soap, 1), (bar, 1)).lines.all()
    assert [(line.hsn, parts(line)) for line in lines] == [("3401", (13.34, 0.33, 0.33, 0)), ("3401", (100, 9, 9, 0))]


def test_a_full_discount_leaves_nothing_and_still_finishes(owner):
    bill = open_bill(owner, (stocked(owner, "Gift Box", 1300), 1))
    set_discount(owner, bill, bp=10000)
    invoice = finish_bill(owner, bill)
    assert (parts(invoice), invoice.total_paise, invoice.voucher.transfers.count()) == ((0, 0, 0, 0), 0, 0)


def test_a_discounted_bill_is_rounded_once(owner):
    invoice = sell(owner, (stocked(owner, "Ghee", 200), 1), off="10.40")
    assert (invoice.round_off_paise, invoice.total_paise) == (40, 190_00)


def test_rounding_never_takes_packed_goods_above_their_mrp(owner):
    assert sell(owner, (stocked(owner, "Packed", "10.50", mrp="10.50"), 1)).total_paise == 10_00
    assert sell(owner, (stocked(owner, "Loose", 21, unit="kg"), "0.5")).total_paise == 11_00


def test_503_ka_500_is_spread_over_the_rates(owner):
    bill = open_bill(owner, (stocked(owner, "Rice", 300, gst=0), 1), (stocked(owner, "Surf", 203, gst=18), 1))
    set_discount(owner, bill, total_paise=500_00)
    invoice = finish_bill(owner, bill)
    assert [line.amount_paise for line in invoice.lines.all()] == [298_21, 201_79]
    assert [line.exempt for line in invoice.lines.all()] == [True, False]
    assert invoice.total_paise == 500_00


def test_the_series_restarts_at_indian_midnight_on_1_april(owner):
    maggi = stocked(owner, "Maggi", 14)
    times = [datetime(2027, 3, 31, 18, minute, tzinfo=UTC) for minute in (28, 29, 30)]
    numbers = [sell(replace(owner, at=at), (maggi, 1)).number for at in times]
    assert numbers == ["INV/2627/000001", "INV/2627/000002", "INV/2728/000001"]
    assert all(re.fullmatch(r"[A-Z1-9][A-Z0-9/-]{0,15}", number) for number in numbers)


def test_the_title_follows_the_scheme_and_the_basket(owner, outsider):
    taxed, exempt = (stocked(owner, "Maggi", 14), 1), (stocked(owner, "Salt", 28, gst=0), 1)
    assert [sell(owner, *basket).title for basket in ([taxed], [exempt], [taxed, exempt])] == [
        "tax_invoice",
        "bill_of_supply",
        "mixed",
    ]
    assert sell(owner, taxed, exempt, name="Hotel", gstin="27AAQCA8719H1Z6").title == "tax_invoice"
    set_details(owner, scheme="composition")
    composition = sell(owner, taxed)
    assert (composition.title, parts(composition)) == ("bill_of_supply", (14, 0, 0, 0))
    assert composition.lines.get().exempt is False
    plain = sell(outsider, (stocked(outsider, "Maggi", 14, gst=None), 1))
    assert (plain.title, plain.seller_gstin, parts(plain)) == ("bill", "", (14, 0, 0, 0))


def test_the_place_of_supply_decides_the_heads(owner):
    line = (stocked(owner, "Surf", 100, gst=18), 1)
    assert parts(sell(owner, line, name="Firm", gstin="29ABCDE1234F1ZW")) == (84.75, 0, 0, 15.25)
    assert parts(sell(owner, line, name="Firm", gstin="29ABCDE1234F1ZW", state="Maharashtra")) == (84.74, 7.63, 7.63, 0)
    assert sell(owner, line, name="Visitor", state="goa").place_of_supply == "30"
    assert [gst.state_tax_name(state) for state in ("04", "07")] == ["UTGST", "SGST"]
    set_details(owner, scheme="composition")
    with pytest.raises(Refused, match="another state"):
        sell(owner, line, state="Goa")


@pytest.mark.parametrize("number", ["29ABCDE1234F1Z5", "22AAAAA0000A1Z5", "25ABCDE1234F1Z0", "27ABC", ""])
def test_a_wrong_gstin_is_refused(number):
    with pytest.raises(Refused):
        check_gstin(number)


@pytest.mark.parametrize("number", ["24AAQCA8719H1ZC", "33ABCDE1234F1Z7", "04ABCDE1234F1Z8"])
def test_a_right_gstin_is_tidied(number):
    assert check_gstin(f" {number.lower()} ") == number


def test_tobacco_is_taxed_on_its_printed_price(owner):
    smokes = stocked(owner, "Gold Flake Cigarettes 10s", 200, mrp=200, gst=40)
    assert parts(sell(owner, (smokes, 1))) == (142.86, 28.57, 28.57, 0)
    assert parts(sell(owner, Wanted(smokes, 1000, rate_paise=190_00))) == (132.86, 28.57, 28.57, 0)


def test_a_large_sale_needs_the_buyers_details(owner):
    line = (stocked(owner, "Ghee Tin", 52500), 1)
    with pytest.raises(Refused, match="name and address"):
        sell(owner, line, name="Caterer")
    assert sell(owner, line, name="Caterer", address="2 Mill Road").taxable_paise == 50_000_00


def test_two_lakh_in_cash_is_barred_for_a_sale_and_for_a_persons_day(owner):
    rice, party = stocked(owner, "Rice Sack", 100000, gst=0), open_khata(owner, name="Caterer")
    with pytest.raises(Refused, match="bars"):
        sell(owner, (rice, 2), pay=["cash"])
    sell(owner, (rice, 2), pay=[("cash", 199999), "upi"], party=party)
    give_credit(owner, party, 500)
    with pytest.raises(Refused, match="bars"):
        take_payment(owner, party, 100, mode="cash")
    take_payment(owner, party, 100, mode="upi")


def test_a_rate_starts_on_its_day_and_an_invoice_never_changes(owner):
    maggi, tomorrow = stocked(owner, "Maggi", 118), replace(owner, at=owner.now + timedelta(days=1))
    set_rate(owner, maggi, 1800, starts_on=tomorrow.today)
    invoice = sell(owner, (maggi, 1))
    assert sell(tomorrow, (maggi, 1)).lines.get().rate_bp == 1800
    set_prices(owner, maggi, Prices(200_00))
    describe_product(owner, maggi, Details(name="Noodles"))
    set_details(owner, name="Renamed")
    invoice.refresh_from_db()
    line = invoice.lines.get()
    assert (invoice.seller_name, line.name, line.rate_bp, line.price_paise) == ("Test Stores", "Maggi", 500, 118_00)
    for change in (invoice.save, invoice.delete, line.save, invoice.voucher.delete):
        with pytest.raises(Refused):
            change()
