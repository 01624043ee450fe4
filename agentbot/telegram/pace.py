"""Keeping to Telegram's limits on sending. With Redis, every worker counts against the same ones."""

import logging
import math
import threading
import time
from functools import cache, partial

from django.conf import settings
from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter

from agentbot.models import Reply
from agentbot.waiting import give_back_connection

IN_A_CHAT = RateLimitItemPerSecond(3, 3)  # one a second, and a short burst passes
IN_A_GROUP = RateLimitItemPerMinute(20)

log = logging.getLogger(__name__)
_line = threading.Lock()


def pause_for_chat(reply: Reply) -> float:
    """Seconds until its chat has room. With none to wait, the room is taken."""
    address = reply.chat.address
    pause = _take(IN_A_GROUP if address < 0 else IN_A_CHAT, str(address))
    return 0 if pause and address > 0 and _is_awaited(reply) else pause


def wait_for_bot() -> None:
    """Replies that wait stand in line, or at the limit newer ones would keep taking their room."""
    take = partial(_take, RateLimitItemPerSecond(math.ceil(settings.KIRANA_SENDS_A_SECOND)), "all")
    if _line.locked() or take():
        give_back_connection()
        with _line:
            while pause := take():
                sleep(pause)


def sleep(seconds: float) -> None:
    give_back_connection()
    time.sleep(seconds)


def _is_awaited(reply: Reply) -> bool:
    """Someone who wrote after our last reply reached them is setting the pace, with a customer waiting."""
    if not reply.update or reply.update.chat_id != reply.chat_id:
        return False
    before = reply.chat.replies.filter(pk__lt=reply.pk).values_list("sent_at", flat=True).last()
    return before is not None and before <= reply.update.received_at


def _take(limit: RateLimitItem, key: str) -> float:
    if not settings.KIRANA_SENDS_A_SECOND:
        return 0
    limiter = _limiter(settings.REDIS_URL)
    try:
        if limiter.hit(limit, key):
            return 0
        return max(limiter.get_window_stats(limit, key).reset_time - time.time(), 0.001)
    except StorageError as error:
        log.warning("Redis is down, so only Telegram's own refusals pace this send: %s", error.storage_error)
        return 0


@cache
def _limiter(url: str) -> MovingWindowRateLimiter:
    options = {"socket_timeout": 2, "socket_connect_timeout": 2} if url else {}
    # The library spells a socket's address in its own way.
    address = url.replace("redis+socket://", "redis+unix://") or "memory://"
    return MovingWindowRateLimiter(storage_from_string(address, wrap_exceptions=True, **options))
