"""Storing Telegram's updates, whether they were polled for or posted to the webhook."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import telegram
from django.conf import settings
from django.db import DataError
from django.utils import timezone

from agentbot import tasks
from agentbot.cards import Arguments
from agentbot.flood import place_in_minute
from agentbot.inbox import accept
from agentbot.models import Chat, Update
from agentbot.telegram import client
from agentbot.telegram.reading import read

log = logging.getLogger(__name__)


def take_in(updates: Iterable[Arguments]) -> None:
    """When this returns they are committed, and Telegram may be told so."""
    # All are stored before any is answered, so that none seems to have been sent after another's reply.
    chats = [chat_id for update in updates if (chat_id := _store(update))]
    for chat_id in dict.fromkeys(chats):
        tasks.wake(tasks.take_turns, chat_id)


def _store(raw: Arguments) -> int | None:
    try:
        update = telegram.Update.de_json(raw)
        incoming = read(update)
    except Exception:
        # Refusing it would only have it sent again for a day, ahead of everyone else's.
        log.exception("Telegram's update %s cannot be read, and is passed over.", raw.get("update_id"))
        return None
    if change := update.my_chat_member:
        chat = Chat.objects.filter(channel=Chat.Channel.TELEGRAM, address=change.chat.id)
        chat.update(blocked=change.new_chat_member.status in (telegram.ChatMember.BANNED, telegram.ChatMember.LEFT))
    if not incoming:
        return None
    limit = settings.KIRANA_MESSAGES_A_MINUTE
    place = place_in_minute("taken", incoming.address, incoming.sent_at or timezone.now(), incoming.key)
    if limit and place > limit:
        if place > limit + 1:
            return None  # the first that was too many is answered for them all
        incoming = replace(incoming, kind=Update.Kind.FLOOD, file=None)
    try:
        stored = accept(incoming)
    except DataError, OverflowError:
        log.exception("Telegram's update %s cannot be stored, and is passed over.", update.update_id)
        return None
    if query := update.callback_query:
        client.start(lambda bot: bot.answer_callback_query(query.id))  # stops the button's spinner
    return stored.chat_id
