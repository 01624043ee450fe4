"""Selling from the chat."""

import pytest

from billing.audit import audit
from billing.models import Bill, BillLine, Invoice
from khata.models import Party
from khata.selectors import account_balance, balance
from store.models import Product
from tests.chat.conftest import tick
from tests.counter import stock_of, stocked
from tests.fakes.model import call, last


def item(name, qty="", **more):
    return {"item": name, "qty": qty, **more}


def test_a_whole_sale_takes_one_call_and_can_be_undone(phone, model, shelf):
    items = [item("chini", "1.5 kg"), {"item": "jeera", "amount": 20}, item("parle 10 wala", "3")]
    card = phone.say("becha", last("bill", items=items, pay=[{"mode": "cash"}], then="finish"))
    assert "Total ₹116 · Cash" in card
    assert (len(model.requests), phone.buttons, stock_of(shelf["sugar"])) == (1, ["PDF", "Undo"], 98.5)
    assert "Undone" in phone.tap("Undo")
    assert (len(model.requests), stock_of(shelf["sugar"])) == (1, 100)


@pytest.mark.parametrize(
    ("order", "line"),
    [
        ("dedh kilo chini", "Sugar 1.5 kg · ₹66"),
        ("paav sugar", "Sugar 250 g · ₹11"),
        ("½ kg sugar", "Sugar 500 g · ₹22"),
        ("sugar 250g", "Sugar 250 g · ₹11"),
        ("1 darjan maggi", "Maggi 70g × 12 · ₹168"),
        ("२ मैगी", "Maggi 70g × 2 · ₹28"),
        ("20 ka jeera", "Cumin Seeds 53 g · ₹20"),
        ("10 ka parle g", "Parle-G 90g × 1 · ₹10"),
        ("2 maggi @ 13", "Maggi 70g × 2 @ ₹13 · ₹26"),
    ],
)
def test_quantities_are_taken_as_spoken(keypad, order, line):
    assert line in keypad.say(f"/bill {order}")


def test_drop_the_butter_means_the_one_on_the_bill(phone):
    phone.say("bill", last("bill", items=[item("amul butter 100g", "1"), item("maggi", "4")]))
    card = phone.say("fix", last("bill", items=[item("butter", op="drop"), item("maggi", "6", op="set")]))
    assert "Butter" not in card
    assert "Maggi 70g × 6" in card


def test_a_new_bill_neither_takes_in_nor_loses_an_open_one(phone):
    phone.say("first", last("bill", items=[item("maggi", "1")], customer="Blue shirt"))
    second = phone.say("make a bill", last("bill", items=[item("sugar", "1")]))
    assert "Maggi" not in second
    assert "Still open:\nBill · Blue shirt" in phone.say("done", last("bill", then="finish"))
    assert "Already finished" in phone.say("done", last("bill", then="finish"))
    phone.say("finish his", last("bill", bill="blue shirt", then="finish"))
    assert [invoice.total_paise for invoice in Invoice.objects.order_by("pk")] == [44_00, 14_00]


def test_a_double_tap_sells_once_and_a_stale_total_not_at_all(keypad):
    keypad.say("/bill 2 maggi")
    stale = keypad.replies[0].buttons["UPI"]
    keypad.say("/bill 1kg sugar")
    assert "has changed" in keypad.tap("", stale)
    assert "Total ₹72 · UPI" in keypad.tap("UPI")
    assert "Already finished" in keypad.tap("Cash")
    assert "already finished" in keypad.tap("Cancel")
    assert Invoice.objects.count() == 1


def test_atta_gets_a_question_until_a_default_is_set_and_the_default_outlives_new(phone, model):
    add_atta = last("bill", items=[item("atta", "1")])
    assert "Which “atta”?" in phone.say("add atta", add_atta)
    assert len(model.requests) == 1
    phone.say("default atta", last("remember", what="default", value="atta", product="Aashirvaad 5kg"))
    phone.say("always upi", last("remember", what="payment", value="UPI"))
    phone.say("/new")
    card = phone.say("आटा", last("bill", items=[item("आटा", "1")]))
    assert "Aashirvaad Atta 5kg × 1" in card
    assert "· UPI" in card
    assert "default atta" not in str(model.requests[-1]["messages"])
    phone.say("forget it", last("remember", what="default", value="atta", forget=True))
    assert "Which" in phone.say("add atta", add_atta)


def test_a_choice_can_become_the_default_with_one_tap(keypad):
    keypad.say("/bill atta")
    keypad.tap("Pillsbury")
    assert "Which" in keypad.say("/bill atta")
    keypad.tap("Always")
    assert "Pillsbury Atta 1kg × 2" in keypad.say("/bill atta")
    assert "atta = Pillsbury Atta 1kg" in keypad.say("/shop")


