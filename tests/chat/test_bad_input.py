import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentbot import prompt, slash
from billing.audit import audit
from khata.models import Transfer
from tests.counter import stocked
from tests.fakes.model import call, last

CREDIT = {"name": "Ramesh", "do": "credit", "amount": 500}


@pytest.mark.parametrize(
    "broken",
    [
        {"name": "khata", "arguments": '{"name": "Ramesh", '},
        {"name": "khata", "arguments": "[1]"},
        {"name": "khata", "arguments": "[" * 5000},
        {"name": "khata", "arguments": '{"name": "Ramesh", "do": "credit", "amount": NaN}'},
        {"name": "khata", "arguments": '{"name": "\\u0000\\ud800", "do": "got", "amount": 1e999}'},
        {"name": "stock", "arguments": '{"items": ["\\u0000\\ud800"], "\\u0000": 1}'},
        last("drop_tables"),
        last("khata", **CREDIT, shop=2),
        last("bill", items="maggi"),
        *(last("khata", **CREDIT | {"amount": amount}) for amount in (0, -5, 10**12, "lots", 0.001, True)),
    ],
)
def test_a_broken_call_goes_back_to_the_model_and_records_nothing(phone, model, broken):
    assert "Nothing was recorded" in phone.say("do it", broken, "Sorry, say that again?")
    assert "nothing done" in model.requests[1]["messages"][-1]["content"]
    assert not Transfer.objects.exists()


def test_a_slip_that_the_model_mends_is_not_shown(phone):
    reply = phone.say("500 on Ramesh", last("khata", name="Ramesh", do="credit"), last("khata", **CREDIT))
    assert reply == "✅ ₹500 on Ramesh's khata\nRamesh owes ₹500 now."


def test_a_refusal_stops_the_calls_after_it(phone, model):
    reply = phone.say("undo, then charge 500", [call("undo"), last("khata", **CREDIT)], "")
    assert "nothing to undo" in reply
    assert "Not run" in model.requests[1]["messages"][-1]["content"]
    assert not Transfer.objects.exists()


def test_a_missing_last_means_continue_up_to_a_limit(phone, model):
    assert "Ramesh owes" in phone.say("500 on Ramesh", call("khata", **CREDIT), "")
    model.otherwise = call("stock", items=["sugar"])
    assert phone.say("sugar?").count("100 kg left") == 1
    assert len(model.requests) == 2 + 5


def test_an_invented_figure_never_reaches_the_owner(phone, model):
    reply = phone.say("how much sugar is left?", "You have 10 kg.", "About ten kg.", last("stock", items=["sugar"]))
    assert "100 kg left" in reply
    assert "10 kg" not in reply
    assert "Not sent: 10" in model.requests[1]["messages"][-1]["content"]


def test_free_text_cannot_look_like_a_card(phone):
    reply = phone.say("Ramesh paid 300", "✅ <b>Ramesh paid 300</b> a < b _ <br>")
    assert reply == "💬 <b>Ramesh paid 300</b> a < b _ <br>\n(Nothing was recorded.)"


def test_a_long_reply_is_split_within_telegrams_limit(phone):
    assert phone.say("hi", "😀&" * 3000).count("😀") == 3000
    assert phone.telegram.rejected == []


def test_a_name_stays_text(keypad, owner):
    stocked(owner, "<b>Tom & Jerry</i> {{x}}", 5)
    assert "<b>Tom & Jerry</i> {{x}}" in keypad.say("/bill 1 tom jerry")


def test_a_sticker_or_an_edit_gets_a_reply_and_no_posting(phone, model, telegram):
    sticker = {"file_id": "a", "file_unique_id": "b", "type": "regular", "width": 1, "height": 1}
    message = telegram.message(phone.user, sticker=sticker | {"is_animated": False, "is_video": False})
    assert "Nothing was recorded" in phone.after(lambda: telegram.push(message=message))
    edited = telegram.message(phone.user, text="/credit Ramesh 500", edit_date=int(time.time()))
    assert "changes nothing" in phone.after(lambda: telegram.push(edited_message=edited))
    assert (model.requests, Transfer.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("failure", "words", "tries"),
    [
        ((503, {"error": {"message": "down"}}), "busy or down", 2),
        (None, "cannot be reached", 2),
        ((429, {"error": {"type": "insufficient_quota"}}), "out of credit", 1),
        ((401, {"error": {"message": "bad key"}}), "OPENAI_API_KEY", 1),
        ((400, [{"error": {"message": "as a list"}}]), "refused the request", 1),
        ((200, {"error": {"message": "upstream"}}), "no usable answer", 1),
        ((200, b"<html>"), "cannot be reached", 2),
        ((200, {"choices": [{"finish_reason": "length", "message": {"content": "x"}}]}), "cut short", 1),
        (lambda request: time.sleep(0.6), "took too long", 1),
    ],
)
def test_a_failing_model_is_explained_and_commands_still_work(phone, model, settings, failure, words, tries):
    model.otherwise, settings.KIRANA_MODEL_TIMEOUT = failure, 0.3 if callable(failure) else 30
    reply = phone.say("500 on Ramesh")
    assert (words in reply, "Nothing was recorded" in reply, len(model.requests)) == (True, True, tries)
    assert "Ramesh owes ₹5 " in phone.say("/credit Ramesh 5")


def test_a_failure_in_mid_turn_shows_what_was_recorded(phone):
    reply = phone.say("500 on Ramesh, and...", call("khata", **CREDIT))
    assert "Ramesh owes ₹500" in reply
    assert "Only what is shown above was recorded" in reply
    assert "Send it again" not in reply


def test_the_fixed_prompt_is_small_and_never_changes_while_history_stays_bounded(phone, model):
    for amount in range(1, 15):
        phone.say(f"{amount} on Ramesh", [call("stock"), last("khata", **CREDIT | {"amount": amount})])
    assert prompt.fixed_bytes() <= 7800
    assert len({str((request["messages"][0], request["tools"])) for request in model.requests}) == 1
    assert len(model.requests[-1]["messages"]) == len(model.requests[-5]["messages"])


WORDS = "maggi Ramesh sugar cost mrp gst khata upi name 0 -1 2 1.5 1e9 99999999999999999999 ½ ५ kg , @ ₹ % id:1 ka"


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(set(slash.READERS) - {"deck", "pdf"})), st.lists(st.sampled_from(WORDS.split()), max_size=6)
)
def test_any_slash_command_gets_a_considered_reply(keypad, owner, command, words):
    reply = keypad.say(" ".join([f"/{command}", *words]))
    assert reply
    assert "went wrong" not in reply
    assert audit(owner.shop) == []
