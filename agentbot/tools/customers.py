from typing import Annotated

from django.utils.translation import gettext as _

from agentbot.cards import Card, noted, recorded
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Rupees, about
from agentbot.tools.khata_words import standing
from khata.selectors import balance, the_party
from khata.services.parties import PartyDetails, describe_party, merge_parties, open_khata
from store.money import rupees


@tool("customers")
def person(
    ctx: Context,
    name: str,
    new: bool = False,
    phone: str | None = None,
    nickname: str | None = None,
    gstin: str | None = None,
    address: str | None = None,
    state: str | None = None,
    credit_limit: Rupees | None = None,
    rename: str | None = None,
) -> Card:
    """Open a khata (new=true) or change its details."""
    details = PartyDetails(rename, nickname, phone, gstin, address, state, credit_limit)
    if new:
        ctx.actor.must_confirm(f"open:{name}", _("Open a new khata for “{name}”?").format(name=name))
        party = open_khata(ctx.actor, name=name, details=details)
    else:
        party = the_party(ctx.shop, name)
        describe_party(ctx.actor, party, details)
    return recorded("person", party=party, standing=standing(party, balance(party)))


@tool("customers")
def merge(ctx: Context, name: Annotated[str, about("The duplicate")], into: str) -> Card:
    """Make two khatas one."""
    duplicate, kept = the_party(ctx.shop, name), the_party(ctx.shop, into)
    merge_parties(ctx.actor, duplicate=duplicate, into=kept)
    words = _("{duplicate} is now part of {name}'s khata, which stands at {balance}.")
    return noted(words.format(duplicate=duplicate, name=kept, balance=rupees(balance(kept))))
