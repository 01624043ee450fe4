"""Where every message lands first, whatever it came through."""

import logging
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from agentbot.models import Chat, Lease, Update
from agentbot.trail import following
from store.checks import printable
from store.compiled import compiled
from store.redaction import without_secrets

MAX_TEXT = 8192  # twice what Telegram lets through
# After a week of silence Telegram starts its ids again, anywhere.
IDS_REUSED_AFTER = timedelta(days=7)
_START = re.compile(r"/start(?:@\w+)?\s+(\S+)", re.IGNORECASE)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Incoming:
    key: str
    channel: str
    address: int
    kind: str
    text: str = ""
    sender_id: int | None = None
    sender_name: str = ""
    forwarded: bool = False
    message_id: int | None = None
    sent_at: datetime | None = None
    album: str = ""
    file: dict[str, str | int] | None = None


@compiled
def _chat_at(channel: str, address: int) -> QuerySet[Chat]:
    return Chat.objects.filter(channel=channel, address=address)


def chat_at(channel: str, address: int) -> Chat:
    if known := _chat_at.first(channel, address):  # looking first spares SQLite a write transaction
        return known
    with transaction.atomic():
        chat, new = Chat.objects.get_or_create(channel=channel, address=address)
        if new:
            Lease.objects.bulk_create(Lease(chat=chat, job=job) for job in Lease.Job)
    return chat


def accept(incoming: Incoming) -> Update:
    """Store it once, however often it is delivered."""
    update = Update(
        key=incoming.key,
        chat=chat_at(incoming.channel, incoming.address),
        kind=incoming.kind,
        text=_kept_words(incoming),
        sender_id=incoming.sender_id,
        sender_name=printable(incoming.sender_name)[:130],
        forwarded=incoming.forwarded,
        message_id=incoming.message_id,
        sent_at=incoming.sent_at or timezone.now(),
        album=incoming.album[:40],
        file=incoming.file,
    )
    try:
        with transaction.atomic():
            update.save()
    except IntegrityError:
        stored = Update.objects.get(key=incoming.key)
        if update.received_at - stored.received_at < IDS_REUSED_AFTER:
            return stored
        Update.objects.filter(pk=stored.pk).update(key=f"earlier:{stored.pk}")
        return accept(incoming)
    with following(update.pk):
        log.info("Stored: %s, %s, as %s.", update.chat, update.kind, update.key)
    return update


def _kept_words(incoming: Incoming) -> str:
    """A pasted link or key would reach the model and the admin. The door blanks an invite itself, once it is read."""
    # One letter past the limit is enough for its turn to refuse it.
    text = printable(incoming.text[: MAX_TEXT + 1]).strip()
    if invite_code(incoming.kind, incoming.sender_id, text):
        return text
    return without_secrets(text).ljust(len(text) * (len(text) > MAX_TEXT), "…")


def invite_code(kind: str, sender_id: int | None, text: str) -> str | None:
    match = _START.fullmatch(text) if kind == Update.Kind.TEXT and sender_id is not None else None
    return match[1] if match else None


def unanswered_in(chat_id: int) -> QuerySet[Update]:
    return Update.objects.filter(chat=chat_id, done_at=None).order_by("pk")
