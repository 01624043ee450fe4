"""Updates are stored before they are acknowledged, by polling or by webhook, and none can jam the rest."""

import io
import time
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from agentbot import door
from agentbot.models import Update
from agentbot.telegram import webhook
from agentbot.telegram.poller import poll_once
from khata.models import Transfer
from tests.chat.conftest import Phone, later
from tests.fakes.telegram import SECRET_HEADER

HOOK = "/telegram/webhook"


def switch(*words):
    call_command("webhook", *words, stdout=(said := io.StringIO()))
    return said.getvalue()


def post(client, update, secret=None):
    headers = {SECRET_HEADER: webhook.secret() if secret is None else secret}
    return client.post(HOOK, update, content_type="application/json", headers=headers).status_code


def disk_full(run, sql, params, many, context):
    if sql.startswith("INSERT"):
        raise OperationalError("database or disk is full")
    return run(sql, params, many, context)


def test_the_webhook_takes_an_update_once_and_only_with_its_secret(keypad, telegram, client):
    update = telegram.say(111, "/credit Ramesh 5")
    assert [post(client, update, secret) for secret in ("", "guess", "é", webhook.secret()[:-1])] == [403] * 4
    assert (client.get(HOOK).status_code, Update.objects.count()) == (405, 0)
    assert [post(client, update), post(client, update)] == [200, 200]
    assert (Transfer.objects.count(), len(telegram.sent)) == (1, 1)


def test_with_no_bot_the_webhook_takes_nothing(db, client):
    assert post(client, {"update_id": 1}) == 403


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000])
def test_the_webhook_refuses_what_is_not_an_update(keypad, client, body):
    assert post(client, body) == 400


def test_an_update_that_cannot_be_stored_is_not_acknowledged(keypad, telegram, client):
    keypad.say("/start")
    update = telegram.say(111, "/credit Ramesh 5")
    with connection.execute_wrapper(disk_full):
        assert post(client, update) == 503
        with pytest.raises(OperationalError):
            poll_once(None, 0)
    assert "Ramesh owes ₹5" in keypad.after(lambda: None)


@pytest.mark.parametrize("broken", [{"chat": None, "date": "soon"}, {"photo": [{}]}, {"message_id": 2**70}])
def test_an_unreadable_update_holds_up_no_other(keypad, telegram, broken):
    telegram.push(message=telegram.message(111, text="/credit Ramesh 4") | broken)
    assert "Ramesh owes ₹5" in keypad.say("/credit Ramesh 5")
    assert telegram.queue == []


def test_an_id_that_telegram_uses_again_after_a_quiet_week_is_a_new_message(keypad, telegram, time_machine):
    first = telegram.say(111, "/credit Ramesh 5")
    offset = poll_once(poll_once(None, 0), 0)
    later(time_machine, timedelta(days=8).total_seconds())
    telegram.say(111, "/credit Ramesh 6")["update_id"] = first["update_id"]
    poll_once(offset, 0)
    assert "now owes ₹11" in telegram.sent[-1].text


def test_the_command_switches_both_ways_and_keeps_what_is_waiting(keypad, telegram, settings):
    with pytest.raises(CommandError, match="needs KIRANA_PUBLIC_URL"):
        switch("on")
    settings.KIRANA_PUBLIC_URL = "http://shop.example.com"
    with pytest.raises(CommandError, match="https url"):
        switch("on")
    settings.KIRANA_PUBLIC_URL = "https://shop.example.com"
    telegram.say(111, "/credit Ramesh 5")
    assert switch("on") == "Webhook: https://shop.example.com/telegram/webhook, with 1 updates waiting.\n"
    assert telegram.secret == webhook.secret()
    assert switch("off").startswith("Polling")
    assert "Ramesh owes ₹5" in keypad.after(lambda: None)


@pytest.mark.parametrize("way", ["on", "off"])
def test_another_programs_webhook_is_touched_only_by_force(keypad, telegram, settings, way):
    settings.KIRANA_PUBLIC_URL, telegram.webhook = "https://shop.example.com", "https://live.example.com/its-secret"
    with pytest.raises(CommandError, match="--force"):
        switch(way)
    assert switch() == "Another program's webhook, at live.example.com.\n"
    switch(way, "--force")
    assert "live" not in telegram.webhook


def test_a_flood_is_refused_once_and_not_stored(keypad, telegram, settings):
    settings.KIRANA_MESSAGES_A_MINUTE, now = 3, int(time.time())
    replies = keypad.after(lambda: [telegram.say(111, f"/credit Ramesh {n}", date=now) for n in range(1, 30)])
    assert replies.count("✅") == Transfer.objects.count() == 3
    assert replies.count("over 3 messages in a minute. Nothing was recorded from “/credit Ramesh 4”") == 1
    assert Update.objects.count() == 4


def test_a_backlog_and_its_redelivery_are_no_flood(keypad, telegram, settings):
    settings.KIRANA_MESSAGES_A_MINUTE, telegram.forgets_acks, now = 1, True, int(time.time())
    keypad.after(lambda: [telegram.say(111, f"/credit Ramesh {n}", date=now - 600 + 60 * n) for n in range(1, 6)])
    assert (Transfer.objects.count(), len(telegram.sent)) == (5, 5)


def test_a_stranger_who_keeps_writing_stops_being_answered(keypad, telegram, settings):
    settings.KIRANA_MESSAGES_A_MINUTE, stranger, now = 200, Phone(telegram, 999), int(time.time())
    stranger.after(lambda: [telegram.say(999, f"/start {n:032}" if n % 2 else "hi", date=now) for n in range(25)])
    assert len(stranger.replies) == door.STRANGERS_A_MINUTE
