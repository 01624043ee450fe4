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
from store.compiled import compiled
from store.errors import NeedsApproval, Refused, Unclear
from store.gst import financial_year
from store.models import Member, NumberSeries, Shop, Voucher
from store.services.rows import save_fields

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
_guarded: ContextVar[Member | None] = ContextVar("guarded", default=None)


@contextmanager
def open_books(actor: Actor) -> Iterator[Shop]:
    """A transaction holding the shop's lock. Read what you check inside it; call nothing slow.

    Inside another, it is part of that one. To carry on there after a refusal, wrap the call in `all_or_nothing`.
    """
    with transaction.atomic(savepoint=False) if _guarded.get() is actor.member else all_or_nothing(actor):
        if _holder.get() is not actor.member:
            shop = _locked.first(actor.member.shop_id)
            if not (shop and _still_active(actor.member)):
                raise Refused(_("You are no longer a member of this shop."))
            actor.member.shop = shop
        with _noting(_holder, actor.member):
            yield actor.shop


@compiled
def _locked(shop_id: int) -> QuerySet[Shop]:
    return Shop.objects.select_for_update(no_key=True).filter(pk=shop_id)


@compiled
def _still_active(member: Member) -> QuerySet[Member, int]:
    return Member.objects.filter(pk=member.pk, active=True).values_list("pk", flat=True)


@contextmanager
def all_or_nothing(actor: Actor) -> Iterator[None]:
    try:
        with transaction.atomic(), _noting(_guarded, actor.member):
            yield
    except Refused:
        actor.shop.refresh_from_db()  # the rollback does not reach the copy in memory
        raise


@contextmanager
def _noting(role: ContextVar[Member | None], member: Member) -> Iterator[None]:
    outer = role.set(member)
    try:
        yield
    finally:
        role.reset(outer)


def write_voucher(
    actor: Actor, kind: Voucher.Kind, summary: str, *, note: str = "", reverses: Voucher | None = None
) -> Voucher:
    voucher = draft_voucher(actor, kind, summary, note=note, reverses=reverses)
    voucher.save()
    return voucher


def draft_voucher(
    actor: Actor, kind: Voucher.Kind, summary: str, *, note: str = "", reverses: Voucher | None = None
) -> Voucher:
    now = actor.now
    return Voucher(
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
    return posted_since(kind, *lately(actor))


def lately(actor: Actor) -> tuple[Shop, date, datetime, int | None]:
    """The last few minutes, but for this message: it may repeat itself on purpose."""
    since = actor.now - A_FEW_MINUTES
    return actor.shop, timezone.localdate(since), since, actor.update_id


def posted_since(kind: str, shop: Shop, day: date, since: datetime, but_update: int | None) -> QuerySet[Voucher]:
    """Entries that still stand, newest first."""
    recent = Voucher.objects.filter(shop=shop, day__gte=day, kind=kind, created_at__gt=since, reversal=None)
    return (recent.exclude(update_id=but_update) if but_update else recent).order_by("-pk")


def next_number(voucher: Voucher, prefix: str) -> str:
    """Taken inside the posting's transaction, so a failure leaves no gap."""
    shop_id, year = voucher.shop_id, financial_year(voucher.day)
    series = _series.first(shop_id, prefix, year) or NumberSeries.objects.create(
        shop_id=shop_id, prefix=prefix, year=year
    )
    series.last += 1
    save_fields(series, "last")
    return f"{prefix}/{series.year}/{series.last:06}"


@compiled
def _series(shop_id: int, prefix: str, year: str) -> QuerySet[NumberSeries]:
    return NumberSeries.objects.filter(shop=shop_id, prefix=prefix, year=year)
