"""One worker at a time for each of a chat's jobs. A dead worker's lease lapses within seconds."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error, InterfaceError, InternalError, OperationalError, connection, transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from agentbot.models import Lease
from store.services.rows import change_rows, save_fields, values_of

LIFE = timedelta(seconds=6)
HEARTBEAT_SECONDS = 2
PASSING = (OperationalError, InterfaceError, InternalError)  # the database is away or full, or has cut us off

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another worker has taken over; this one must write nothing more."""


@dataclass
class Held:
    which: dict[str, object]  # its chat, job and token
    claimed_at: datetime
    is_fenced: bool = False

    def renew(self) -> None:
        """First in a transaction, this fences its writes: nobody can take the lease until they commit."""
        if not change_rows(Lease, self.which, {"until": timezone.now() + LIFE}):
            raise LeaseLost

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that commits only while this worker has the lease. One inside another is part of it."""
        if self.is_fenced:
            yield
            return
        with transaction.atomic():
            self.renew()
            self.is_fenced, began = True, time.monotonic()
            try:
                yield
                if time.monotonic() - began > HEARTBEAT_SECONDS:
                    self.renew()
            finally:
                self.is_fenced = False

    def save(self, row: Model, *fields: str) -> None:
        """A lease that was claimed a moment ago needs no renewing, so one statement can both check it and write."""
        is_fresh = (timezone.now() - self.claimed_at).total_seconds() < HEARTBEAT_SECONDS
        ours = (Lease, self.which)
        if not (is_fresh and change_rows(type(row), {"id": row.pk}, values_of(row, fields), provided=ours)):
            with self.writing():
                save_fields(row, *fields)


@contextmanager
def holding(chat_id: int, job: Lease.Job) -> Iterator[Held | None]:
    """The lease, kept alive while the block runs; None if another worker has it."""
    now, token = timezone.now(), uuid.uuid4()
    which: dict[str, object] = {"chat": chat_id, "job": job}
    was_free = change_rows(Lease, which | {"until": None}, {"token": token, "until": now + LIFE})
    if not (was_free or _take_over(Lease.objects.filter(**which), token)):
        yield None
        return
    held, over, lapses = Held(which | {"token": token}, now), threading.Event(), False
    threading.Thread(target=_keep_alive, args=(held, over), daemon=True).start()
    try:
        yield held
    except LeaseLost:
        log.warning("Chat %s: another worker took over its %s.", chat_id, job)
    except PASSING:
        lapses = True  # which spaces out the next tries, so that a full disk does not use them all up at once
        raise
    finally:
        over.set()
        if not lapses:
            change_rows(Lease, held.which, {"token": None, "until": None})


@transaction.atomic
def _take_over(lease: QuerySet[Lease], token: uuid.UUID) -> bool:
    """One that is locked is in the middle of a long write. Waiting for it would only tie up a connection."""
    now = timezone.now()
    lapsed = lease.filter(Q(until=None) | Q(until__lt=now)).select_for_update(skip_locked=True)
    return bool(lapsed.values_list("pk") and lease.update(token=token, until=now + LIFE))


def busy_chats(job: Lease.Job) -> QuerySet[Lease, int]:
    return Lease.objects.filter(job=job, until__gte=timezone.now()).values_list("chat_id", flat=True)


def _keep_alive(held: Held, over: threading.Event) -> None:
    while not over.wait(HEARTBEAT_SECONDS):
        try:
            if not held.is_fenced:
                held.renew()
        except LeaseLost:
            return
        except Error as error:
            log.warning("Could not renew a lease: %s", error)
        finally:
            connection.close()
