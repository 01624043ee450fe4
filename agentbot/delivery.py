"""Sending a chat's replies in order. Neither Telegram nor email takes a key, so a timed-out send may have arrived."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from agentbot import mail
from agentbot.attachments import attachments
from agentbot.leases import Held, holding
from agentbot.models import Chat, Lease, Reply
from agentbot.telegram import sender
from agentbot.transport import TryLater, Undeliverable

MAX_UNCLEAR_SENDS = 2  # so that it is seen twice at worst
GIVE_UP_AFTER = timedelta(days=1)

log = logging.getLogger(__name__)


def send_waiting(chat_id: int) -> None:
    waiting = Reply.objects.filter(chat_id=chat_id, status=Reply.Status.WAITING).select_related("chat")

    def due() -> Reply | None:
        first = waiting.first()
        return first if first and first.not_before <= timezone.now() else None

    while due():
        with holding(chat_id, Lease.Job.SENDING) as lease:
            if lease is None:
                return
            while reply := due():
                _try(reply, lease)


def _try(reply: Reply, lease: Held) -> None:
    if reply.unclear_sends >= MAX_UNCLEAR_SENDS or (
        reply.attempts and timezone.now() - reply.created_at > GIVE_UP_AFTER
    ):
        reply.status = Reply.Status.FAILED
        return _save(reply, lease)
    files = attachments(reply)
    reply.attempts += 1
    reply.unclear_sends += 1
    _save(reply, lease)
    try:
        (mail.send if reply.chat.channel == Chat.Channel.EMAIL else sender.send)(reply, files)
        reply.status = Reply.Status.SENT
    except Undeliverable as error:
        log.warning("Reply %s cannot be delivered: %s", reply.pk, error)
        reply.status, reply.error = Reply.Status.FAILED, str(error)[:200]
    except TryLater as error:
        log.warning("Reply %s will be tried again: %s", reply.pk, error)
        reply.error, reply.not_before = str(error)[:200], timezone.now() + error.pause
        reply.unclear_sends -= not error.may_have_arrived
    return _save(reply, lease)


@transaction.atomic
def _save(reply: Reply, lease: Held) -> None:
    lease.renew()
    reply.save(update_fields=["status", "attempts", "unclear_sends", "error", "not_before"])
    if reply.status == Reply.Status.FAILED and reply.chat.channel == Chat.Channel.EMAIL:
        mail.report_failure(reply)
