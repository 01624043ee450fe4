"""One reply to Telegram, with its failures sorted into those that last and those that pass."""

from datetime import timedelta

import httpx
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from agentbot.attachments import File
from agentbot.models import Reply
from agentbot.outbox import button_data
from agentbot.telegram import client
from agentbot.transport import TryLater, Undeliverable

ROW_WIDTH = 32  # letters that fit across a phone
NEVER_REACHED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


def send(reply: Reply, files: list[File]) -> None:
    try:
        _send(reply, files[0] if files else None)
    except (BadRequest, Forbidden, ChatMigrated) as error:
        raise Undeliverable(str(error)) from error
    except TelegramError as error:
        pause = error.retry_after if isinstance(error, RetryAfter) else 2 ** min(reply.attempts - 1, 5)
        # With no HTTP error behind it, Telegram itself answered, and said no.
        unclear = isinstance(error.__cause__, httpx.HTTPError) and not isinstance(error.__cause__, NEVER_REACHED)
        pause = pause if isinstance(pause, timedelta) else timedelta(seconds=pause)
        raise TryLater(type(error).__name__, pause, may_have_arrived=unclear) from error


def _send(reply: Reply, file: File | None) -> None:
    to, text, keys = reply.chat.address, reply.html or None, _keyboard(reply)
    if file is None:
        client.call(
            lambda bot: bot.send_message(to, text or "", "HTML", reply_markup=keys, disable_web_page_preview=True)
        )
    else:
        client.call(
            lambda bot: (bot.send_photo if file.is_picture else bot.send_document)(
                to, file.content, caption=text, filename=file.name, parse_mode="HTML", reply_markup=keys
            )
        )


def _keyboard(reply: Reply) -> InlineKeyboardMarkup | None:
    """Buttons in a row are equally wide, so a row holds as many as its longest label allows."""
    rows: list[list[InlineKeyboardButton]] = []
    group = None
    for position, button in enumerate(reply.buttons):
        url = button["arguments"].get("url")
        key = InlineKeyboardButton(
            button["label"], url=url, callback_data=None if url else button_data(reply, position)
        )
        row = [*rows[-1], key] if rows and group == button["arguments"].get("question") else []
        if row and max(len(each.text) for each in row) * len(row) <= ROW_WIDTH and len(row) <= 4:
            rows[-1] = row
        else:
            rows.append([key])
        group = button["arguments"].get("question")
    return InlineKeyboardMarkup(rows) if rows else None
