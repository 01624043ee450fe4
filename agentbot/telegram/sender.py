"""One reply to Telegram, with its failures sorted into those that last and those that pass."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import httpx
from django.utils.translation import gettext as _
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from agentbot.attachments import File
from agentbot.cards import escape, plain
from agentbot.inbox import chat_at
from agentbot.models import Chat, Reply
from agentbot.outbox import MESSAGE_LIMIT, button_data, units
from agentbot.telegram import client, pace
from agentbot.transport import TryLater, Undeliverable

ROW_WIDTH = 32  # letters that fit across a phone
MAX_FILE_BYTES = 50 * 1024 * 1024
LONGEST_SLEEP = 3  # a longer pause holds no thread
NEVER_REACHED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
GATEWAY_TIMEOUT = re.compile(r"\b504\b|gateway time-?out", re.IGNORECASE)  # the library keeps no status

log = logging.getLogger(__name__)


def check_way(reply: Reply) -> None:
    """Asked before any document is made."""
    if reply.chat.blocked and not (reply.update and reply.update.chat_id == reply.chat_id):
        raise Undeliverable("They have blocked the bot, or have not written to it yet.")
    if reply.unclear_sends or (reply.documents and reply.attempts > 1):
        # The one resend, and making a document again, both wait until Telegram is answering.
        with _sorting_failures(reply, sends=False):
            client.call(lambda bot: bot.get_me())


def wait_for_room(reply: Reply) -> None:
    while pause := pace.pause_for_chat(reply):
        if pause > LONGEST_SLEEP:
            raise TryLater("The chat's limit is reached.", timedelta(seconds=pause), may_have_arrived=False)
        pace.sleep(pause)
    pace.wait_for_bot()


def send(reply: Reply, files: list[File]) -> None:
    chat, file = reply.chat, files[0] if files else None
    # Someone who saw no answer may enter the same thing again.
    doubt = _("An earlier reply may not have reached you. Check the books before you enter anything again.")
    with_doubt = f"{reply.html}\n\n⚠️ {escape(doubt)}"
    if tells := chat.missed_a_reply and not file and units(with_doubt) <= MESSAGE_LIMIT:
        reply.html = with_doubt
    with _sorting_failures(reply):
        try:
            if file and file.size > MAX_FILE_BYTES:
                raise BadRequest(_("It is over Telegram's limit of 50 MB. Download it from the admin."))
            _send(reply, file)
        except BadRequest as error:
            log.warning("Telegram refuses reply %s, so its words go alone: %s", reply.pk, error)
            _send_bare(reply, _("I could not send that file. {reason}").format(reason=error) if file else "")
    if chat.blocked or tells:
        Chat.objects.filter(pk=chat.pk).update(blocked=False, missed_a_reply=chat.missed_a_reply and not tells)


def report_failure(reply: Reply) -> None:
    if reply.member and reply.member.active:
        Chat.objects.filter(pk=reply.chat_id, blocked=False).update(missed_a_reply=True)


@contextmanager
def _sorting_failures(reply: Reply, *, sends: bool = True) -> Iterator[None]:
    try:
        yield
    except ChatMigrated as error:
        moved = chat_at(Chat.Channel.TELEGRAM, error.new_chat_id)
        reply.chat.replies.filter(status=Reply.Status.WAITING).update(chat=moved)
        raise TryLater("The group has a new address.", timedelta(), may_have_arrived=False) from error
    except Forbidden as error:
        Chat.objects.filter(pk=reply.chat_id).update(blocked=True)
        raise Undeliverable(str(error)) from error
    except BadRequest as error:
        raise Undeliverable(str(error)) from error
    except TelegramError as error:
        pause = error.retry_after if isinstance(error, RetryAfter) else 2 ** min(reply.attempts - 1, 3)
        # With no HTTP error behind it, Telegram itself answered, and said no.
        silent = isinstance(error.__cause__, httpx.HTTPError)
        unclear = not isinstance(error.__cause__, NEVER_REACHED) if silent else bool(GATEWAY_TIMEOUT.search(str(error)))
        raise TryLater(
            type(error).__name__,
            pause if isinstance(pause, timedelta) else timedelta(seconds=pause),
            may_have_arrived=sends and unclear,
            was_refused=not silent and not isinstance(error, RetryAfter),
        ) from error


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


def _send_bare(reply: Reply, warning: str) -> None:
    """With no markup, buttons or file for Telegram to refuse."""
    text = "\n".join(filter(None, [plain(reply.html), warning and f"⚠️ {warning}"]))
    client.call(lambda bot: bot.send_message(reply.chat.address, text, disable_web_page_preview=True))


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
