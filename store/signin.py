"""One-time links into the admin. Signing in moves `last_login`, which ends every link made before it."""

import secrets
from datetime import datetime

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils import timezone

from store.books import Actor, open_books
from store.models import Member


class _Tokens(PasswordResetTokenGenerator):
    """Lasts PASSWORD_RESET_TIMEOUT."""

    key_salt = "kirana.signin"

    def _now(self) -> datetime:
        # Django takes the process's local time, and the one that checks a link is not the one that made it.
        return timezone.now().replace(tzinfo=None)

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Django drops the microseconds, which would spare a link used within a second of the last sign-in.
        return f"{user.pk}:{user.username}:{user.password}:{user.last_login}:{timestamp}"


def signin_link(member: Member, base_url: str) -> str:
    """Refused for a member who was removed."""
    with open_books(Actor(member, via="admin")):
        user = User.objects.filter(member=member).first()
        if user is None:
            # The random part keeps it clear of any name given to createsuperuser.
            username = f"member{member.pk}-{secrets.token_hex(3)}"
            user = User.objects.create_user(username, first_name=member.name, is_staff=True)
            Member.objects.filter(pk=member.pk).update(user=user)
    member.user = user
    return base_url.rstrip("/") + reverse("signin", args=[member.pk, _Tokens().make_token(user)])


def link_holder(member_id: int, token: str) -> Member | None:
    """Whose link this is, while it still works. Asking does not use it up."""
    members = Member.objects.filter(pk=member_id, active=True, user__is_active=True)
    member = members.select_related("user", "shop").first()
    return member if member and _Tokens().check_token(member.user, token) else None


def use_up_links(user: User) -> bool:
    """True for only one of two people who press the same link's button at once."""
    return bool(User.objects.filter(pk=user.pk, last_login=user.last_login).update(last_login=timezone.now()))