def test_a_sale_waits_for_every_answer_and_then_finishes(phone, owner, shelf):
    items = [item("sugar", "1"), item("atta", "1"), item("maggi", "25"), item("parle g 5 wala", "200")]
    card = phone.say("sold", last("bill", items=items, total=1150, then="finish"))
    assert "25 asked, 20 in stock" in card
    assert "200 asked, 100 in stock" in card
    phone.tap("I have it: Maggi")
    phone.tap("Only 100")
    assert (Invoice.objects.count(), stock_of(shelf["maggi"])) == (0, 20)
    assert "Total ₹1,150" in phone.tap("Aashirvaad Atta 5kg · ")
    assert "already settled" in phone.tap("Pillsbury")
    assert (Invoice.objects.count(), stock_of(shelf["maggi"]), audit(owner.shop)) == (1, 0, [])
    assert "Was that from this delivery?" in phone.say("/receive 50 maggi")
    assert "now 45" in phone.tap("Yes")


def test_a_model_cannot_finish_round_a_line_that_was_left_out(phone):
    items = [item("sugar", "1"), item("maggi", "1.5")]
    card = phone.say("sold", call("bill", items=items, then="finish"), last("bill", then="finish"))
    assert "whole packets" in card
    assert not Invoice.objects.exists()


def test_an_unknown_or_incomplete_item_is_completed_without_losing_the_bill(keypad, owner):
    stocked(owner, "Fountain Pen", None, gst=None)
    assert "no price yet" in keypad.say("/bill 1 maggi, 2 fountain pen")
    assert "no GST rate" in keypad.say("/bill 2 fountain pen @ 30")
    keypad.tap("GST 18%")
    assert "Add it as a new product?" in keypad.say("/bill 1 Dove Soap 75g @ 50")
    assert keypad.buttons[0].startswith("Add it: GST 5% (")
    keypad.tap("GST 5%")
    assert "Total ₹124" in keypad.tap("Cash")
    assert [p.price_paise for p in Product.objects.filter(name__in=["Fountain Pen", "Dove Soap 75g"])] == [30_00, 50_00]
    assert audit(owner.shop) == []


def test_a_split_payment_opens_a_khata_once_the_owner_agrees(phone, owner):
    pay = [{"mode": "cash", "amount": 100}, {"mode": "upi", "amount": 85, "ref": "77"}, {"mode": "khata"}]
    sale = last("bill", items=[item("aashirvaad atta", "5 kg")], customer="Meena", pay=pay, then="finish")
    assert "Open a new one?" in phone.say("sold", sale)
    assert "Meena owes ₹100 now" in phone.say("haan", last("answer", option=1))
    assert (balance(Party.objects.get(name="Meena")), account_balance(owner.shop, "upi")) == (100_00, 85_00)


def test_an_owner_can_have_a_named_payment_finish_the_bill(phone):
    phone.say("always finish", last("remember", what="payment_finishes_bill", value="yes"))
    assert "open" in phone.say("2 maggi", last("bill", items=[item("maggi", "2")]))
    assert "Sold" in phone.say("upi", last("bill", bill="1", pay=[{"mode": "upi"}]))


def test_an_exchange_is_a_credit_note_and_a_bill_in_one_call(phone, model, owner, shelf):
    phone.say("/bill 3 maggi")
    phone.tap("Cash")
    calls = [call("take_back", items=[item("maggi", "2")]), last("bill", items=[item("sugar", "1")], then="finish")]
    assert "Refund ₹28 · Cash" in phone.say("exchange", calls)
    assert (len(model.requests), stock_of(shelf["maggi"]), account_balance(owner.shop, "cash")) == (1, 19, 58_00)


def test_a_return_never_lands_on_a_khata_unasked(keypad):
    keypad.say("/bill 3 maggi")
    keypad.say("/done khata Ramesh")
    assert "Who is returning it?" in keypad.say("/return 1 maggi")
    assert "Ramesh owed ₹42 and now owes ₹28" in keypad.tap("Ramesh")


def test_a_forgotten_bill_is_asked_about_once(keypad, owner, time_machine):
    keypad.say("/bill 2 maggi")
    time_machine.move_to(owner.now.timestamp() + 3600)
    assert "Finish or cancel it?" in keypad.after(tick)
    assert keypad.after(tick) == ""
    keypad.tap("Cancel")
    assert Bill.objects.get().status == "cancelled"


def test_that_bill_as_a_pdf_is_never_an_earlier_one(keypad):
    keypad.say("/bill 2 maggi")
    keypad.tap("Cash")
    keypad.say("/bill 1 maggi")
    assert "still open" in keypad.say("/pdf")
    keypad.say("/pdf 1")
    assert (keypad.replies[0].file_name, keypad.replies[0].file[:4]) == (
        Invoice.objects.get().number.replace("/", "-") + ".pdf",
        b"%PDF",
    )


def test_a_refused_line_leaves_no_trace_among_the_good_ones(phone, owner):
    pen = stocked(owner, "Pen", None, stock=1)
    phone.say("/bill 12 maggi")
    items = [item("pen", "5", rate=10), item("maggi", "12"), item("maggi", "99", op="set"), item("maggi", "3")]
    card = phone.say("an order", last("bill", items=items))
    assert "Maggi 70g × 15 · ₹210" in card
    assert "12 asked, 8 in stock" in card
    pen.refresh_from_db()
    assert (pen.price_paise, list(BillLine.objects.values_list("quantity_milli", flat=True))) == (None, [15_000])
