from dataclasses import replace
from typing import Annotated, Literal

from agentbot.cards import Card, recorded, shown
from agentbot.toolbox import Context, tool
from agentbot.tools import report_cards
from agentbot.tools.arguments import Day, Lower, Rupees
from agentbot.tools.bill_cards import left_open
from billing.reports.periods import Period, named_period
from billing.services.closing import close_day, last_close
from khata.models import Party
from khata.selectors import the_party
from store.selectors.catalogue import the_product
from store.selectors.shops import owners

Kind = Literal["sales", "best", "dead", "hours", "spending", "deck", "close"]
PeriodName = Literal["today", "yesterday", "week", "last_week", "7_days", "month", "last_month", "year"]


@tool(only_reads=lambda call: call["kind"] != "close")
def report(
    ctx: Context,
    kind: Annotated[Kind, Lower] = "sales",
    period: PeriodName | None = None,
    start: Day | None = None,
    end: Day | None = None,
    item: str = "",
    customer: str = "",
    counted: Rupees | None = None,
) -> Card | list[Card]:
    """Sales, margin, drawer; one item's or customer's history; PPTX deck; or close the
    day with the counted cash. Weeks start Monday; end is included."""
    actor, today = ctx.actor, ctx.actor.today
    if kind == "close":
        return _close(ctx, counted)
    if start or end:
        span = Period(start or end or today, end or max(today, start or today))
    elif period:
        span = named_period(period, today)
    elif kind == "sales" and not (item or customer):
        span = Period(today, today)
    else:
        span = named_period("7_days" if kind == "deck" else "30_days", today)
    if item and kind != "deck":
        return report_cards.item(actor, the_product(ctx.shop, item), span)
    if customer and kind != "deck":
        return report_cards.customer(actor, the_party(ctx.shop, customer, Party.Kind.CUSTOMER), span)
    return report_cards.BY_KIND[kind](actor, span)


def _close(ctx: Context, counted_paise: int | None) -> list[Card]:
    before = last_close(ctx.shop)
    close = close_day(ctx.actor, counted_paise=counted_paise)
    member, facts = ctx.actor.member, {"close": close, "drawer": close.figures}
    if close == before:
        return [shown("close", again=True, **facts, **report_cards.legend(member))]
    # Staff may close, and the owner always hears how the drawer came out.
    told = [] if member.is_owner else owners(ctx.shop)
    copies = [replace(shown("close", by=member, **facts, **report_cards.legend(owner)), to=owner.pk) for owner in told]
    return [recorded("close", **facts, **report_cards.legend(member)), *copies, *left_open(ctx.actor)]
