"""Celery tasks. They carry only a chat's id: the work itself is in the database, so a lost task loses nothing."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from random import random
from typing import Any

from celery import Task, shared_task
from django.db.models import QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerDown

from agentbot import pruning
from agentbot.appointments import send_due_reports
from agentbot.backup import nightly
from agentbot.delivery import NeedsRendering, send_next
from agentbot.health import note_pulse
from agentbot.leases import PASSING, busy_chats
from agentbot.models import Lease, Pulse, Update
from agentbot.outbox import unsent
from agentbot.reminders import drop_expired_questions, remind_of_forgotten_bills
from agentbot.shares import Crowded, Shares
from agentbot.turns import take_turn

# A worker's threads for each queue. A turn spends nearly all its time waiting on the model.
THREADS = {"turns": 48, "sending": 24, "documents": 4, "sweep": 1}
SHARE = {"turns": 8, "sending": 6, "documents": 1}  # of those, for one shop
WOKEN_A_SWEEP = 40  # a backlog is woken each second while it waits, and must not crowd out new messages
AT_A_STRETCH = 5  # then a chat with more to do goes to the back of the queue
OVERDUE = timedelta(seconds=1)

log = logging.getLogger(__name__)
stopping = threading.Event()
_keeping_appointments = threading.Lock()


class Job(Task):
    throws = PASSING  # they need no traceback

    def on_failure(self, error: Exception, *details: Any) -> None:
        if isinstance(error, self.throws):
            log.warning("The database failed, so %s will be tried again: %s", self.name, str(error).strip())


def wake(task: Task, chat_id: int) -> None:
    try:
        task.delay(chat_id)
    except BrokerDown as error:
        log.warning("The broker is down; the sweep will catch up: %s", error)


@shared_task(base=Job)
def take_turns(chat_id: int) -> None:
    _for_a_stretch(take_turns, chat_id, lambda: take_turn(chat_id, partial(wake, send_replies), _TURNS))


@shared_task(base=Job)
def send_replies(chat_id: int) -> None:
    try:
        _for_a_stretch(send_replies, chat_id, lambda: send_next(chat_id, _SENDING, renders=False))
    except NeedsRendering:
        wake(send_document, chat_id)


@shared_task(base=Job)
def send_document(chat_id: int) -> None:
    with suppress(Crowded):
        if send_next(chat_id, _DOCUMENTS, renders=True):
            wake(send_replies, chat_id)


@shared_task(base=Job)
def keep_appointments() -> None:
    """Whatever falls due by the clock. Its replies leave with the next sweep."""
    note_pulse(Pulse.Part.DOCUMENTS)
    if _keeping_appointments.acquire(blocking=False):  # a long round must not gather the queue's other threads
        try:
            remind_of_forgotten_bills()
            drop_expired_questions()
            send_due_reports()
        finally:
            _keeping_appointments.release()


@shared_task(base=Job)
def back_up() -> None:
    nightly()


@shared_task(base=Job)
def prune() -> None:
    pruning.prune()


@shared_task(base=Job)
def sweep() -> None:
    """Wake whatever the broker dropped, a dead worker left, or a pause has held back."""
    now = timezone.now()
    for chat_id in _idle_chats(Update.objects.filter(done_at=None, received_at__lt=now - OVERDUE), Lease.Job.TURNS):
        wake(take_turns, chat_id)
    for chat_id in _idle_chats(unsent().filter(not_before__lte=now), Lease.Job.SENDING):
        wake(send_replies, chat_id)
    note_pulse(Pulse.Part.BEAT)


def _idle_chats(work: QuerySet[Any], job: Lease.Job) -> list[int]:
    """Members' go first. The rest are picked by chance, so that none is passed over for ever."""
    chats = dict(work.order_by().values_list("chat_id", "member_id"))
    idle = chats and chats.keys() - set(busy_chats(job).filter(chat__in=work.values("chat")))
    return sorted(idle, key=lambda chat_id: (chats[chat_id] is None, random()))[:WOKEN_A_SWEEP]


def _for_a_stretch(task: Task, chat_id: int, do_next: Callable[[], bool]) -> None:
    with suppress(Crowded):
        for _ in range(AT_A_STRETCH):
            if not do_next() or stopping.is_set():
                return
        wake(task, chat_id)


_TURNS = Shares(SHARE["turns"], partial(wake, take_turns))
_SENDING = Shares(SHARE["sending"], partial(wake, send_replies))
_DOCUMENTS = Shares(SHARE["documents"], partial(wake, send_document))
