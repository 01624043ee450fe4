"""Questions answered late, or by someone else, and messages that a question cuts in two."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from agentbot.models import Reply
from billing.audit import audit
from billing.models import DayClose, Invoice
from billing.services.undo import undo
from khata.models import Party
from khata.selectors import balance
from khata.services.parties import open_khata
from store.services.stock import Arrival, receive_stock
from tests.chat.conftest import tick
from tests.counter import approving, sell, stock_of, stocked
from tests.fakes.model import call, last


@pytest.fixture(autouse=True)
def books_agree(owner):
    yield
    assert audit(owner.shop) == []


@pytest.mark.parametrize(("answer", "owed"), [("Yes", 50_00), ("No", 500_00)])
def test_the_rest_of_a_message_waits_for_the_answer(phone, model, answer, owed):
    phone.say("/credit Ramesh 500")
    phone.say("/expense 10 tea")
    fix = [call("undo", entry="Ramesh 500"), last("khata", name="Ramesh", do="credit", amount=50)]
    assert "The rest of your message waits" in phone.say("it was 50", fix)
    assert ("was not done" in phone.tap(answer)) == (answer == "No")
    assert (balance(Party.objects.get()), len(model.requests)) == (owed, 1)


def test_every_entry_of_a_forward_is_previewed_even_after_another_question(phone):
    forwarded = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}}
    entries = [call("khata", name="Meena", do="credit", amount=5), last("khata", name="Ramesh", do="credit", amount=9)]
    assert "Open a new one?" in phone.say("two entries", entries, **forwarded)
    assert "It would do this" in phone.tap("Yes")
    assert "It would do this" in phone.tap("Yes")
    assert [balance(party) for party in Party.objects.order_by("name")] == [5_00, 0]


def test_a_refusal_is_not_hidden_by_another_calls_success(phone):
    sugar = last("product", name="sugar", price=46)
    assert "above its MRP" in phone.say("both", [call("product", name="maggi", price=16), sugar], sugar)


@pytest.mark.parametrize("since", [["/change sugar, gst 18"], ["/bill 1 maggi"], ["/bill 1 maggi", "/drop maggi"]])
def test_undo_asks_when_the_last_act_was_no_entry(keypad, since):
    for command in ("/bill 2 maggi", "/done", *since):
        keypad.say(command)
    assert "Or undo “Sale of ₹28”?" in keypad.say("/undo")


def test_staff_cannot_agree_to_their_own_late_undo(helper, owner, time_machine):
    helper.say("/bill 2 maggi")
    helper.say("/done")
    time_machine.move_to(owner.now + timedelta(minutes=10))
    helper.say("/bill 1 maggi")
    helper.say("/undo")
    assert "asked the owner" in helper.tap("Yes")
    assert not Invoice.objects.get().is_cancelled


def test_staff_cannot_reprice_loose_goods_through_a_delivery(helper):
    assert "asked the owner" in helper.say("/receive 1 kg jeera, mrp 100")


def test_an_owners_approval_does_not_switch_the_staffs_bill_or_cover_more_packs(phone, helper):
    helper.say("meena", last("bill", items=[{"item": "maggi", "rate": 5}], customer="Meena"))
    helper.say("gita", last("bill", items=[{"item": "aashirvaad"}], customer="Gita"))
    phone.tap("Yes")
    assert "Sold · INV" in helper.say("/done cash")
    assert Invoice.objects.get().buyer_name == "Gita"
    more = last("bill", bill="Meena", items=[{"item": "maggi", "qty": "20", "op": "set"}], then="finish")
    assert "asked the owner" in helper.say("20", more)


def test_a_sale_that_waits_on_a_question_outlives_the_next_customer(phone, owner, time_machine):
    phone.say("atta becha", last("bill", items=[{"item": "atta"}], then="finish"))
    assert "Which “atta”?" in phone.say("maggi becha", last("bill", items=[{"item": "maggi"}], then="finish"))
    time_machine.move_to(owner.now + timedelta(minutes=31))
    assert "Which “atta”?" in phone.after(tick)
    assert "Total ₹285" in phone.tap("Aashirvaad")
    assert Invoice.objects.count() == 2


def test_a_late_answer_does_not_finish_a_bill_that_has_changed(keypad):
    for command in ("/credit Ramesh 10", "/bill 2 maggi", "/done khata", "/bill 2 aashirvaad atta, cash"):
        keypad.say(command)
    assert "open" in keypad.tap("Ramesh")
    assert not Invoice.objects.exists()


def test_leaving_a_line_out_keeps_the_discount(phone):
    phone.say("sold", last("bill", items=[{"item": "aashirvaad"}, {"item": "maggi", "qty": "30"}], discount="10%"))
    assert "Total ₹257" in phone.tap("Leave it")


def test_a_count_approved_after_more_sales_is_taken_again(phone, helper, shelf):
    for command in ("/count 15 maggi", "/bill 5 maggi", "/done"):
        helper.say(command)
    assert "Count it again" in phone.tap("Yes")


def test_the_owner_hears_how_a_staff_close_came_out(phone, helper):
    phone.say("/open 2000")
    helper.say("/close 1950")
    assert "₹50 short" in phone.telegram.to(phone.user)[-1].text


def test_undoing_a_close_reopens_the_day(keypad):
    for command in ("/open 2000", "/bill 2 maggi", "/done", "/close 228", "/undo"):
        keypad.say(command)
    assert "Opening ₹2,000\nCash sales +₹28\nCounted ₹2,028: it matches" in keypad.say("/close 2028")
    keypad.say("/expense 5 tea")
    keypad.say(f"/undo {DayClose.objects.last().voucher.reference}")
    assert "that close stands" in keypad.tap("Yes")


def test_undoing_an_mrp_correction_leaves_the_older_packs_alone(keypad):
    for command in ("/receive 50 maggi, cost 13, mrp 15", "/change maggi, mrp 14", "/undo"):
        keypad.say(command)
    assert "Total ₹295" in keypad.say("/bill 21 maggi")


def test_returned_goods_go_back_to_the_batches_they_left(owner):
    milk = stocked(owner, "Milk", 30, stock=0)
    receive_stock(owner, [Arrival(milk, 1000, 20_00, expires_on=owner.today), Arrival(milk, 9000, 252_00)])
    invoice = sell(owner, (milk, 10))
    approving(replace(owner, at=owner.now + timedelta(days=1)), undo, invoice.voucher)
    assert list(milk.batches.order_by("pk").values_list("quantity_milli", "cost_paise")) == [
        (1000, 20_00),
        (9000, 252_00),
    ]
    assert stock_of(milk) == 10


def test_a_return_finds_a_bill_by_a_name_with_no_khata(phone):
    phone.say("sold", last("bill", items=[{"item": "maggi", "qty": "2"}], customer="Meena", then="finish"))
    assert "Who is returning it?" in phone.say("/return 1 maggi")
    assert "Refund ₹14" in phone.say("back", last("take_back", items=[{"item": "maggi"}], customer="meena"))


def test_one_message_can_answer_two_questions(phone, model):
    phone.say("sold", last("bill", items=[{"item": "atta"}, {"item": "parle g"}], then="finish"))

    def both(request):
        numbers = re.findall(r"(\d+)=(?:Pillsbury|Parle-G 90g)", request["messages"][-2]["content"])
        return [call("answer", option=numbers[0]), last("answer", option=numbers[1])]

    phone.say("pillsbury, and the ten", both)
    assert Invoice.objects.get().total_paise == 68_00


ATTA_THEN_CREDIT = [
    call("bill", items=[{"item": "sugar", "qty": "1", "rate": 30}, {"item": "atta"}]),
    last("khata", name="Ramesh", do="credit", amount=500),
]


@pytest.mark.parametrize("owner_first", [True, False])
def test_the_rest_runs_once_after_the_last_question(phone, helper, time_machine, owner, owner_first):
    helper.say("two things", ATTA_THEN_CREDIT)
    first, second = [lambda: phone.tap("Yes"), lambda: helper.tap("Pillsbury")][:: 1 if owner_first else -1]
    first()
    assert balance(Party.objects.get()) == 0
    time_machine.move_to(owner.now + timedelta(minutes=11))
    second()
    assert balance(Party.objects.get()) == 500_00


@pytest.mark.parametrize("ending", ["Cash", "Cancel", "an hour"])
def test_a_rest_that_never_runs_is_named(phone, owner, time_machine, ending):
    phone.say(
        "maggi, atta; 5 on Ramesh", [call("bill", items=[{"item": "maggi"}, {"item": "atta"}]), ATTA_THEN_CREDIT[1]]
    )
    if ending == "an hour":
        time_machine.move_to(owner.now + timedelta(hours=1))
    reply = phone.after(tick) if ending == "an hour" else phone.tap(ending)
    assert "The rest of “maggi, atta; 5 on Ramesh” was not done" in reply


def test_a_backlog_is_entered_for_the_time_it_was_sent(keypad, telegram, time_machine):
    evening = datetime(2057, 3, 31, 15, tzinfo=UTC)
    for hours, command in ((0, "/credit Ramesh 50"), (2, "/credit Ramesh 50"), (2, "/bill 2 maggi"), (2, "/done cash")):
        time_machine.move_to(evening + timedelta(hours=hours))
        telegram.say(keypad.user, command)
    time_machine.move_to(evening + timedelta(hours=12))
    assert "⏰ This answers your message of 31 Mar, 10:30 PM.\n" in keypad.after(lambda: None)
    assert (Invoice.objects.get().number, balance(Party.objects.get())) == ("INV/5657/000001", 100_00)


def test_a_backlog_settles_no_question_that_nobody_saw(phone, model, telegram):
    model.script[:] = [last("khata", name="Meena", do="credit", amount=5000), last("answer", option=1), ""]
    for text in ("5000 on Meena", "ok", "/bill 2 maggi, 1 atta", "/done cash"):
        telegram.say(phone.user, text)
    assert "Not finished" in phone.after(lambda: None)
    assert (Party.objects.count(), Invoice.objects.count()) == (1, 0)


def test_a_suppliers_direction_is_asked_even_after_another_question(keypad, owner):
    for name in ("Agarwal Traders", "Agarwal Dairy"):
        open_khata(owner, name=name, kind="supplier")
    keypad.say("/paid Agarwal 600")
    assert "Which way" in keypad.tap("Traders")


def test_a_button_from_before_a_restore_does_nothing(keypad):
    keypad.say("/credit Ramesh 5")
    Reply.objects.update(created_at=datetime(2030, 1, 1, tzinfo=UTC))  # another reply now has its id
    assert "no longer works" in keypad.tap("Undo")


def test_an_edit_does_not_say_done_again_or_leave_the_old_words_live(keypad, telegram):
    keypad.say("/bill 2 maggi")
    done = telegram.say(keypad.user, "/done cash")
    keypad.after(lambda: telegram.edit(done, "/done upi"))
    assert keypad.buttons[-1] == "Undo"
    credit = telegram.say(keypad.user, "/credit Suresh 5000")
    keypad.after(lambda: telegram.edit(credit, "/credit Suresh 500"))
    assert "already settled" in keypad.tap("Yes")


def test_a_repeat_is_noticed_in_any_language(keypad):
    for command in ("/expense 180 tea", "/damaged 2 maggi", "/language hindi"):
        keypad.say(command)
    assert [keypad.say(command)[0] for command in ("/expense 180 Tea", "/damaged 2 maggi")] == ["❓", "❓"]
