"""Sending a chat's replies in order. Telegram takes no key, so a send that timed out may have arrived."""

import logging
import os
from datetime import timedelta

import httpx
from django.db import transaction
from django.utils import timezone
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from agentbot.attachments import attachment
from agentbot.leases import Held, holding
from agentbot.models import Lease, Reply
from agentbot.outbox import button_data
from agentbot.telegram import client

MAX_UNCLEAR_SENDS = 2  # so the owner sees a reply twice at worst
GIVE_UP_AFTER = timedelta(days=1)
ROW_WIDTH = 32  # letters that fit across a phone

os.environ.setdefault("PTB_TIMEDELTA", "1")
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
    if reply.unclear_sends >= MAX_UNCLEAR_SENDS or timezone.now() - reply.created_at > GIVE_UP_AFTER:
        reply.status = Reply.Status.FAILED
        return _save(reply, lease)
    file = attachment(reply)
    reply.attempts += 1
    reply.unclear_sends += 1
    _save(reply, lease)
    try:
        _send(reply, file)
        reply.status = Reply.Status.SENT
    except (BadRequest, Forbidden, ChatMigrated) as error:
        log.warning("Reply %s was refused: %s", reply.pk, error)
        reply.status, reply.error = Reply.Status.FAILED, str(error)[:200]
    except TelegramError as error:
        log.warning("Reply %s will be tried again: %s", reply.pk, error)
        reply.error = type(error).__name__  # the text may hold the token
        reply.unclear_sends -= _surely_not_sent(error)
        pause = error.retry_after if isinstance(error, RetryAfter) else min(2 ** (reply.attempts - 1), 30)
        reply.not_before = timezone.now() + (pause if isinstance(pause, timedelta) else timedelta(seconds=pause))
    return _save(reply, lease)


def _surely_not_sent(error: TelegramError) -> bool:
    """Telegram answered with an error, or was never reached."""
    cause = error.__cause__
    never_reached = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
    return not isinstance(cause, httpx.HTTPError) or isinstance(cause, never_reached)


def _send(reply: Reply, file: tuple[str, bytes] | None) -> None:
    to, text, keyboard = reply.chat.address, reply.html, _keyboard(reply)
    if file:
        name, content = file
        client.call(
            lambda bot: bot.send_document(
                to, content, filename=name, caption=text or None, parse_mode="HTML", reply_markup=keyboard
            )
        )
    else:
        client.call(
            lambda bot: bot.send_message(
                to, text, parse_mode="HTML", reply_markup=keyboard, disable_web_page_preview=True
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


@transaction.atomic
def _save(reply: Reply, lease: Held) -> None:
    lease.renew()
    reply.save(update_fields=["status", "attempts", "unclear_sends", "error", "not_before"])
