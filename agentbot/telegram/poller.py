"""Long polling that stores each update before Telegram hears that it arrived."""

import logging
import threading
import time

import telegram
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from telegram.error import Conflict, InvalidToken, TelegramError

from agentbot import tasks
from agentbot.inbox import Incoming, accept
from agentbot.models import Chat, Update
from agentbot.telegram import client
from store.errors import Refused

WAIT_SECONDS = 25
WANTED = ["message", "edited_message", "callback_query"]

log = logging.getLogger(__name__)


def poll(stopping: threading.Event) -> None:
    offset, failures = None, 0
    while not stopping.is_set():
        began = time.monotonic()
        try:
            offset = poll_once(offset, WAIT_SECONDS)
            failures = 0
        except InvalidToken:
            raise Refused(
                "Telegram does not know the token in TELEGRAM_BOT_TOKEN. Copy it again from @BotFather."
            ) from None
        except Conflict as error:
            # A webhook is never removed from here: it may be the live shop's.
            log.error("Something else is taking this bot's messages: %s", error)
            failures += 1
        except (TelegramError, DatabaseError, InterfaceError) as error:
            log.warning("Polling failed and will be tried again: %s", error)
            connection.close()
            failures += 1
        # A server that answers at once must not be asked in a tight loop.
        stopping.wait(min(0.25 * 2 ** min(failures, 6), 10) if failures else 0.01 - (time.monotonic() - began))


def poll_once(offset: int | None, wait_seconds: int) -> int | None:
    """Returns the next offset. Asking with it is what acknowledges these updates."""
    updates = client.call(lambda bot: bot.get_updates(offset, timeout=wait_seconds, allowed_updates=WANTED))
    for update in updates:
        if incoming := read(update):
            stored = accept(incoming)
            if query := update.callback_query:
                _stop_spinner(query.id)
            tasks.wake(tasks.take_turns, stored.chat_id)
    return updates[-1].update_id + 1 if updates else offset


def read(update: telegram.Update) -> Incoming | None:
    chat, sender, message = update.effective_chat, update.effective_user, update.message
    if not sender or sender.is_bot:
        return None
    kind, text = Update.Kind.OTHER, ""
    if chat and chat.type != telegram.Chat.PRIVATE:
        if not (message and (message.text or "").startswith("/")):
            return None
        kind = Update.Kind.GROUP
    elif update.callback_query:
        kind, text = Update.Kind.TAP, update.callback_query.data or ""
    elif update.edited_message:
        kind, text = Update.Kind.EDIT, update.edited_message.text or ""
    elif not message:
        return None
    elif message.text:
        kind, text = Update.Kind.TEXT, message.text
    bot_id = settings.TELEGRAM_BOT_TOKEN.rpartition(":")[0][:20]
    return Incoming(
        # Ids can start again lower, so they are only ever compared for equality.
        key=f"{bot_id}:{update.update_id}",
        channel=Chat.Channel.TELEGRAM,
        address=chat.id if chat else sender.id,
        kind=kind,
        text=text,
        sender_id=sender.id,
        sender_name=sender.full_name,
        forwarded=bool(message and (message.forward_origin or message.via_bot)),
    )


def _stop_spinner(query_id: str) -> None:
    client.start(lambda bot: bot.answer_callback_query(query_id))
