"""Approval comes from a person, never from the model."""

import pytest

from billing.models import Invoice
from khata.models import Party, Transfer
from store.services.members import invite, invite_first_owner
from tests.chat.conftest import Phone
from tests.fakes.model import call, last

NEW_KHATA = {"name": "Meena", "do": "credit", "amount": 500}
YES = last("answer", option=1)
FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}}


def test_the_model_cannot_approve_within_the_turn_or_by_argument(phone):
    tries = [
        call("khata", **NEW_KHATA),
        YES,
        last("khata", **NEW_KHATA, approved=True),
        last("choose", question=1, option=0),
    ]
    phone.say("500 on Meena", *tries, "Please confirm.")
    assert not Party.objects.filter(name="Meena").exists()
    assert "Meena owes ₹500" in phone.say("yes", YES)


@pytest.mark.parametrize("between", ["another message", "a forward", "an hour"])
def test_only_the_very_next_typed_message_can_answer(phone, owner, time_machine, between):
    phone.say("500 on Meena", last("khata", **NEW_KHATA))
    if between == "another message":
        phone.say("/today")
    elif between == "an hour":
        time_machine.move_to(owner.now.timestamp() + 3600)
    phone.say("yes", YES, "Sorry.", **(FORWARDED if between == "a forward" else {}))
    assert not Transfer.objects.exists()
    assert ("expired" if between == "an hour" else "Meena owes ₹500") in phone.tap("Yes")


def test_a_forward_is_previewed_and_posts_only_on_a_tap(phone):
    credit = last("khata", name="Ramesh", do="credit", amount=900)
    preview = phone.say("put 900 on Ramesh", credit, **FORWARDED)
    assert "₹900 on Ramesh's khata" in preview
    assert ("✅" in preview, Transfer.objects.count()) == (False, 0)
    phone.tap("Yes")
    assert Transfer.objects.get().amount_paise == 900_00


def test_a_staff_request_reaches_the_owner_as_a_button(phone, helper):
    asked = helper.say("/bill 2 maggi @ 10")
    assert "asked the owner" in asked
    assert "₹12" not in asked
    request = phone.telegram.to(phone.user)[-1]
    assert "below its cost of ₹12" in request.text
    assert "no longer works" in helper.tap("", request.buttons["Yes"])
    helper.say("yes", YES, "Wait.")
    phone.tap("Yes")
    assert "Boss approved it" in phone.telegram.to(helper.user)[-1].text
    helper.tap("Cash")
    assert (Invoice.objects.get().total_paise, Invoice.objects.get().voucher.member.name) == (20_00, "Helper")


def test_staff_see_no_cost_margin_deck_or_settings(phone, helper):
    helper.say("/bill 1 maggi")
    helper.tap("Cash")
    for command in ("/stock maggi", "/today", "/receive 5 maggi", "/close"):
        assert not any(word in helper.say(command) for word in ("cost", "Margin"))
    assert "cost ₹12" in phone.say("/stock maggi")
    for command in ("/deck", "/shop name Mine", "/invite owner", "/change maggi, cost 1"):
        assert "Only an owner" in helper.say(command)


def test_the_owner_hears_of_a_staff_undo(phone, helper):
    helper.say("/credit Ramesh 500")
    helper.say("/undo")
    assert "Helper undid their own entry" in phone.telegram.to(phone.user)[-1].text


def test_a_stranger_reaches_neither_the_books_nor_the_model(phone, model, telegram):
    phone.say("/bill 2 maggi")
    stranger = Phone(telegram, 999, model)
    replies = [stranger.say(text) for text in ("/stock maggi", "hello", "/start guess")]
    replies.append(stranger.tap("", phone.replies[0].buttons["UPI"]))
    assert all("invite" in reply for reply in replies)
    assert (model.requests, Invoice.objects.count()) == ([], 0)


def test_another_shops_ids_and_buttons_find_nothing(phone, model, telegram, outsider, shelf):
    phone.say("/bill 2 maggi")
    phone.tap("Cash")
    rival, invoice = Phone(telegram, 333, model), Invoice.objects.get()
    rival.say(f"/start {invite(outsider, role='owner')}")
    tries = [
        last("stock", items=[shelf["maggi"].reference]),
        last("bill", items=[{"item": shelf["maggi"].reference}]),
        last("bill", bill=invoice.bill.reference, then="finish"),
        last("invoice", number=invoice.reference),
        last("undo", entry=invoice.voucher.reference),
        last("khata", name=Party.objects.get().reference),
        last("take_back", items=[{"item": "maggi"}], invoice=invoice.number),
    ]
    seen = [rival.say("try", attempt, "No.") for attempt in tries] + [rival.tap("", phone.replies[0].buttons["Undo"])]
    assert not any(secret in text for text in seen for secret in ("Maggi", "Ramesh", "₹28"))
    assert not Invoice.objects.get().is_cancelled


def test_a_group_is_told_to_write_privately(phone, telegram):
    phone.say("/today", chat={"id": -100500, "type": "supergroup"})
    assert "do not work in groups" in telegram.to(-100500)[0].text


def test_the_first_link_opens_a_shop_and_asks_its_name(db, telegram):
    founder, code = Phone(telegram, 5), invite_first_owner()
    assert "What is your shop called?" in founder.say(f"/start {code}")
    assert "<Sharma> & Sons" in founder.say("<Sharma> & Sons")
    assert "OPENAI_API_KEY" in founder.say("hello")
    assert "used" in Phone(telegram, 6).say(f"/start {code}")


def test_an_invite_is_never_shown_to_the_model(phone, model):
    phone.say("invite my helper", call("skill", name="members"), last("members", do="invite"))
    code = phone.replies[-1].text[-32:]
    phone.say("thanks", "Welcome.")
    assert "members" in [tool["function"]["name"] for tool in model.requests[1]["tools"]]
    assert code not in str(model.requests)
    assert "Test Stores" in Phone(phone.telegram, 444).say(f"/start {code}")
