"""The health check, and the pruning of old conversations."""

import io
from datetime import timedelta
from unittest import mock

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from agentbot import health, tasks
from agentbot.backup.contents import kept_models
from agentbot.models import Call, Lease, Pulse, Question, Reply, Step, Update
from tests.chat.conftest import Phone, later, tick
from tests.fakes.model import last
from tests.fakes.telegram import Rejected

DAY = timedelta(days=1).total_seconds()


@pytest.fixture
def failing(keypad, client, monkeypatch):
    monkeypatch.setattr(health, "PULSE_SECONDS", 0)

    def failing():
        answer = client.get("/health")
        found = [name for name, state in answer.json().items() if state != "ok"]
        assert answer.status_code == (503 if found else 200)
        return found

    return failing


def all_is_running():
    tick()
    health.note_pulse(Pulse.Part.TELEGRAM)


def test_health_fails_when_beat_or_the_poller_goes_quiet(failing, time_machine, client):
    assert failing() == ["telegram", "beat", "documents"]
    all_is_running()
    assert failing() == []
    time_machine.move_to(timezone.now() + timedelta(seconds=40))
    assert failing() == ["beat"]
    assert [client.get(f"/health/{each}").status_code for each in ("beat", "telegram", "x")] == [503, 200, 404]
    later(time_machine, 40)
    assert failing() == ["telegram"]
    later(time_machine, 60)
    assert failing() == ["telegram", "documents"]


def test_health_fails_when_a_message_or_a_reply_has_waited_too_long(failing, keypad, telegram, time_machine):
    telegram.weather = lambda method: Rejected(502, "Bad Gateway") if method == "sendMessage" else None
    keypad.say("/today")
    Lease.objects.filter(job="turns").update(until=timezone.now() + timedelta(hours=1))
    keypad.say("/today")
    all_is_running()
    assert failing() == []
    later(time_machine, 130)
    all_is_running()
    assert failing() == ["inbox", "outbox"]
    call_command("health", "beat", "database", stdout=io.StringIO())
    with pytest.raises(CommandError, match=r"Failing: inbox, outbox\."):
        call_command("health", stdout=io.StringIO())


def test_a_retried_message_has_waited_only_since_the_tap(phone, time_machine):
    refusal = (401, {"error": {"message": "no"}})
    phone.say("5 on Ramesh", refusal)
    later(time_machine, 600)
    with mock.patch.object(tasks, "AT_A_STRETCH", 1), mock.patch.object(tasks, "wake") as wake:
        phone.tap("Retry")
        tasks.take_turns(wake.call_args.args[1])
    assert Update.objects.get(done_at=None).text == "5 on Ramesh"
    assert health.troubles(["inbox"]) == {"inbox": ""}
    time_machine.move_to(timezone.now() + timedelta(seconds=130))
    assert "over two minutes" in health.troubles(["inbox"])["inbox"]


def test_health_fails_without_a_traceback_when_the_database_is_away(failing):
    def away(*statement):
        raise OperationalError("server closed the connection")

    with connection.execute_wrapper(away):
        assert failing() == ["database"]


def test_old_conversations_are_pruned_and_the_books_never(phone, telegram, time_machine):
    phone.say("2 maggi, cash", last("bill", items=[{"item": "maggi", "qty": "2"}], then="finish"))
    old_button = phone.replies[0].buttons["Undo"]
    phone.say("/bill 500 maggi")
    Phone(telegram, 999).say("hello")
    later(time_machine, 3 * DAY)
    tasks.prune()
    assert list(Update.objects.values_list("sender_id", flat=True)) == [111, 111]

    later(time_machine, 88 * DAY)
    phone.say("/credit Ramesh 5")
    books = [list(model.objects.order_by("pk").values()) for model in kept_models()]
    tasks.prune()
    assert [model.objects.count() for model in (Update, Call, Reply, Step, Question)] == [1, 1, 1, 0, 0]
    assert [list(model.objects.order_by("pk").values()) for model in kept_models()] == books
    assert "no longer works" in phone.tap("", old_button)
    call_command("audit", stdout=io.StringIO())


def test_an_unanswered_message_is_never_pruned_and_zero_days_keeps_everything(keypad, settings, time_machine):
    keypad.say("/today")
    Lease.objects.update(until=timezone.now() + timedelta(days=999))
    keypad.say("/credit Ramesh 5")
    later(time_machine, 100 * DAY)
    for days, left in [(0, 2), (90, 1)]:
        settings.KIRANA_KEEP_DAYS = days
        tasks.prune()
        assert Update.objects.count() == left
