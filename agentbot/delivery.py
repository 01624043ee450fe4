"""Sending a chat's replies in order. Neither Telegram nor email takes a key, so a timed-out send may have arrived."""

import logging
import time
from contextlib import ExitStack, nullcontext, suppress
from datetime import timedelta

from django.db import Error
from django.db.models import QuerySet, Subquery
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agentbot import mail
from agentbot.attachments import File, attachments
from agentbot.cards import escape
from agentbot.leases import Held, holding
from agentbot.models import Chat, Lease, Reply
from agentbot.outbox import channels_sent_to, unsent
from agentbot.shares import Shares
from agentbot.telegram import sender
from agentbot.trail import following
from agentbot.transport import TryLater, Undeliverable
from store.compiled import compiled
from store.redaction import without_secrets

MAX_UNCLEAR_SENDS = 2  # so that it is seen twice at worst
MAX_CUT_SENDS = 6  # these may never have left, and every message is owed its answer
MAX_RENDERINGS = 12  # a document that keeps killing its worker must not block the chat for ever
GIVE_UP_AFTER = timedelta(days=1)  # of being refused; an outage is waited out
LAST_REPLIES_SECONDS = 5
COUNTS = ("attempts", "unclear_sends", "cut_sends", "renderings")
PROGRESS = (*COUNTS, "status", "refused_since", "error", "not_before", "sent_at")

log = logging.getLogger(__name__)


class NeedsRendering(Exception):
    """The next reply carries a document, which is another queue's work."""


def send_next(chat_id: int, shares: Shares | None = None, *, renders: bool = True) -> bool:
    """Try the oldest waiting reply. Returns whether another is due."""
    if shares and shares.has_queued(chat_id):
        return False
    with holding(chat_id, Lease.Job.SENDING) as lease:
        if lease is None:
            return False
        reply = _oldest.first(chat_id)
        if reply and reply.chat.channel not in channels_sent_to():
            return False
        if reply and reply.not_before <= timezone.now():
            if reply.documents and not renders:
                raise NeedsRendering
            with following(reply.update_id), shares.one(reply.member, chat_id) if shares else nullcontext():
                _try(reply, lease)
    # Looking after the release catches a reply whose own worker found the lease taken.
    return any(reply.not_before <= timezone.now() for reply in _oldest(chat_id))


@compiled
def _oldest(chat_id: int) -> QuerySet[Reply]:
    # Found apart from the join, with which SQLite 3.54 would walk every reply that the chat was ever sent.
    oldest = Reply.objects.filter(chat=chat_id, status=Reply.Status.WAITING).values("pk")[:1]
    return Reply.objects.filter(pk=Subquery(oldest)).select_related("chat", "member")


def send_last_replies() -> None:
    """On stopping: those of the turns that have just been finished, which no worker here will now be woken for."""
    deadline = time.monotonic() + LAST_REPLIES_SECONDS
    with suppress(Error):
        for chat_id in set(unsent().values_list("chat_id", flat=True)):
            with suppress(NeedsRendering):
                while time.monotonic() < deadline and send_next(chat_id, renders=False):
                    pass


def _try(reply: Reply, lease: Held) -> None:
    channel, stored = mail if reply.chat.channel == Chat.Channel.EMAIL else sender, reply.html
    reply.attempts, cut_before = reply.attempts + 1, reply.cut_sends
    try:
        if reply.cut_sends >= MAX_CUT_SENDS:
            raise Undeliverable("Its worker stopped each time that it was being sent.")
        if reply.member and not reply.member.active:
            raise Undeliverable("They are no longer a member.")
        with translation.override(reply.member.language if reply.member else "en"), ExitStack() as open_files:
            channel.check_way(reply)
            for file in (files := _files(reply, lease)):
                open_files.enter_context(file.body)
            channel.wait_for_room(reply)
            reply.cut_sends += 1  # until its outcome is saved
            lease.save(reply, *COUNTS)
            left_at = timezone.now()  # an answer to it can reach us before Telegram's receipt does
            channel.send(reply, files)
        reply.status, reply.sent_at = Reply.Status.SENT, left_at
        log.info("Reply %s sent.", reply.pk)
    except TryLater as error:
        _put_off(reply, error)
    except Undeliverable as error:
        reply.status, reply.error = Reply.Status.FAILED, str(error)[:200]
    has_failed = reply.status == Reply.Status.FAILED
    if reply.status != Reply.Status.SENT:
        fate = "cannot be delivered" if has_failed else "will be tried again"
        log.warning("Reply %s %s: %s", reply.pk, fate, reply.error)
    reply.cut_sends = cut_before
    # An invite or a sign-in link is kept only until it has gone.
    reply.html = stored if reply.status == Reply.Status.WAITING else without_secrets(stored)
    with lease.writing() if has_failed else nullcontext():
        lease.save(reply, "html", *PROGRESS)
        if has_failed:
            channel.report_failure(reply)


def _put_off(reply: Reply, error: TryLater) -> None:
    now = timezone.now()
    reply.error, reply.not_before = str(error)[:200], now + error.pause
    reply.unclear_sends += error.may_have_arrived
    reply.refused_since = (reply.refused_since or now) if error.was_refused else None
    if reply.unclear_sends >= MAX_UNCLEAR_SENDS or now - (reply.refused_since or now) > GIVE_UP_AFTER:
        reply.status = Reply.Status.FAILED


def _files(reply: Reply, lease: Held) -> list[File]:
    if not reply.documents:
        return []
    if reply.renderings >= MAX_RENDERINGS:
        failure = _("I could not make that file. {reason}").format(reason=_("The server's log has the cause."))
        log.error("Reply %s: its worker died each time that it made the document.", reply.pk)
        reply.html = f"{reply.html}\n⚠️ {escape(failure)}".strip()
        return []
    reply.renderings += 1
    lease.save(reply, "renderings")
    files = attachments(reply)
    reply.renderings = 0
    return files
