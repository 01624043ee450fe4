"""Forgetting old conversations. The books are never touched: a voucher keeps its own summary."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from agentbot.models import Reply, Update, Upload

UPLOAD_LIFE = timedelta(days=1)
# Telegram can deliver a message again for a day, and only its row tells that it is not new.
SHORTEST_LIFE = timedelta(days=2)
AT_A_TIME = 200


def prune() -> None:
    now = timezone.now()
    _delete(Upload.objects.filter(created_at__lt=now - UPLOAD_LIFE).only("pk"))
    _delete(Session.objects.filter(expire_date__lt=now))
    _delete(Update.objects.filter(member=None, done_at__lt=now - SHORTEST_LIFE))
    if settings.KIRANA_KEEP_DAYS:
        long_ago = now - max(timedelta(days=settings.KIRANA_KEEP_DAYS), SHORTEST_LIFE)
        _delete(Update.objects.filter(done_at__lt=long_ago))
        _delete(Reply.objects.filter(update=None, created_at__lt=long_ago))


def _delete(rows: QuerySet[Any]) -> None:
    """A few at a time, with a pause in which a waiting bill can take SQLite's one write lock."""
    while some := list(rows.order_by().values_list("pk", flat=True)[:AT_A_TIME]):
        rows.filter(pk__in=some).delete()
        if len(some) == AT_A_TIME:
            time.sleep(0.1)
