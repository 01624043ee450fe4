"""From one of Telegram's updates to a row of the inbox."""

from dataclasses import replace
from datetime import timedelta

import telegram
from django.conf import settings

from agentbot.inbox import Incoming
from agentbot.models import Chat, Update
from store.checks import printable

Kind = Update.Kind


def read(update: telegram.Update) -> Incoming | None:
    """None for what needs no answer."""
    chat, sender = update.effective_chat, update.effective_user
    if not sender or sender.is_bot:
        return None
    incoming = Incoming(
        # Ids can start again lower, so they are only ever compared for equality.
        key=f"{settings.TELEGRAM_BOT_TOKEN.rpartition(':')[0][:20]}:{update.update_id}",
        channel=Chat.Channel.TELEGRAM,
        address=chat.id if chat else sender.id,
        kind=Kind.OTHER,
        sender_id=sender.id,
        sender_name=sender.full_name,
    )
    message = update.message or update.edited_message
    if chat and chat.type != telegram.Chat.PRIVATE:
        # Only what is addressed to the bot is answered, and none of it is kept.
        text = (update.message and update.message.text) or ""
        return replace(incoming, kind=Kind.GROUP) if text.startswith(("/", "@")) else None
    if update.callback_query:
        return replace(incoming, kind=Kind.TAP, text=update.callback_query.data or "")
    if not message:
        return None
    kind, file = (Kind.EDIT, None) if update.edited_message else _content(message)
    return replace(
        incoming,
        kind=kind,
        file=file,
        text="" if kind == Kind.VOICE else message.text or message.caption or "",
        forwarded=bool(message.forward_origin or message.via_bot),
        message_id=message.message_id,
        sent_at=message.date,
        album=message.media_group_id or "",
    )


def _content(message: telegram.Message) -> tuple[str, dict[str, str | int] | None]:
    if message.photo:
        return Kind.PHOTO, {"id": message.photo[-1].file_id, "size": message.photo[-1].file_size or 0}
    if voice := message.voice:
        seconds = int(voice.duration.total_seconds()) if isinstance(voice.duration, timedelta) else voice.duration
        return Kind.VOICE, {"id": voice.file_id, "size": voice.file_size or 0, "seconds": seconds}
    if (file := message.document) and not message.animation:
        kind = Kind.PHOTO if (file.mime_type or "").startswith("image/") else Kind.FILE
        return kind, {"id": file.file_id, "size": file.file_size or 0, "name": printable(file.file_name or "")}
    return Kind.TEXT if message.text else Kind.OTHER, None
