"""Where every message lands first, whatever it came through."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from agentbot.models import Chat, Lease, Update
from store.checks import printable

MAX_TEXT = 8192  # twice what Telegram lets through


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


def chat_at(channel: str, address: int) -> Chat:
    with transaction.atomic():
        chat, new = Chat.objects.get_or_create(channel=channel, address=address)
        if new:
            Lease.objects.bulk_create(Lease(chat=chat, job=job) for job in Lease.Job)
    return chat


@transaction.atomic
def accept(incoming: Incoming) -> Update:
    """Store it once, however often it is delivered."""
    details = {
        "chat": chat_at(incoming.channel, incoming.address),
        "kind": incoming.kind,
        # One letter past the limit is enough for its turn to refuse it.
        "text": printable(incoming.text[: MAX_TEXT + 1]).strip(),
        "sender_id": incoming.sender_id,
        "sender_name": printable(incoming.sender_name)[:130],
        "forwarded": incoming.forwarded,
        "message_id": incoming.message_id,
        "sent_at": incoming.sent_at or timezone.now(),
        "album": incoming.album[:40],
        "file": incoming.file,
    }
    return Update.objects.get_or_create(key=incoming.key, defaults=details)[0]
