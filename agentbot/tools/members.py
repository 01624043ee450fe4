from typing import Annotated, Literal

from django.conf import settings
from django.utils.translation import gettext as _

from agentbot import subscriptions
from agentbot.cards import Card, noted, said, shown
from agentbot.models import Schedule
from agentbot.telegram.client import invite_link
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower
from store.errors import Refused
from store.models import Member
from store.selectors.shops import the_member
from store.services.members import INVITE_LIFE, invite, remove_member
from store.signin import signin_link


@tool("members")
def members(
    ctx: Context,
    do: Annotated[Literal["list", "invite", "remove"], Lower] = "list",
    role: Annotated[Literal["staff", "owner"], Lower] = "staff",
    name: str = "",
) -> Card:
    """List, invite or remove the people who work the shop."""
    actor = ctx.actor
    actor.must_own(_("see or change the members"))
    if do == "remove":
        return _remove(ctx, the_member(ctx.shop, name))
    if do == "list":
        return shown("members", members=ctx.shop.members.filter(active=True).exclude(telegram_id=None).order_by("pk"))
    if ctx.hearsay:
        raise Refused(_("A forward or a photo cannot invite anyone."))
    code = invite(actor, role=role)
    card = shown("invite", code=code, link=invite_link(code), role=role, days=INVITE_LIFE.days)
    card.secret = True
    return card


def _remove(ctx: Context, member: Member) -> Card:
    ctx.actor.must_confirm(f"remove:{member.pk}", _("Remove {name} from the shop?").format(name=member.name))
    remove_member(ctx.actor, member)
    lines = [_("{name} can no longer reach the shop. Unused invites are void.").format(name=member.name)]
    if member.is_owner:
        # An owner may have kept a customer's link, or have had reports sent to an address of their own.
        subscriptions.void_offers(ctx.actor)
        lines.append(_("So are customers' khata links that nobody has opened."))
        emailed = ctx.shop.schedules.exclude(email="").exclude(state=Schedule.State.CANCELLED)
        if addresses := sorted({each.email for each in emailed}):
            lines.append(_("Reports are still emailed to {addresses}.").format(addresses=", ".join(addresses)))
    return noted(" ".join(lines))


@tool("members")
def admin(ctx: Context) -> Card:
    """Send the writer a one-time link to the admin site."""
    if not settings.KIRANA_PUBLIC_URL:
        raise Refused(_("The admin is open only on the shop's computer: run `kirana signin` there."))
    link = signin_link(ctx.actor.member, settings.KIRANA_PUBLIC_URL)
    card = said(_("This signs you in once, within 15 minutes:\n{link}").format(link=link))
    card.secret = True
    return card
