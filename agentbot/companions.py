"""Telegram delivers an album, a forward with its comment, and a long paste as several updates. Each is one turn.

Only a message that shows such a sign waits for more. An ordinary one goes straight to the model.
"""

import time
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from agentbot.inbox import unanswered_in
from agentbot.leases import Held
from agentbot.models import Chat, Update
from store.compiled import compiled

WINDOW = timedelta(seconds=1.5)
SPLIT_FROM = 3500  # clients cut a paste at a line's end, a little short of 4096
MAX_PARTS = 12
JOINABLE = (Update.Kind.TEXT, Update.Kind.PHOTO, Update.Kind.VOICE)


def gather(update: Update, lease: Held) -> None:
    if update.chat.channel != Chat.Channel.TELEGRAM or update.kind not in JOINABLE:
        return
    while len(update.with_parts) < MAX_PARTS:
        latest = update.with_parts[-1]
        if following := _following.first(update.chat_id, update.pk):
            if not _belongs(update, following):
                return
            following.part_of, following.member, following.done_at = update, update.member, timezone.now()
            lease.save(following, "part_of", "member", "done_at")
            update.with_parts.append(following)
        elif _expects_more(latest) and timezone.now() - latest.received_at < WINDOW:
            time.sleep(0.05)
        else:
            return


def has_late_part(update: Update) -> bool:
    following = _following.first(update.chat_id, update.pk)
    return following is not None and len(update.with_parts) < MAX_PARTS and _belongs(update, following)


@compiled
def _following(chat_id: int, update_id: int) -> QuerySet[Update]:
    return unanswered_in(chat_id).filter(pk__gt=update_id)[:1]


def _expects_more(part: Update) -> bool:
    return bool(part.album) or part.forwarded or len(part.text) >= SPLIT_FROM


def _belongs(update: Update, following: Update) -> bool:
    latest = update.with_parts[-1]
    if following.kind not in JOINABLE or following.message_id is None or following.text.startswith("/"):
        return False
    if latest.album and latest.album == following.album:
        return True
    if abs(following.sent_at - latest.sent_at) > 2 * WINDOW:
        return False
    if len(latest.text) >= SPLIT_FROM:
        return following.kind == Update.Kind.TEXT
    # One comment, before the forwards or after them.
    commented = any(not part.forwarded for part in update.with_parts)
    return not update.text.startswith("/") if following.forwarded else latest.forwarded and not commented
