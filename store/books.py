"""What every write goes through: who is acting, the shop's lock, and the voucher."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from store.checks import check_text
from store.errors import NeedsApproval, Refused, Unclear
from store.gst import financial_year
from store.models import Member, NumberSeries, Shop, Voucher

A_FEW_MINUTES = timedelta(minutes=5)


@dataclass(frozen=True)
class Actor:
    member: Member
    via: str  # telegram, terminal, admin or command
    update_id: int | None = None
    granted: frozenset[str] = frozenset()  # concerns that a person has approved
    at: datetime | None = None  # only the demo's history is written with a past time

    @property
    def shop(self) -> Shop:
        return self.member.shop

    @property
    def now(self) -> datetime:
        return self.at or timezone.now()

    @property
    def today(self) -> date:
        return timezone.localdate(self.now)

    def must_own(self, what: str) -> None:
        if not self.member.is_owner:
            raise Refused(_("Only an owner can {what}.").format(what=what))

    def must_confirm(self, concern: str, question: str, *, instead: Unclear | None = None) -> None:
        """Any member may agree to this."""
        if concern not in self.granted:
            raise NeedsApproval(question, concern=concern, instead=instead)

    def must_confirm_repeat(self, earlier: Voucher) -> None:
        question = _("“{entry}” was entered a moment ago. Enter it a second time?").format(entry=earlier.summary)
        self.must_confirm(f"repeat:{earlier.pk}", question)

    def must_have_owner_confirm(self, concern: str, question: str, *, for_staff: str = "") -> None:
        """Even an owner is asked. Staff see `for_staff` where the question holds a cost."""
        if self.member.is_owner:
            self.must_confirm(concern, question)
        elif concern not in self.granted:
            raise NeedsApproval(for_staff or question, concern=concern, for_owner=question)

    def staff_must_ask(self, concern: str, question: str) -> None:
        if not self.member.is_owner:
            self.must_have_owner_confirm(concern, question)


_holder: ContextVar[Member | None] = ContextVar("holder", default=None)


@contextmanager
def open_books(actor: Actor) -> Iterator[Shop]:
    """A transaction holding the shop's lock. Read what you check inside it; call nothing slow."""
    if _holder.get() is actor.member:
        # One service calling another: the lock is held, and the shop in memory is the locked one.
        with all_or_nothing(actor):
            yield actor.shop
        return
    with all_or_nothing(actor):
        shop = Shop.objects.select_for_update(no_key=True).get(pk=actor.member.shop_id)
        if not Member.objects.filter(pk=actor.member.pk, active=True).exists():
            raise Refused(_("You are no longer a member of this shop."))
        actor.member.shop = shop
        outer = _holder.set(actor.member)
        try:
            yield shop
        finally:
            _holder.reset(outer)


@contextmanager
def all_or_nothing(actor: Actor) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except Refused:
        actor.shop.refresh_from_db()  # the rollback does not reach the copy in memory
        raise


def write_voucher(
    actor: Actor, kind: Voucher.Kind, summary: str, *, note: str = "", reverses: Voucher | None = None
) -> Voucher:
    now = actor.now
    return Voucher.objects.create(
        shop=actor.shop,
        kind=kind,
        day=timezone.localdate(now),
        shift=actor.shop.shift,
        member=actor.member,
        via=actor.via,
        update_id=actor.update_id,
        summary=Truncator(summary).chars(150)[:200],
        note=check_text(note, _("The note"), 200),
        reverses=reverses,
        created_at=now,
    )


def just_posted(actor: Actor, kind: Voucher.Kind) -> QuerySet[Voucher]:
    """Entries of the last few minutes that still stand, newest first. One message may repeat itself on purpose."""
    since = actor.now - A_FEW_MINUTES
    recent = Voucher.objects.filter(
        shop=actor.shop, day__gte=timezone.localdate(since), kind=kind, created_at__gt=since, reversal=None
    )
    return (recent.exclude(update_id=actor.update_id) if actor.update_id else recent).order_by("-pk")


def next_number(voucher: Voucher, prefix: str) -> str:
    """Taken inside the posting's transaction, so a failure leaves no gap."""
    series, _new = NumberSeries.objects.get_or_create(
        shop_id=voucher.shop_id, prefix=prefix, year=financial_year(voucher.day)
    )
    series.last += 1
    series.save(update_fields=["last"])
    return f"{prefix}/{series.year}/{series.last:06}"
