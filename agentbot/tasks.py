"""Celery tasks. They carry only a chat's id: the work itself is in the database, so a lost task loses nothing."""

import logging
from datetime import timedelta

from celery import Task, shared_task
from django.conf import settings
from django.utils import timezone
from kombu.exceptions import OperationalError

from agentbot.appointments import send_due_reports
from agentbot.backup import nightly
from agentbot.delivery import send_waiting
from agentbot.leases import busy_chats
from agentbot.models import Chat, Lease, Reply, Update, Upload
from agentbot.reminders import drop_expired_questions, remind_of_forgotten_bills
from agentbot.turns import run_turns

OVERDUE = timedelta(seconds=1)
UPLOAD_LIFE = timedelta(days=1)

log = logging.getLogger(__name__)


def wake(task: Task, chat_id: int) -> None:
    try:
        task.delay(chat_id)
    except OperationalError as error:
        log.warning("The broker is down; the sweep will catch up: %s", error)


@shared_task
def take_turns(chat_id: int) -> None:
    run_turns(chat_id, lambda addressee: wake(send_replies, addressee))


@shared_task
def send_replies(chat_id: int) -> None:
    if Chat.objects.filter(pk=chat_id, channel__in=_sent_to()).exists():
        send_waiting(chat_id)


@shared_task
def keep_appointments() -> None:
    """Whatever falls due by the clock. Its replies leave with the next sweep."""
    remind_of_forgotten_bills()
    drop_expired_questions()
    send_due_reports()
    Upload.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFE).delete()


@shared_task
def back_up() -> None:
    nightly()


@shared_task
def sweep() -> None:
    """Wake whatever the broker dropped, a dead worker left, or a pause has held back."""
    now = timezone.now()
    unanswered = Update.objects.filter(done_at=None, received_at__lt=now - OVERDUE)
    for chat_id in set(unanswered.exclude(chat__in=busy_chats(Lease.Job.TURNS)).values_list("chat_id", flat=True)):
        wake(take_turns, chat_id)
    unsent = Reply.objects.filter(status=Reply.Status.WAITING, chat__channel__in=_sent_to(), not_before__lte=now)
    for chat_id in set(unsent.exclude(chat__in=busy_chats(Lease.Job.SENDING)).values_list("chat_id", flat=True)):
        wake(send_replies, chat_id)


def _sent_to() -> list[str]:
    """The terminal and the counter page fetch their own replies."""
    return [Chat.Channel.EMAIL, *([Chat.Channel.TELEGRAM] if settings.TELEGRAM_BOT_TOKEN else [])]
