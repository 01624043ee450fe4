"""Returns and undo."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from billing.audit import audit
from billing.selectors.invoices import payments_of
from billing.services.bills import set_discount
from billing.services.closing import close_day
from billing.services.lines import Wanted
from billing.services.returns import Back, take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.selectors import account_balance, balance
from khata.services.entries import give_credit
from khata.services.parties import open_khata
from store.errors import NeedsApproval, Refused
from store.gst import Split
from store.services.prices import Prices, set_prices
from store.services.products import set_rate
from store.services.shops import set_preferences
from store.services.stock import Arrival, receive_stock
from tests.counter import approving, open_bill, parts, sell, stock_of, stocked


def give_back(actor, invoice, product, count, **terms):
    return take_back(actor, invoice, [Back(product, count * 1000)], **terms)


def test_a_return_refunds_what_was_paid_after_discount(owner):
    tea = stocked(owner, "Tea", "112.50")
    note = give_back(owner, sell(owner, (tea, 1), off="4.45"), tea, 1)
    assert (note.split.gross, note.total_paise, note.number[:2]) == (108_05, 108_00, "CN")


def test_a_part_return_bears_its_share_of_the_discount(owner):
    goods = [stocked(owner, f"Item {price}", price) for price in (200, 250, 100)]
    invoice = sell(owner, *[(product, 1) for product in goods], off=70)
    assert [line.discount_paise for line in invoice.lines.all()] == [25_45, 31_82, 12_73]
    assert give_back(owner, invoice, goods[2], 1).split.gross == 87_27


def test_the_last_part_return_lands_on_the_original_and_no_more_is_taken(owner):
    tins = stocked(owner, "Tin", 800)
    invoice = sell(owner, (tins, 10), off=6000)
    assert [give_back(owner, invoice, tins, count).total_paise for count in (9, 1)] == [1800_00, 200_00]
    with pytest.raises(Refused, match="already come back"):
        give_back(owner, invoice, tins, 1)


def test_thirds_come_back_to_the_paisa(owner):
    soap = stocked(owner, "Soap", 40)
    invoice = sell(owner, Wanted(soap, 3000, amount_paise=100_00))
    assert [give_back(owner, invoice, soap, 1).split.gross for _ in range(3)] == [33_33, 33_34, 33_33]


def test_a_return_ignores_todays_price_rate_and_discount_limit(owner, staff):
    tea = stocked(owner, "Tea", 100)
    set_preferences(owner, staff_discount_bp=2500)
    invoice = sell(staff, (tea, 1), off=25)
    set_preferences(owner, staff_discount_bp=1000)
    set_prices(owner, tea, Prices(500_00))
    set_rate(owner, tea, 1800)
    assert parts(approving(staff, give_back, invoice, tea, 1)) == parts(invoice) == (71.42, 1.79, 1.79, 0)


def test_a_return_after_the_deadline_reduces_no_tax(owner):
    tea = stocked(owner, "Tea", 105)
    invoice = sell(replace(owner, at=datetime(2027, 3, 31, 6, tzinfo=UTC)), (tea, 2))
    days = [datetime(2027, 11, 30, 6, tzinfo=UTC), datetime(2027, 12, 1, 6, tzinfo=UTC)]
    notes = [give_back(replace(owner, at=day), invoice, tea, 1) for day in days]
    assert ([parts(note) for note in notes], audit(owner.shop)) == ([(100, 2.5, 2.5, 0), (105, 0, 0, 0)], [])


def test_a_refund_clears_the_khata_first_and_damaged_goods_stay_off_the_shelf(owner):
    oil, ramesh = stocked(owner, "Oil", 100, cost=80, stock=5), open_khata(owner, name="Ramesh")
    invoice = sell(owner, (oil, 3), pay=[("cash", 250), "khata"], party=ramesh)
    note = take_back(owner, invoice, [Back(oil, 1000), Back(oil, 1000, damaged=True)])
    assert [(paid.mode, paid.amount_paise) for paid in payments_of(note)] == [("khata", 50_00), ("cash", 150_00)]
    assert (balance(ramesh), stock_of(oil), audit(owner.shop)) == (0, 3, [])


LINES = st.lists(
    st.tuples(st.integers(1, 99_999), st.sampled_from([0, 5, 18, 40]), st.integers(1, 9000), st.integers(0, 5000)),
    min_size=1,
    max_size=4,
)


@settings(max_examples=40)
@given(lines=LINES, discount_bp=st.integers(0, 10000), state=st.sampled_from(["27", "29"]), data=st.data())
def test_any_bill_and_any_returns_reconcile_to_the_paisa(owner, lines, discount_bp, state, data):
    with transaction.atomic():
        wanted = [
            Wanted(stocked(owner, f"Grain {at}", price / 100, gst=rate, unit="kg"), grams, discount_bp=off)
            for at, (price, rate, grams, off) in enumerate(lines)
        ]
        bill = open_bill(owner, *wanted, state=state)
        set_discount(owner, bill, bp=discount_bp)
        invoice = finish_bill(owner, bill)
        assert invoice.total_paise % 100 == 0
        assert -49 <= invoice.round_off_paise <= 50
        left, notes = {each.product: each.quantity_milli for each in wanted}, []
        for _ in range(data.draw(st.integers(0, 5))):
            product = data.draw(st.sampled_from(list(left)))
            if grams := data.draw(st.integers(0, left[product])):
                left[product] -= grams
                notes.append(take_back(owner, invoice, [Back(product, grams)]))
        if any(left.values()):
            notes.append(take_back(owner, invoice, None))
        assert sum((note.split for note in notes), Split(0)) == invoice.split
        assert sum(note.total_paise for note in notes) == invoice.total_paise
        assert {stock_of(product) for product in left} == {100}
        assert (account_balance(owner.shop, "cash"), audit(owner.shop)) == (0, [])
        transaction.set_rollback(True)


@pytest.fixture
def chatting(owner):
    return replace(owner, via="telegram")


def test_a_voided_invoice_keeps_its_number_and_says_who_and_why(chatting):
    maggi = stocked(chatting, "Maggi", 14, cost=12)
    invoice = sell(chatting, (maggi, 4))
    reversal = undo(chatting, invoice.voucher, reason="wrong customer")
    assert (reversal.reverses, reversal.member, reversal.note) == (invoice.voucher, chatting.member, "wrong customer")
    assert (stock_of(maggi), account_balance(chatting.shop, "cash")) == (100, 0)
    assert sell(chatting, (maggi, 1)).number.endswith("2")
    for again in (invoice.voucher, reversal):
        with pytest.raises(Refused, match="undone"):
            approving(chatting, undo, again)
    assert audit(chatting.shop) == []


def test_after_the_close_an_undo_is_a_credit_note(owner):
    invoice = sell(owner, (stocked(owner, "Maggi", 14), 4), pay=["upi"])
    close_day(owner)
    note = approving(owner, undo, invoice.voucher).invoice
    assert (note.original, note.total_paise, account_balance(owner.shop, "upi")) == (invoice, 56_00, 0)


def test_undoing_a_delivery_restores_prices_unless_the_goods_have_gone(chatting):
    maggi = stocked(chatting, "Maggi", 14, mrp=14, cost=12, stock=0)
    undo(chatting, receive_stock(chatting, [Arrival(maggi, 50_000, 6000_00, mrp_paise=140_00)]))
    assert (stock_of(maggi), Prices.of(maggi)) == (0, Prices(14_00, 14_00, 12_00))
    delivery = receive_stock(chatting, [Arrival(maggi, 50_000)])
    sell(chatting, (maggi, 2))
    with pytest.raises(Refused, match="2 of that Maggi has already left"):
        approving(chatting, undo, delivery)


def test_who_may_undo_without_asking(chatting, staff):
    ramesh = open_khata(chatting, name="Ramesh")
    older, latest = give_credit(chatting, ramesh, 100), give_credit(chatting, ramesh, 200)
    own, stale = give_credit(staff, ramesh, 300), give_credit(staff, ramesh, 400)
    for actor, entry in (
        (chatting, older),
        (staff, latest),
        (replace(staff, at=staff.now + timedelta(hours=1)), stale),
    ):
        with pytest.raises(NeedsApproval) as asked:
            undo(actor, entry)
        assert bool(asked.value.for_owner) == (actor is not chatting)
    undo(chatting, latest)
    undo(staff, own)
    assert balance(ramesh) == 500
