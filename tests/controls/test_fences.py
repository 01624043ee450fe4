"""The lease is taken away after each commit in turn, and whatever the worker would write next must be refused."""

from datetime import timedelta
from itertools import count
from unittest import mock
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from agentbot import tasks
from agentbot.delivery import send_next
from agentbot.models import Lease, Reply, Update
from agentbot.telegram.poller import poll_once
from agentbot.turns import run_turns
from store.services.members import invite
from tests.fakes.model import call
from tests.simulation.faults import PAUSED, Process

FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}}


def a_refusal_and_a_skipped_call(request):
    if request["messages"][-1]["role"] == "tool":
        return "Sorry."
    return [call("expense", amount=-1), call("expense", amount=1)]


def get_ready(case, phone, owner, number):
    """Leaves work waiting, and returns the worker's function and the chat."""
    telegram, user = phone.telegram, phone.user
    match case:
        case "invite":
            telegram.say(1000 + number, f"/start {invite(owner, role='staff')}")
        case "forward":
            telegram.say(user, "two maggi", **FORWARDED)
            telegram.say(user, "for Ramesh")
        case "voice":
            telegram.send_file(user, "voice", b"two maggi")
        case "file":
            telegram.send_file(user, "document", b"Name,Price\nTea,10\n", name="list.csv")
        case _:
            telegram.say(user, {"reply": "/today", "document": "/export"}.get(case, "spent on tea"))
    with mock.patch.object(tasks, "wake"):
        poll_once(poll_once(None, 0), 0)
    chat = Update.objects.latest("pk").chat_id
    if case == "poison":
        Update.objects.filter(done_at=None).update(attempts=20)
    if case not in ("reply", "document"):
        return run_turns, chat
    Reply.objects.all().delete()
    run_turns(chat)
    return send_next, chat


def commits_after_losing_the_lease(work, chat, number):
    """None if it has not that many commits."""
    commits = []

    def choose(boundary):
        commits.append(boundary)
        return PAUSED if len(commits) == number + 1 else None

    def take_over():
        Lease.objects.update(token=uuid4(), until=timezone.now() + timedelta(minutes=1))

    def unless_it_changed_nothing(run, sql, params, many, context):
        result = run(sql, params, many, context)
        alone = sql.startswith("UPDATE") and not connection.in_atomic_block
        if alone and not context["cursor"].rowcount and len(commits) > number + 1:
            commits.pop()
        return result

    with connection.execute_wrapper(unless_it_changed_nothing):
        Process(choose, take_over).run(lambda: work(chat))
    return commits[number + 1 :] if len(commits) > number else None


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("case", ["words", "invite", "poison", "forward", "voice", "file", "reply", "document"])
def test_a_worker_that_has_lost_its_lease_commits_nothing_more(phone, model, owner, case):
    model.otherwise = a_refusal_and_a_skipped_call if case == "words" else "Sorry."
    for number in count():
        commits = commits_after_losing_the_lease(*get_ready(case, phone, owner, number), number)
        if commits is None:
            break
        assert set(commits) <= {"lease", "lease, again"}
        Lease.objects.update(token=None, until=None)
        Update.objects.update(done_at=timezone.now())
    assert number > 3
