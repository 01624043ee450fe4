"""Faults that building the simulation brought out, each as a short story."""

from datetime import timedelta

import pytest

from agentbot.models import Question
from billing.models import Bill, Invoice
from khata.models import Party
from khata.selectors import balance
from tests.fakes.model import call, last

DONE = last("bill", bill="open", then="finish")


def credit(name, make=call):
    return make("khata", name=name, do="credit", amount=50)


def test_an_old_button_does_not_take_the_open_bill_out_of_hand(keypad):
    keypad.say("/bill 2 maggi")
    cash = keypad.replies[-1].buttons["Done: Cash"]
    keypad.tap("Done: Cash")
    keypad.say("/bill 1 aashirvaad atta")
    assert "Already finished" in keypad.tap("Done: Cash", cash)
    assert "Total ₹285" in keypad.say("/done")


def test_naming_the_customer_does_not_ask_again_what_was_just_agreed(keypad):
    keypad.say("/credit Ramesh 10")
    keypad.say("/receive 5 maggi")
    undo = keypad.replies[-1].buttons["Undo"]
    keypad.say("/bill 25 maggi")
    keypad.tap("Undo", undo)
    assert "25 asked, 20 in stock" in keypad.say("/done khata")
    assert "Whose khata" in keypad.tap("I have it")
    assert "✅ Sold" in keypad.tap("Ramesh")


def test_a_late_answer_does_not_finish_a_bill_that_a_backlog_changed(keypad, telegram, owner, time_machine):
    keypad.say("/credit Ramesh 10")
    time_machine.move_to(owner.now + timedelta(minutes=1))
    for command in ("/bill 2 maggi", "/done khata", "/bill 2 aashirvaad atta"):
        telegram.say(keypad.user, command)
    time_machine.move_to(owner.now + timedelta(hours=1))
    keypad.after(lambda: None)
    assert "open" in keypad.tap("Ramesh")
    assert not Invoice.objects.exists()


@pytest.mark.parametrize(
    ("since", "totals"), [([], [28_00]), (["/bill 1 maggi"], []), (["/done", "/bill 1 aashirvaad atta"], [28_00])]
)
def test_a_waiting_done_finishes_only_the_bill_that_it_meant(phone, since, totals):
    phone.say("/bill 2 maggi")
    phone.say("50 on Meena, and done", [credit("Meena"), DONE])
    for command in since:
        phone.say(command)
    assert ("was not done" in phone.tap("Yes")) == bool(since)
    assert [invoice.total_paise for invoice in Invoice.objects.all()] == totals


def test_goods_that_waited_for_a_bill_since_cancelled_start_no_other(phone):
    phone.say("/bill 2 maggi")
    phone.say("50 on Meena, and add atta", [credit("Meena"), last("bill", bill="open", items=[{"item": "aashirvaad"}])])
    yes = phone.replies[-1].buttons["Yes"]
    phone.say("cancel the bill", last("bill", bill="open", then="cancel"))
    assert "was not done" in phone.tap("Yes", yes)
    assert [bill.status for bill in Bill.objects.all()] == ["cancelled"]


def test_a_waiting_done_stays_out_of_date_through_a_second_question(phone):
    phone.say("/bill 2 maggi")
    phone.say("Meena, Gita, done", [credit("Meena"), credit("Gita"), DONE])
    phone.say("/bill 1 maggi")
    phone.tap("Yes")
    assert "was not done" in phone.tap("Yes")
    assert not Invoice.objects.exists()


def test_an_owners_answer_does_not_finish_another_bill_of_the_staffs(phone, helper):
    helper.say("/bill 2 maggi")
    loan = call("khata", name="Ramesh", do="gave", amount=50)
    helper.say("loan, then a new bill", [loan, call("bill", items=[{"item": "aashirvaad"}]), DONE])
    phone.tap("Yes")
    assert not Invoice.objects.exists()


def test_a_waiting_undo_does_not_take_a_later_entry(phone):
    phone.say("/credit Ramesh 10")
    phone.say("50 on Meena, and undo", [credit("Meena"), last("undo")])
    assert "was not done" in phone.tap("Yes")
    assert balance(Party.objects.get(name="Meena")) == 50_00


def test_a_waiting_yes_does_not_answer_a_later_question(phone):
    phone.say("50 on Meena, and yes", [credit("Meena"), last("answer", option=1)])
    yes = phone.replies[-1].buttons["Yes"]
    phone.say("/credit Gita 5000")
    assert "was not done" in phone.tap("Yes", yes)
    assert not Party.objects.filter(name="Gita").exists()


def test_the_rest_of_a_message_outlives_a_question_that_is_asked_again(phone):
    second_step = [call("bill", bill="open", items=[{"item": "parle g"}]), credit("Ramesh", last)]
    phone.say("atta, parle, and 50 on Ramesh", call("bill", items=[{"item": "atta"}]), second_step)
    assert "The rest of your message waits" in phone.tap("Pillsbury")
    phone.tap("Parle-G 90g")
    assert balance(Party.objects.get()) == 50_00
    assert not Question.objects.filter(answered_at=None).exists()
