"""Replies reach their chat whatever Telegram makes of them, and none holds up the rest for ever."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta
from unittest import mock
from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from agentbot import delivery, outbox, tasks
from agentbot.cards import said
from agentbot.inbox import chat_at
from agentbot.models import Chat, Lease, Reply
from agentbot.shares import Crowded, Shares
from agentbot.telegram import client, pace, sender
from khata.models import Transfer
from store.models import Member
from tests.chat.conftest import later, tick
from tests.fakes import telegram as fake
from tests.fakes.telegram import Rejected
from tests.servers import free_port


def news(text):
    outbox.tell(Member.objects.get(telegram_id=111), said(text).stored())
    tick()


def test_a_send_that_arrives_but_times_out_is_seen_twice_at_most(keypad, telegram, time_machine, monkeypatch):
    monkeypatch.setattr(client, "READ_SECONDS", 0.3)
    monkeypatch.setattr(fake, "STALL_SECONDS", 0.6)
    telegram.troubles["sendMessage"] = ["late"] * 6
    keypad.say("/credit Ramesh 1")
    for _ in range(6):
        later(time_machine)
    assert (len(telegram.sent), Transfer.objects.count()) == (2, 1)


def test_a_refused_connection_is_tried_for_as_long_as_it_takes(keypad, telegram, settings, time_machine):
    keypad.say("/start")
    settings.TELEGRAM_API_URL = f"http://127.0.0.1:{free_port()}"
    news("Sugar is low")
    for _ in range(6):
        later(time_machine, timedelta(days=1).total_seconds())
    settings.TELEGRAM_API_URL = telegram.url
    assert keypad.after(lambda: later(time_machine)) == "Sugar is low"


def test_the_one_resend_waits_until_telegram_answers_again(keypad, telegram, time_machine, monkeypatch):
    monkeypatch.setattr(fake, "STALL_SECONDS", 0)
    telegram.weather = lambda method: None if method == "getUpdates" else "swallowed"
    keypad.say("/credit Ramesh 1")
    for _ in range(5):
        later(time_machine)
    telegram.weather = lambda method: None
    assert keypad.after(lambda: later(time_machine)).count("Ramesh owes ₹1") == 1


def test_a_reply_that_may_be_lost_is_owned_up_to_once(keypad, telegram, time_machine, monkeypatch):
    monkeypatch.setattr(fake, "STALL_SECONDS", 0)
    telegram.troubles["sendMessage"] = ["swallowed"] * 2
    keypad.say("/credit Ramesh 1")
    later(time_machine), later(time_machine)
    assert ["may not have reached you" in keypad.say("/today") for _ in range(2)] == [True, False]


def test_a_reply_that_telegram_refuses_for_a_day_stops_holding_up_its_chat(keypad, telegram, time_machine):
    telegram.troubles["sendMessage"] = [Rejected(500, "Internal Server Error")] * 2
    keypad.say("/credit Ramesh 1")
    keypad.say("/credit Ramesh 2")
    assert "now owes ₹3" in keypad.after(lambda: later(time_machine, 25 * 3600))


@pytest.mark.parametrize("refusal", [Rejected(502, "Bad Gateway"), Rejected(429, "Too Many Requests", retry_after=1)])
def test_one_refusal_after_a_long_outage_drops_nothing(keypad, telegram, time_machine, refusal):
    keypad.say("/start")
    outbox.tell(Member.objects.get(telegram_id=111), said("Sugar is low").stored())
    telegram.troubles["sendMessage"] = [refusal]
    later(time_machine, 48 * 3600)
    assert keypad.after(lambda: later(time_machine)) == "Sugar is low"


def test_a_gateways_timeout_may_have_been_delivered_and_is_sent_once_more(keypad, telegram, time_machine):
    telegram.troubles["sendMessage"] = [Rejected(504, "Gateway Timeout")] * 5
    keypad.say("/credit Ramesh 1")
    for _ in range(4):
        later(time_machine)
    assert telegram.calls["sendMessage"] == 2


def test_a_reply_outlives_five_deaths_in_mid_send(keypad, telegram, time_machine):
    with mock.patch.object(sender, "_send", side_effect=OperationalError("killed")):
        with pytest.raises(OperationalError):
            keypad.say("/credit Ramesh 1")
        for _ in range(4):
            with pytest.raises(OperationalError):
                later(time_machine)
    assert "Ramesh owes ₹1" in keypad.after(lambda: later(time_machine))


@pytest.mark.django_db(transaction=True)
def test_a_send_whose_outcome_can_never_be_saved_is_not_repeated_for_ever(keypad, telegram, time_machine):
    def disk_full(run, sql, params, many, context):
        if sql.startswith('UPDATE "agentbot_reply"') and "sent" in params:
            raise OperationalError("No space left on device")
        return run(sql, params, many, context)

    with connection.execute_wrapper(disk_full):
        for act in [lambda: keypad.say("/credit Ramesh 1")] + [lambda: later(time_machine)] * 10:
            with suppress(OperationalError):
                act()
    assert len(telegram.sent) == delivery.MAX_CUT_SENDS


def test_a_document_is_not_made_again_and_again_while_telegram_is_away(keypad, telegram, time_machine):
    keypad.say("/bill 1 maggi"), keypad.tap("Cash")
    telegram.weather = lambda method: None if method == "getUpdates" else Rejected(502, "Bad Gateway")
    keypad.tap("PDF")
    for _ in range(3):
        later(time_machine)
    assert telegram.calls["sendDocument"] == 1


def test_many_sends_from_synchronous_code_each_arrive_once(keypad, telegram):
    """A Bot shared between event loops fails every second send, which has nevertheless arrived."""
    for amount in range(1, 7):
        keypad.say(f"/credit Ramesh {amount}")
    assert (len(telegram.sent), set(Reply.objects.values_list("attempts", "error"))) == (6, {(1, "")})
    assert telegram.connections < 6  # they were kept alive, or the fault could not show


def test_markup_that_telegram_refuses_arrives_as_plain_words(keypad, telegram):
    keypad.say("/start")
    card = said("").stored() | {"html": "<b>Total ₹5 &amp; more"}
    assert keypad.after(lambda: (outbox.tell(Member.objects.get(telegram_id=111), card), tick())) == "Total ₹5 & more"


def test_a_file_too_large_for_telegram_is_explained_and_blocks_nothing(keypad, monkeypatch):
    monkeypatch.setattr(sender, "MAX_FILE_BYTES", 100)
    keypad.say("/bill 1 maggi"), keypad.tap("Cash")
    assert "over Telegram's limit" in keypad.tap("PDF")
    assert "Ramesh owes ₹1" in keypad.say("/credit Ramesh 1")


def test_a_document_that_keeps_killing_its_worker_is_set_aside(keypad, telegram, time_machine):
    keypad.say("/bill 1 maggi"), keypad.tap("Cash")
    telegram.troubles["sendDocument"] = [Rejected(502, "Bad Gateway")]
    keypad.tap("PDF")
    Reply.objects.filter(status="waiting").update(renderings=delivery.MAX_RENDERINGS)
    keypad.say("/credit Ramesh 1")
    replies = keypad.after(lambda: later(time_machine))
    assert replies.index("could not make that file") < replies.index("Ramesh owes ₹1")


@pytest.mark.parametrize("we_are_told", [True, False])
def test_a_chat_that_blocks_the_bot_is_left_alone_until_it_returns(keypad, telegram, we_are_told):
    keypad.say("/start")
    keypad.after(lambda: telegram.block(111) if we_are_told else telegram.blocked.add(111))
    news("one"), news("two"), news("three")
    assert len(telegram.rejected) == (0 if we_are_told else 1)
    if we_are_told:
        keypad.after(lambda: telegram.block(111, False))
    else:
        telegram.blocked.clear()
        assert "Ramesh owes ₹1" in keypad.say("/credit Ramesh 1")
    assert keypad.after(lambda: news("four")) == "four"


def test_a_reply_follows_a_group_to_its_new_address(keypad, telegram):
    moved = -1_001_234_567_890_123
    telegram.migrated[-5], telegram.known_chats = moved, {moved}
    keypad.after(lambda: telegram.push(message=telegram.message(111, {"id": -5, "type": "group"}, text="/today")))
    tick()
    assert "do not work in groups" in telegram.to(moved)[0].text


def test_a_backlog_is_sent_within_telegrams_limits(keypad, telegram, settings):
    settings.KIRANA_SENDS_A_SECOND, settings.REDIS_URL = 30, os.environ.get("TEST_REDIS_URL", "")
    telegram.keeps_rates = True
    for address in [700] * 6 + list(range(701, 771)):
        telegram.known_chats.add(address)
        outbox.queue(chat_at(Chat.Channel.TELEGRAM, address), None, said("Namaste").stored())
    tick()
    assert len({sent.chat for sent in telegram.sent}) == tasks.WOKEN_A_SWEEP
    tick(), tick()
    assert (len(telegram.sent), telegram.rejected) == (76, [])


def test_someone_who_waits_for_each_reply_is_never_held_back(keypad, settings, monkeypatch):
    settings.KIRANA_SENDS_A_SECOND = 30
    monkeypatch.setattr(pace, "sleep", lambda seconds: pytest.fail("It was held back."))
    assert all("Ramesh" in keypad.say("/khata Ramesh") for _ in range(8))


def test_a_newer_reply_does_not_take_the_room_that_an_older_one_waits_for(monkeypatch):
    pauses, asleep, woken = [1, 1], threading.Event(), threading.Event()
    monkeypatch.setattr(pace, "_take", lambda limit, key: pauses.pop() if pauses else 0)
    monkeypatch.setattr(pace, "sleep", lambda seconds: (asleep.set(), woken.wait(20)))
    with ThreadPoolExecutor(2) as senders:
        older = senders.submit(pace.wait_for_bot)
        assert asleep.wait(20)
        newer = senders.submit(pace.wait_for_bot)
        gone, _waiting = wait([older, newer], timeout=0.2)
        woken.set()
    assert (gone, older.result(), newer.result()) == (set(), None, None)


def test_a_reply_is_timed_from_when_it_left_so_that_a_quick_answer_counts_as_later(keypad, telegram):
    arrivals = []
    telegram.weather = lambda method: arrivals.append(timezone.now()) if method == "sendMessage" else None
    keypad.say("/today")
    assert Reply.objects.get().sent_at <= arrivals[0]


def test_a_shop_past_its_share_waits_while_another_goes_ahead(owner, staff, outsider):
    woken = []
    shares = Shares(1, woken.append)
    with shares.one(owner.member, 1):
        for chat in (2, 3, 2):
            with pytest.raises(Crowded), shares.one(staff.member, chat):
                pass
        with shares.one(outsider.member, 4):
            pass
        assert woken == []
    with shares.one(staff.member, 2):
        pass
    assert woken == [2, 3]


def test_a_reply_is_not_sent_by_a_worker_that_has_lost_its_lease(keypad, telegram):
    with mock.patch.object(pace, "wait_for_bot", lambda: Lease.objects.update(token=uuid4())):
        assert keypad.say("/credit Ramesh 1") == ""
