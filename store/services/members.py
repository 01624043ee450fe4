"""Who may reach a shop: one-time invites, joining and leaving."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from store.books import Actor, open_books
from store.checks import printable
from store.errors import Refused
from store.models import Invite, Member, Shop
from store.services.shops import create_shop

INVITE_LIFE = timedelta(days=2)


def invite(actor: Actor, *, role: str) -> str:
    actor.must_own(_("invite people"))
    with open_books(actor) as shop:
        return _issue(Invite(shop=shop, role=role))


@transaction.atomic
def invite_first_owner(shop: Shop | None = None) -> str:
    """A code for a new shop, or for one that nobody has joined. The last start-up's, which sits in a log, ends."""
    Invite.objects.filter(at_start_up=True, used_at=None).delete()
    return _issue(Invite(shop=shop, role=Member.Role.OWNER, at_start_up=True))


@transaction.atomic
def join(*, code: str, telegram_id: int, name: str) -> Member:
    now = timezone.now()
    live = Invite.objects.filter(code_hash=digest(code), used_at=None, expires_at__gt=now)
    found = live.first()
    # The conditional update is what lets only one of two racers in.
    if not found or not live.update(used_at=now):
        raise Refused(_("This invite is used, expired or mistyped. Ask the shop's owner for a new one."))
    shop = found.shop or create_shop(name="")
    Invite.objects.filter(shop=shop, at_start_up=True, used_at=None).delete()
    present = Member.objects.filter(telegram_id=telegram_id, active=True).first()
    if present and present.shop_id == shop.pk and (present.is_owner or present.role == found.role):
        raise Refused(_("You are already in this shop. The invite is still unused: forward it to the new person."))
    if present and present.is_owner and not present.shop.is_demo:
        # A forwarded link must not be able to lock an owner out of their books.
        raise Refused(_("This Telegram account owns {shop}, and works one shop only.").format(shop=present.shop))
    Member.objects.filter(telegram_id=telegram_id).update(active=False)
    name = " ".join(printable(name).split())[:100] or _("Member")
    return Member.objects.create(shop=shop, name=name, role=found.role, telegram_id=telegram_id)


def remove_member(actor: Actor, member: Member) -> None:
    actor.must_own(_("remove people"))
    with open_books(actor) as shop:
        if member.pk == actor.member.pk or member.telegram_id is None:
            raise Refused(_("You cannot remove yourself, or the shop's own computer."))
        shop.members.filter(pk=member.pk).update(active=False)
        # They may have made invites to come back with.
        Invite.objects.filter(shop=shop, used_at=None).delete()


def _issue(invite: Invite) -> str:
    code = new_code()
    invite.code_hash = digest(code)
    invite.expires_at = timezone.now() + INVITE_LIFE
    invite.save()
    return code


def new_code() -> str:
    return secrets.token_hex(16)


def digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
