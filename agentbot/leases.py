"""One worker at a time for each of a chat's jobs. A dead worker's lease lapses within seconds."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from agentbot.models import Lease

LIFE = timedelta(seconds=7)
HEARTBEAT_SECONDS = 2

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another worker has taken over; this one must write nothing more."""


@dataclass(frozen=True)
class Held:
    row: QuerySet[Lease]

    def renew(self) -> None:
        """Call this first in each transaction: it fences the write as well as extending the lease."""
        if not self.row.update(until=timezone.now() + LIFE):
            raise LeaseLost


@contextmanager
def holding(chat_id: int, job: Lease.Job) -> Iterator[Held | None]:
    """The lease, kept alive while the block runs; None if another worker has it."""
    now, token = timezone.now(), uuid.uuid4()
    lease = Lease.objects.filter(chat_id=chat_id, job=job)
    if not lease.filter(Q(until=None) | Q(until__lt=now)).update(token=token, until=now + LIFE):
        yield None
        return
    held, over = Held(lease.filter(token=token)), threading.Event()
    threading.Thread(target=_keep_alive, args=(held, over), daemon=True).start()
    try:
        yield held
    except LeaseLost:
        log.warning("Chat %s: another worker took over its %s.", chat_id, job)
    finally:
        over.set()
        held.row.update(token=None, until=None)


def busy_chats(job: Lease.Job) -> QuerySet[Lease, int]:
    return Lease.objects.filter(job=job, until__gte=timezone.now()).values_list("chat_id", flat=True)


def _keep_alive(held: Held, over: threading.Event) -> None:
    while not over.wait(HEARTBEAT_SECONDS):
        try:
            held.renew()
        except LeaseLost:
            return
        except DatabaseError as error:
            log.warning("Could not renew a lease: %s", error)
        finally:
            connection.close()
