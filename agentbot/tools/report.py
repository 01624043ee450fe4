from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Card, recorded, shown
from agentbot.toolbox import Context, tool
from agentbot.tools import report_cards
from agentbot.tools.arguments import Day, Lower, Rupees
from billing.reports.drawer import TOP_ITEMS, drawer_report
from billing.reports.periods import Period, named_period
from billing.reports.sales import sales_in, total_in
from billing.services.closing import close_day, last_close
from khata.models import Mode
from khata.selectors import the_party
from store.selectors.catalogue import the_product

Kind = Literal["sales", "best", "dead", "hours", "spending", "deck", "close"]
PeriodName = Literal["today", "yesterday", "week", "last_week", "7_days", "month", "last_month", "year"]


@tool()
def report(
    ctx: Context,
    kind: Annotated[Kind, Lower] = "sales",
    period: PeriodName | None = None,
    start: Day | None = None,
    end: Day | None = None,
    item: str = "",
    customer: str = "",
    counted: Rupees | None = None,
) -> Card:
    """Sales, margin and drawer against the period before; one item's or customer's history; PPTX deck; or close the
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
    if kind == "deck":
        return _deck(ctx, span)
    if item:
        return report_cards.item(actor, the_product(ctx.shop, item), span)
    if customer:
        return report_cards.customer(actor, the_party(ctx.shop, customer), span)
    return _sales(ctx, span) if kind == "sales" else report_cards.BY_KIND[kind](actor, span)


def _sales(ctx: Context, span: Period) -> Card:
    shop, today = ctx.shop, ctx.actor.today
    sales = sales_in(shop, span)
    is_today = span == Period(today, today)
    return shown(
        "sales",
        title=_("Today") if is_today else span,
        sales=sales,
        top=sales.items[:TOP_ITEMS],
        earlier=span.previous,
        earlier_paise=total_in(shop, span.previous),
        drawer=drawer_report(shop) if is_today else None,
        **_legend(ctx),
    )


def _deck(ctx: Context, span: Period) -> Card:
    """Its findings are added when it is rendered, outside the turn."""
    ctx.actor.must_own(_("see the deck"))
    card = shown("deck", period=span)
    card.document = {"deck": [span.first.isoformat(), span.last.isoformat()]}
    return card


def _close(ctx: Context, counted_paise: int | None) -> Card:
    before = last_close(ctx.shop)
    close = close_day(ctx.actor, counted_paise=counted_paise)
    facts = {"close": close, "drawer": close.figures, **_legend(ctx)}
    return shown("close", again=True, **facts) if close == before else recorded("close", **facts)


def _legend(ctx: Context) -> Arguments:
    cash_labels = [
        ("sales", _("Cash sales")),
        ("customer", _("Khata")),
        ("supplier", _("Suppliers")),
        ("purchases", _("Purchases")),
        ("expenses", _("Expenses")),
        ("owner", _("Owner")),
        ("upi", _("Bank")),
        ("refunds", _("Refunds")),
        ("difference", _("Close undone")),
    ]
    return {"modes": Mode.choices, "cash_labels": cash_labels, "owner": ctx.actor.member.is_owner}
