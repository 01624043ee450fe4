"""Long polling that stores each update before Telegram hears that it arrived."""

import logging
import threading
import time

from django.db import DatabaseError, InterfaceError, connection
from telegram.error import Conflict, InvalidToken, TelegramError

from agentbot import tasks
from agentbot.inbox import accept
from agentbot.telegram import client
from agentbot.telegram.reading import read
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
    # All are stored before any is answered, so that none seems to have been sent after another's reply.
    chats = [accept(incoming).chat_id for update in updates if (incoming := read(update))]
    for update in updates:
        if query := update.callback_query:
            _stop_spinner(query.id)
    for chat_id in dict.fromkeys(chats):
        tasks.wake(tasks.take_turns, chat_id)
    return updates[-1].update_id + 1 if updates else offset


def _stop_spinner(query_id: str) -> None:
    client.start(lambda bot: bot.answer_callback_query(query_id))
