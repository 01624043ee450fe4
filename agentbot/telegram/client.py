"""One Bot on one event loop for the whole process. Sharing a Bot between loops fails every second call."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings
from django.utils.translation import gettext as _

from store.errors import Refused

if TYPE_CHECKING:
    from telegram import Bot

Result = TypeVar("Result")

log = logging.getLogger(__name__)
_starting = threading.Lock()
_names: dict[str, str | None] = {}


def start(request: Callable[["Bot"], Awaitable[Result]]) -> Future[Result]:
    with _starting:
        bot, loop = _connect(settings.TELEGRAM_BOT_TOKEN, settings.TELEGRAM_API_URL)

    async def run() -> Result:
        return await request(bot)

    return asyncio.run_coroutine_threadsafe(run(), loop)


def call(request: Callable[["Bot"], Awaitable[Result]]) -> Result:
    return start(request).result()


def download(file_id: str) -> bytes:
    from telegram.error import TelegramError

    async def fetch(bot: "Bot") -> bytearray:
        return await (await bot.get_file(file_id)).download_as_bytearray(read_timeout=60)

    try:
        return bytes(call(fetch))
    except TelegramError as error:
        log.warning("Could not download a file: %s", error)
        raise Refused(_("Telegram would not give me that file. Please send it again.")) from error


def show_typing(chat_id: int) -> None:
    """Not waited for, and of no matter if it fails."""
    if settings.TELEGRAM_BOT_TOKEN:
        start(lambda bot: bot.send_chat_action(chat_id, "typing"))


def learn_name() -> None:
    """Ask Telegram for the bot's name, once. Tools cannot, since they run under the shop's lock."""
    token = settings.TELEGRAM_BOT_TOKEN
    if token and token not in _names:
        from telegram.error import TelegramError

        try:
            _names[token] = call(lambda bot: bot.get_me()).username
        except TelegramError as error:
            log.warning("Could not ask Telegram for the bot's name: %s", error)


def invite_link(code: str) -> str | None:
    name = _names.get(settings.TELEGRAM_BOT_TOKEN)
    return f"https://t.me/{name}?start={code}" if name else None


@cache
def _connect(token: str, url: str) -> tuple["Bot", asyncio.AbstractEventLoop]:
    from telegram import Bot  # slow to import, and the terminal does without it
    from telegram.request import HTTPXRequest

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="telegram", daemon=True).start()
    request = HTTPXRequest(read_timeout=10, media_write_timeout=60)
    return Bot(token, base_url=f"{url}/bot", base_file_url=f"{url}/file/bot", request=request), loop
