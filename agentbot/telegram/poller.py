"""Long polling that stores each update before Telegram hears that it arrived. Beside a webhook, it only watches."""

import logging
import threading
import time
import warnings
from contextlib import suppress

from django.db import Error, connection
from telegram.error import Conflict, InvalidToken, TelegramError

from agentbot.health import note_pulse
from agentbot.models import Pulse
from agentbot.telegram import client, webhook
from agentbot.telegram.intake import take_in
from store.errors import Refused

WAIT_SECONDS = 25
WATCH_SECONDS = 5
LONGEST_PAUSE = 4
DEAF_AFTER_FAILURES = 3  # one or two are usual around a restart

log = logging.getLogger(__name__)
# The typed method fails a whole batch for one update that it cannot read.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


def poll(stopping: threading.Event) -> None:
    offset, failures, has_worked, crossed = None, 0, False, False
    while not stopping.is_set():
        began, pause = time.monotonic(), 0.01  # a server that answers at once must not be asked in a tight loop
        try:
            if crossed and (hook := webhook.ours()):
                trouble, pause = webhook.trouble(hook), WATCH_SECONDS
            else:
                # The first does not wait, so that the health check passes at once.
                offset, trouble, crossed = poll_once(offset, WAIT_SECONDS * has_worked), "", False
            note_pulse(Pulse.Part.TELEGRAM, trouble)
            failures, has_worked = 0, True
        except (TelegramError, Error) as error:
            # A token that has worked is not given up on: any 401 or 404 on the way looks the same.
            if isinstance(error, InvalidToken) and not has_worked:
                raise Refused(client.explain(error)) from None
            # A webhook is never removed from here: it may be the live shop's.
            crossed |= isinstance(error, Conflict)
            failures += 1
            _report(error, failures)
            began, pause = time.monotonic(), min(0.25 * 2 ** min(failures, 6), LONGEST_PAUSE)
        stopping.wait(pause - (time.monotonic() - began))


def poll_once(offset: int | None, wait_seconds: int) -> int | None:
    """Returns the next offset. Asking with it is what acknowledges these updates."""
    asked = {"offset": offset, "timeout": wait_seconds, "allowed_updates": client.WANTED}
    updates = client.call(lambda bot: bot.do_api_request("getUpdates", asked, read_timeout=wait_seconds + 10))
    take_in(updates)
    # With nothing left to acknowledge, an offset could only hide ids that start again lower.
    return updates[-1]["update_id"] + 1 if updates else None


def _report(error: Exception, failures: int) -> None:
    trouble = client.explain(error) if isinstance(error, TelegramError) else "Messages cannot be stored."
    log.warning("%s Polling will be tried again: %s", trouble, str(error).strip())
    connection.close()
    if failures >= DEAF_AFTER_FAILURES:
        with suppress(Error):
            note_pulse(Pulse.Part.TELEGRAM, trouble)
