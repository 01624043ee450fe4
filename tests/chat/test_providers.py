import pytest

from agentbot.models import Step
from agentbot.telegram import client
from khata.models import Party
from khata.selectors import balance
from tests.fakes.model import FakeModel, call, last

DOWN = (503, {"error": {"message": "down"}})


def credit(amount, make=last):
    return make("khata", name="Ramesh", do="credit", amount=amount)


@pytest.fixture
def second(settings):
    fake = FakeModel()
    settings.KIRANA_FALLBACK_URL = f"{fake.url}/v1"
    yield fake
    fake.close()
    assert not fake.faults


@pytest.mark.parametrize(
    "name",
    ["gpt-6-luna", "gemini-3-flash", "claude-haiku-5-5", "google/gemini-3-flash", "openai/gpt-oss-20b", "qwen3:8b"],
)
def test_a_turn_of_several_steps_and_its_history_suit_each_provider(phone, settings, name):
    settings.KIRANA_MODEL = name
    phone.say("two", [credit(1, call), credit(2, call)], credit(3, call), "")
    phone.say("/today")
    assert "now owes ₹10" in phone.say("one more", credit(4))


def test_a_call_that_the_provider_itself_rejects_is_tried_again(phone):
    assert "owes ₹5" in phone.say("5 on Ramesh", (400, {"error": {"code": "tool_use_failed"}}), credit(5))


@pytest.mark.parametrize(("first", "other"), [("gpt-6-luna", "gemini-3-flash"), ("gemini-3-flash", "gpt-5.6-luna")])
def test_a_second_provider_takes_over_in_mid_turn_and_then_goes_first(phone, model, second, settings, first, other):
    settings.KIRANA_MODEL, settings.KIRANA_FALLBACK_MODEL = first, other
    second.script[:] = [credit(2), credit(3)]
    assert "now owes ₹3" in phone.say("1, then 2", credit(1, call), DOWN, DOWN)
    assert "now owes ₹6" in phone.say("3")
    assert (len(model.requests), list(Step.objects.order_by("pk").values_list("model", flat=True))) == (
        3,
        [first, other, other],
    )


def test_retry_resumes_the_same_turn_once(phone):
    assert "Only what is shown above" in phone.say("1, then 2", credit(1, call), DOWN, DOWN, credit(2), credit(9))
    assert phone.tap("Retry") == "✅ ₹2 on Ramesh's khata\nRamesh owed ₹1 and now owes ₹3."
    phone.tap("Retry")
    assert balance(Party.objects.get()) == 3_00


def test_a_question_raised_after_a_retry_can_be_answered_in_words(phone):
    phone.say("5 on Meena", DOWN, DOWN, last("khata", name="Meena", do="credit", amount=5))
    phone.tap("Retry")
    assert "Meena owes ₹5" in phone.say("yes", last("answer", option=1))


def test_retry_is_refused_once_the_entry_may_have_been_made_another_way(phone):
    phone.say("5 on Ramesh", DOWN, DOWN, credit(5))
    phone.say("/credit Ramesh 5")
    assert "Other things have been entered" in phone.tap("Retry")


def test_a_shops_daily_calls_are_capped(phone, model, settings):
    settings.KIRANA_DAILY_CALLS = 1
    phone.say("1", credit(1))
    assert "all of today's model calls" in phone.say("2", credit(2))
    assert (len(model.requests), Step.objects.get().prompt_tokens > 1000) == (1, True)


def test_a_provider_that_drips_blanks_is_given_no_longer_than_a_silent_one(phone, model, settings):
    model.drips = 3
    assert "Sugar" in phone.say("sugar?", last("stock", items=["sugar"]))
    model.drips, settings.KIRANA_MODEL_TIMEOUT = 100, 0.5
    assert "took too long" in phone.say("sugar?", last("stock", items=["sugar"]))


def test_typing_is_shown_only_while_a_slow_model_is_waited_for(phone, model, telegram, monkeypatch):
    def once_typing_shows(request):
        telegram.wait_for(lambda: telegram.typing)
        return "Namaste."

    monkeypatch.setattr(client, "TYPING_AFTER_SECONDS", 60)
    phone.say("hello", "Namaste.")
    assert telegram.typing == []
    monkeypatch.setattr(client, "TYPING_AFTER_SECONDS", 0)
    phone.say("hello", once_typing_shows)
    assert telegram.typing == [phone.user]
