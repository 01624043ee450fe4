"""A message has exactly one effect, through redelivery, crashes and a flaky Telegram."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError, connection, connections
from django.utils import timezone

from agentbot import calls
from agentbot.inbox import chat_at
from agentbot.leases import holding
from agentbot.models import Lease, Reply, Update
from agentbot.telegram.poller import poll_once
from khata.models import Transfer
from khata.services.cashbook import enter_cash
from tests.chat.conftest import later
from tests.fakes.model import call, last
from tests.fakes.telegram import Rejected


def credit(amount, make=last):
    return make("khata", name="Ramesh", do="credit", amount=amount)


def test_a_redelivered_update_is_one_turn(phone, model, telegram):
    telegram.forgets_acks = True
    phone.say("500 on Ramesh", credit(500), credit(600))
    poll_once(None, 0)
    assert (Transfer.objects.count(), len(model.requests), len(telegram.sent)) == (1, 1, 1)


def crash_at(number):
    """Fail this statement and every one after it, as a dead process would."""
    count = itertools.count()

    def execute(run, sql, params, many, context):
        if "SAVEPOINT" not in sql and next(count) >= number:
            raise OperationalError("crashed")
        return run(sql, params, many, context)

    return connection.execute_wrapper(execute)


@pytest.mark.django_db(transaction=True)
def test_a_crash_at_any_statement_neither_loses_nor_doubles_an_entry(phone, model, telegram, time_machine):
    asked = itertools.count(1)

    def fickle(request):
        """Two entries for each message, and never the same amount twice."""
        return credit(next(asked), last if request["messages"][-1]["role"] == "tool" else call)

    model.otherwise = fickle
    phone.say("warm the caches")
    for number in itertools.count():
        telegram.say(phone.user, "two entries")
        try:
            with crash_at(number):
                poll_once(None, 0)
            survived = True
        except OperationalError:
            survived = False
        poll_once(poll_once(None, 0), 0)
        later(time_machine)
        assert Transfer.objects.count() == 2 * (number + 2)
        assert not Update.objects.filter(done_at=None).exists()
        assert not Reply.objects.exclude(status="sent").exists()
        if survived:
            break
    assert number > 50
    assert len({sent.text for sent in telegram.sent}) == Transfer.objects.count()


def test_a_worker_that_lost_its_lease_writes_nothing(phone, model, time_machine):
    def take_over(run, sql, params, many, context):
        if model.requests and not stolen:
            stolen.append(True)
            Lease.objects.filter(job="turns").update(token=None, until=timezone.now() + timedelta(seconds=5))
        return run(sql, params, many, context)

    stolen = []
    with connection.execute_wrapper(take_over):
        assert phone.say("500 on Ramesh", credit(500), credit(600)) == ""
    assert not Transfer.objects.exists()


def test_a_message_that_keeps_killing_its_worker_is_set_aside(keypad, telegram, time_machine):
    keypad.say("/start")
    Lease.objects.update(until=timezone.now() + timedelta(seconds=5))
    keypad.say("/credit Ramesh 1")
    Update.objects.filter(done_at=None).update(attempts=50)
    keypad.say("/credit Ramesh 2")
    replies = keypad.after(lambda: later(time_machine))
    assert replies.index("Nothing was recorded") < replies.index("Ramesh owes ₹2")


@pytest.mark.parametrize(
    ("troubles", "copies"),
    [
        (["lost"] * 5, 2),
        ([Rejected(502, "Bad Gateway")] * 4, 1),
        ([Rejected(429, "Too Many Requests", retry_after=3)], 1),
        ([Rejected(403, "Forbidden: bot was blocked by the user")], 0),
    ],
)
def test_a_reply_repeats_at_most_once_and_keeps_its_place(keypad, telegram, time_machine, troubles, copies):
    telegram.troubles["sendMessage"] = list(troubles)
    keypad.say("/credit Ramesh 1")
    for _ in range(5):
        later(time_machine)
    telegram.troubles["sendMessage"] = [Rejected(502, "Bad Gateway")]
    keypad.say("/credit Ramesh 2")
    keypad.say("/credit Ramesh 3")
    later(time_machine)
    assert [sent.text[3] for sent in telegram.sent] == ["1"] * copies + ["2", "3"]
    assert Transfer.objects.count() == 3


@pytest.mark.parametrize(
    "echo",
    [call("khata", name="Ramesh", do="credit", amount=14), call("bill", items=[{"item": "maggi"}], then="finish")],
)
def test_a_model_that_repeats_its_call_posts_once(phone, model, echo):
    model.otherwise = echo
    assert phone.say("once").count("✅") == 1
    assert (Transfer.objects.get().amount_paise, len(model.requests)) == (14_00, 2)


@pytest.mark.parametrize(
    ("message", "fault", "advice", "entries"),
    [
        ("/credit Ramesh 7", 'INSERT INTO "khata_transfer"', "Nothing was recorded", 0),
        ("/start " + "a" * 32, 'FROM "store_invite"', "Nothing was recorded", 0),
        ("/credit Ramesh 7", 'INSERT INTO "agentbot_reply"', "Check the books", 1),
    ],
)
def test_a_message_that_always_fails_is_answered_and_blocks_nothing(keypad, message, fault, advice, entries):
    def execute(run, sql, params, many, context):
        if fault in sql and "Check the books" not in str(params):
            raise ValueError("a fault of ours")
        return run(sql, params, many, context)

    with connection.execute_wrapper(execute):
        reply = keypad.say(message)
    assert ("went wrong" in reply, advice in reply, Transfer.objects.count()) == (True, True, entries)
    assert not Update.objects.filter(text__contains="aaaa").exists()
    assert "Ramesh" in keypad.say("/khata Ramesh")


@pytest.mark.sqlite_only
def test_sqlite_syncs_each_commit_to_the_disk(db):
    with connection.cursor() as cursor:
        settings = [cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    assert settings == [2, 1]


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer in any case")
def test_nobody_waits_on_a_lease_that_is_in_a_long_write(time_machine):
    chat = chat_at("telegram", 1).pk

    def rival():
        with closing(connections["default"]), holding(chat, Lease.Job.TURNS) as lease:
            return lease

    with ThreadPoolExecutor(1) as other, holding(chat, Lease.Job.TURNS) as lease, lease.writing():
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
        assert other.submit(rival).result(timeout=20) is None


def test_a_late_message_is_never_dated_before_an_entry_that_overtook_it(keypad, owner, time_machine):
    time_machine.move_to(timezone.localtime().replace(hour=0, minute=30) + timedelta(days=1))
    rivals, real = [lambda: enter_cash(owner, "expense", 500, what="tea")], calls.ready

    def overtaken(*call):
        while rivals:
            rivals.pop()()
        return real(*call)

    with mock.patch.object(calls, "ready", overtaken):
        keypad.say("/credit Ramesh 5", date=int(timezone.now().timestamp()) - 3600)
    assert list(Transfer.objects.values_list("day", flat=True)) == [timezone.localdate()] * 2
