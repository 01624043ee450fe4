"""The rarer documents, and how documents look."""

from django.utils.translation import gettext as _

from agentbot.cards import Card, document, noted, said
from agentbot.toolbox import Context, tool
from agentbot.tools import report_cards
from agentbot.tools.arguments import Day
from agentbot.tools.khata_words import standing
from agentbot.uploads import latest_photo
from billing.reports.periods import Period, named_period
from khata.selectors import balance, the_party
from store.services.branding import read_logo, set_branding


@tool("documents")
def pack(ctx: Context, start: Day | None = None, end: Day | None = None) -> Card:
    """The accountant's workbook and GSTR-1 JSON. Both days are included."""
    today = ctx.actor.today
    span = (
        Period(start or (end or today).replace(day=1), end or today)
        if start or end
        else named_period("last_month", today)
    )
    return report_cards.pack(ctx.actor, span)


@tool("documents")
def statement(ctx: Context, name: str, since: Day | None = None) -> Card:
    """A khata as a PDF."""
    party = the_party(ctx.shop, name)
    if party.is_supplier:
        ctx.actor.must_own(_("see a supplier's account"))
    card = said(standing(party, balance(party)))
    card.documents = [document("statement", party.shop_id, party=party.pk, since=since and str(since))]
    return card


def _logo(ctx: Context, logo: bool | None = None, **_others: object) -> bytes | None:
    return read_logo(latest_photo(ctx.actor.member)) if logo else None if logo is None else b""


@tool("documents", prepare=_logo)
def brand(ctx: Context, logo: bool | None = None, colour: str | None = None, footer: str | None = None) -> Card:
    """Set the logo (false removes it), colour or footer of invoices, and show a preview."""
    if (logo, colour, footer) == (None, None, None):
        card = said(_("This is how your invoices look."))
    else:
        set_branding(ctx.actor, logo=ctx.prepared, colour=colour, footer=footer)
        card = noted(_("Your invoices look like this from now on."))
    card.documents = [document("preview", ctx.shop.pk)]
    return card
