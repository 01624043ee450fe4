"""Whether messages are getting through. Anyone may ask, so no answer names a shop or a person."""

import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from agentbot.models import Pulse, Update
from agentbot.outbox import unsent

PULSE_SECONDS = 5
DEAF_AFTER = timedelta(seconds=60)  # two long polls
BEAT_STOPPED_AFTER = timedelta(seconds=30)
OLD_AFTER = timedelta(minutes=2)

_noted: dict[str, tuple[float, str]] = {}


def note_pulse(part: Pulse.Part, trouble: str = "") -> None:
    """Written only every few seconds, unless the news has changed."""
    at, said = _noted.get(part, (-PULSE_SECONDS, ""))
    if trouble != said or time.monotonic() - at >= PULSE_SECONDS:
        pulse = Pulse(part=part, at=timezone.now(), trouble=trouble)
        Pulse.objects.bulk_create(
            [pulse], update_conflicts=True, unique_fields=["part"], update_fields=["at", "trouble"]
        )
        _noted[part] = (time.monotonic(), trouble)


def _pulse_trouble(part: Pulse.Part, life: timedelta, silence: str) -> str:
    pulse = Pulse.objects.filter(part=part, at__gt=timezone.now() - life).first()
    return pulse.trouble if pulse else silence


def _database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return ""


def _telegram() -> str:
    if not settings.TELEGRAM_BOT_TOKEN:
        return ""
    return _pulse_trouble(Pulse.Part.TELEGRAM, DEAF_AFTER, "The poller is not running, or Telegram does not answer it.")


def _beat() -> str:
    return _pulse_trouble(Pulse.Part.BEAT, BEAT_STOPPED_AFTER, "Beat, the broker or every worker has stopped.")


def _documents() -> str:
    return _pulse_trouble(Pulse.Part.DOCUMENTS, OLD_AFTER, "No worker is making documents, reports or backups.")


def _inbox() -> str:
    lately = timezone.now() - OLD_AFTER
    # A message that Retry has reopened has waited only since that tap.
    tap = Update.objects.filter(chat=OuterRef("chat"), pk__gt=OuterRef("pk"), done_at__gte=lately)
    old = Update.objects.filter(~Exists(tap), done_at=None, received_at__lt=lately)
    return "A message has waited over two minutes for its answer." * old.exists()


def _outbox() -> str:
    # An email is tried again minutes apart, and its owner hears if it fails.
    old = unsent().filter(email="", created_at__lt=timezone.now() - OLD_AFTER)
    return "A reply has waited over two minutes to be sent." * old.exists()


CHECKS: dict[str, Callable[[], str]] = {
    "database": _database,
    "telegram": _telegram,
    "beat": _beat,
    "documents": _documents,
    "inbox": _inbox,
    "outbox": _outbox,
}


def troubles(names: Iterable[str]) -> dict[str, str]:
    """What is wrong with each; empty where nothing is."""
    try:
        return {name: CHECKS[name]() for name in names}
    except Error:
        return {"database": "The database does not answer."}


@never_cache
def health(request: HttpRequest, check: str = "") -> JsonResponse:
    if check and check not in CHECKS:
        raise Http404
    found = troubles([check] if check else CHECKS)
    return JsonResponse(
        {name: trouble or "ok" for name, trouble in found.items()}, status=503 if any(found.values()) else 200
    )
