"""Questions about the business. Each only reads."""

from uuid import uuid4

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Card, document, first_few, shown
from agentbot.tools.khata_words import standing
from billing.reports.buying import bought
from billing.reports.drawer import drawer_now
from billing.reports.hours import busy_hours
from billing.reports.periods import Period
from billing.reports.sales import TOP_ITEMS, invoices_in, sales_in, sales_of, sales_to, total_in
from billing.reports.shelves import dead_stock
from billing.reports.spending import spending_in
from khata.models import Mode, Party
from khata.selectors import balance
from store.books import Actor
from store.models import Member, Product, Shop

LISTED = 10
BAR_LENGTH = 10


def sales(actor: Actor, span: Period) -> Card:
    sold, is_today = sales_in(actor.shop, span, top=TOP_ITEMS), span == Period(actor.today, actor.today)
    return shown(
        "sales",
        title=_("Today") if is_today else span,
        sales=sold,
        top=sold.items,
        earlier=span.previous,
        earlier_paise=total_in(actor.shop, span.previous),
        drawer=drawer_now(actor.shop) if is_today else None,
        **legend(actor.member),
    )


def deck(actor: Actor, span: Period) -> Card:
    actor.must_own(_("see the deck"))
    return _with_files(actor, span, _("Sales analysis"), "deck", "chart")


def pack(actor: Actor, span: Period) -> Card:
    actor.must_own(_("have the accountant's pack"))
    files_gstr1 = invoices_in(actor.shop, span).filter(scheme=Shop.Scheme.REGULAR).exists()
    return _with_files(actor, span, _("Accountant's pack"), "workbook", *["gstr1"] * files_gstr1)


def _with_files(actor: Actor, span: Period, title: str, *kinds: str) -> Card:
    """The findings are added when the files are made, outside the turn."""
    card = shown("heading", title=title, period=span)
    details = {"period": [str(span.first), str(span.last)], "pair": uuid4().hex if kinds[1:] else None}
    card.documents = [document(kind, actor.shop.pk, **details) for kind in kinds]
    return card


def best(actor: Actor, span: Period) -> Card:
    items = sales_in(actor.shop, span).items
    earners = sorted((each for each in items if each.margin_paise > 0), key=lambda each: -each.margin_paise)
    return shown("best", period=span, top=items[:LISTED], earners=earners[:LISTED] if actor.member.is_owner else [])


def dead(actor: Actor, span: Period) -> Card:
    idle, owner = dead_stock(actor.shop, span), actor.member.is_owner
    # The order alone would tell staff something of the costs.
    rows = idle if owner else sorted(idle, key=lambda each: each.product.name)
    return shown("dead", **first_few(rows), period=span, owner=owner, worth=sum(each.cost_paise or 0 for each in idle))


def hours(actor: Actor, span: Period) -> Card:
    rows = busy_hours(actor.shop, span)
    peak = max(rows, key=lambda hour: hour.bills, default=None)
    bars = [(hour, "▇" * -(-hour.bills * BAR_LENGTH // peak.bills)) for hour in rows] if peak else []
    return shown("hours", period=span, bars=bars, peak=peak)


def spending(actor: Actor, span: Period) -> Card:
    actor.must_own(_("see purchases and losses"))
    spent, earlier = spending_in(actor.shop, span), spending_in(actor.shop, span.previous)
    sold = sales_in(actor.shop, span, top=0)
    left = sold.margin_paise - spent.expenses_paise
    return shown(
        "spending", **first_few(spent.expenses), period=span, spent=spent, earlier=earlier, sales=sold, left=left
    )


def item(actor: Actor, product: Product, span: Period) -> Card:
    changes = product.price_changes.select_related("voucher").order_by("-pk")[:50]
    return shown(
        "item",
        product=product,
        period=span,
        sold=sales_of(product, span),
        earlier=sales_of(product, span.previous),
        bought=bought(product).select_related("purchase__voucher", "purchase__supplier")[:5],
        changes=[each for each in changes if each.before["price_paise"] != each.after["price_paise"]][:5],
        owner=actor.member.is_owner,
    )


def customer(actor: Actor, party: Party, span: Period) -> Card:
    sold, earlier = (sales_to(party, days) for days in (span, span.previous))
    facts = {"party": party, "standing": standing(party, balance(party)), "top": sold.items[:LISTED]}
    return shown("customer", period=span, sales=sold, earlier=earlier, **facts)


def legend(reader: Member) -> Arguments:
    cash_labels = [
        ("sales", _("Cash sales")),
        ("customer", _("Khata")),
        ("supplier", _("Suppliers")),
        ("purchases", _("Purchases")),
        ("expenses", _("Expenses")),
        ("owner", _("Owner")),
        ("upi", _("Bank")),
        ("refunds", _("Refunds")),
    ]
    return {"modes": Mode.choices, "cash_labels": cash_labels, "owner": reader.is_owner}


BY_KIND = {"sales": sales, "deck": deck, "best": best, "dead": dead, "hours": hours, "spending": spending}
