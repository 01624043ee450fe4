from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot import subscriptions
from agentbot.cards import Card, noted, recorded, said, undo_button
from agentbot.telegram.client import invite_link
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from agentbot.tools.arguments import Lower, Rupees, about
from agentbot.tools.khata_cards import reminder_cards
from agentbot.tools.khata_words import standing
from khata.models import Party
from khata.selectors import balance, the_party
from khata.services.entries import open_balance
from khata.services.parties import PartyDetails, describe_party, merge_parties, open_khata
from store.errors import Refused
from store.money import rupees

Language = Literal["english", "hindi", "hinglish", "tamil"]


@tool("people")
def person(
    ctx: Context,
    name: str,
    new: bool = False,
    supplier: bool = False,
    opening: Rupees | None = None,
    phone: str | None = None,
    nickname: str | None = None,
    gstin: str | None = None,
    address: str | None = None,
    state: str | None = None,
    credit_limit: Rupees | None = None,
    language: Annotated[Language | None, Lower] = None,
    rename: str | None = None,
) -> Card:
    """Open a khata (new=true) or change its details."""
    details = PartyDetails(rename, nickname, phone, gstin, address, state, credit_limit, language)
    kind = Party.Kind.SUPPLIER if supplier else Party.Kind.CUSTOMER
    if new:
        ctx.actor.must_confirm(f"open:{name}", _("Open a new khata for “{name}”?").format(name=name))
        party = open_khata(ctx.actor, name=name, kind=kind, details=details)
    else:
        party = the_party(ctx.shop, name, kind if supplier else None)
        describe_party(ctx.actor, party, details)
    buttons = (
        [undo_button(open_balance(ctx.actor, party, -opening if party.is_supplier else opening))] if opening else []
    )
    return recorded(
        "person",
        *buttons,
        party=party,
        standing=standing(party, balance(party)) if ctx.actor.member.is_owner or not party.is_supplier else party.name,
    )


@tool(BUTTONS_ONLY)
def remind_in(ctx: Context, name: str, language: Language) -> list[Card]:
    party = the_party(ctx.shop, name, Party.Kind.CUSTOMER)
    describe_party(ctx.actor, party, PartyDetails(language=language))
    return reminder_cards(party)


@tool("people")
def merge(ctx: Context, name: Annotated[str, about("The duplicate")], into: str) -> Card:
    """Make two khatas one."""
    duplicate, kept = the_party(ctx.shop, name), the_party(ctx.shop, into)
    merge_parties(ctx.actor, duplicate=duplicate, into=kept)
    words = _("{duplicate} is now part of {name}'s khata, which stands at {balance}.")
    words = words.format(duplicate=duplicate, name=kept, balance=rupees(balance(kept)))
    if subscriptions.withdraw(ctx.actor, duplicate):
        words += " " + _("The duplicate's khata link no longer works; ask me for a new one.")
    return noted(words)


@tool("people")
def khata_link(ctx: Context, name: str, stop: bool = False) -> Card:
    """Let a customer get their own reminders and statement from the bot."""
    party = the_party(ctx.shop, name, Party.Kind.CUSTOMER)
    if stop:
        subscriptions.withdraw(ctx.actor, party)
        return noted(_("{name} gets no more messages from me.").format(name=party))
    if ctx.hearsay:
        raise Refused(_("A forward or a photo cannot share a khata."))
    code = subscriptions.offer(ctx.actor, party)
    words = _(
        "{name}, open this to see your khata with {shop} and get its reminders. It works once, within {days} days."
    )
    words = words.format(name=party, shop=ctx.shop, days=subscriptions.LINK_LIFE.days)
    card = said(f"{words}\n{invite_link(code) or f'/start {code}'}")
    card.secret = True
    return card
