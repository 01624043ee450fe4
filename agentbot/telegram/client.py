"""One Bot on one event loop for the whole process. Sharing a Bot between loops fails every second call."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache, lru_cache

from django.conf import settings
from django.utils.translation import gettext as _
lazy import httpx
lazy from telegram import Bot  # slow to import, and the terminal does without it
lazy from telegram.error import Conflict, InvalidToken, TelegramError
lazy from telegram.request import HTTPXRequest

from agentbot.waiting import KEEP_ALIVE_SECONDS, give_back_connection
from store.errors import Refused

READ_SECONDS = 10
TYPING_AFTER_SECONDS = 1  # a quicker answer needs no sign
WANTED = ["message", "edited_message", "callback_query", "my_chat_member"]


log = logging.getLogger(__name__)
_starting = threading.Lock()
_names: dict[str, str | None] = {}


def start[Result](request: Callable[[Bot], Awaitable[Result]]) -> Future[Result]:
    with _starting:
        bot, loop = _bot(settings.TELEGRAM_BOT_TOKEN, settings.TELEGRAM_API_URL), _loop()

    async def run() -> Result:
        return await request(bot)

    return asyncio.run_coroutine_threadsafe(run(), loop)


def call[Result](request: Callable[[Bot], Awaitable[Result]]) -> Result:
    give_back_connection()
    return start(request).result()


def explain(error: TelegramError) -> str:
    """For whoever runs the bot. The library's own words can repeat the token."""
    if isinstance(error, InvalidToken):
        return "Telegram does not know the token in TELEGRAM_BOT_TOKEN. Copy it again from @BotFather."
    if isinstance(error, Conflict):
        return "Another poller or a webhook is taking this bot's messages."
    return "Telegram cannot be reached. Check the network, and TELEGRAM_API_URL if it is set."


def download(file_id: str) -> bytes:
    async def fetch(bot: Bot) -> bytearray:
        return await (await bot.get_file(file_id)).download_as_bytearray(read_timeout=60)

    try:
        return bytes(call(fetch))
    except TelegramError as error:
        log.warning("Could not download a file: %s", error)
        raise Refused(_("Telegram would not give me that file. Please send it again.")) from error


@contextmanager
def typing(chat_id: int) -> Iterator[None]:
    """Shows "typing…" for as long as a wait lasts. It is of no matter if that fails."""

    async def keep_showing(bot: Bot) -> None:
        await asyncio.sleep(TYPING_AFTER_SECONDS)
        while True:
            await bot.send_chat_action(chat_id, "typing")
            await asyncio.sleep(4)  # it lasts five

    showing = start(keep_showing) if settings.TELEGRAM_BOT_TOKEN else Future()
    try:
        yield
    finally:
        showing.cancel()


def learn_name() -> bool:
    """Ask Telegram for the bot's name, once; False if it did not say. Tools cannot, under the shop's lock."""
    token = settings.TELEGRAM_BOT_TOKEN
    if token and token not in _names:
        try:
            _names[token] = call(lambda bot: bot.get_me()).username
        except TelegramError as error:
            log.warning("Could not ask Telegram for the bot's name: %s", error)
            return False
    return True


def invite_link(code: str) -> str | None:
    name = _names.get(settings.TELEGRAM_BOT_TOKEN)
    return f"https://t.me/{name}?start={code}" if name else None


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="telegram", daemon=True).start()
    return loop


@lru_cache(maxsize=1)
def _bot(token: str, url: str) -> Bot:
    limits = httpx.Limits(max_connections=100, keepalive_expiry=KEEP_ALIVE_SECONDS)
    request = HTTPXRequest(read_timeout=READ_SECONDS, media_write_timeout=60, httpx_kwargs={"limits": limits})
    return Bot(
        token, base_url=f"{url}/bot", base_file_url=f"{url}/file/bot", request=request, get_updates_request=request
    )
