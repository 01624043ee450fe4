from collections import Counter
from typing import Annotated, Literal

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agentbot.cards import Ask, Card, Option
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Lower
from agentbot.tools.bill_cards import invoice_card
from billing.models import Invoice, InvoiceLine
from billing.selectors.invoices import returnable, standing_invoices, the_invoice
from billing.services import returns
from khata.models import Party
from khata.selectors import of_party, resolve_party, the_party
from store.errors import Refused
from store.measures import measure_of
from store.selectors.catalogue import resolve_among, the_product
from store.units import ONE

SEARCHED_SALES = 50


class Returned(Strict):
    item: str
    qty: str = ""
    damaged: bool = False


@tool()
def take_back(
    ctx: Context,
    items: list[Returned],
    invoice: str = "",
    customer: str = "",
    refund: Annotated[Literal["cash", "upi", "card", "khata"] | None, Lower] = None,
) -> Card:
    """A customer returns goods. Exchange: also bill."""
    if not items:
        raise Refused(_("Say which goods came back."))
    # A bill may carry a name that has no khata.
    by_name = Q(party=None, buyer_name__iexact=customer)
    unlisted = (
        customer
        and resolve_party(ctx.shop, customer).verdict != "match"
        and standing_invoices(ctx.shop).filter(by_name).exists()
    )
    party = the_party(ctx.shop, customer, Party.Kind.CUSTOMER) if customer and not unlisted else None
    whose = of_party(party) if party else by_name if unlisted else Q()
    sale = the_invoice(ctx.shop, invoice) if invoice else None
    sales = [sale] if sale else standing_invoices(ctx.shop).filter(whose) if customer else []
    sold = ctx.shop.products.filter(pk__in=InvoiceLine.objects.filter(invoice__in=sales).values("product"))
    goods = []
    for each in items:
        product = the_product(ctx.shop, each.item, resolve_among(sold, each.item))
        milli = measure_of(product, each.qty) if each.qty else None if product.is_loose else ONE
        goods.append(returns.Back(product, milli, each.damaged))
    if sale is None:
        theirs = _latest_sale(ctx, goods, whose)
        walk_ins = _latest_sale(ctx, goods, Q(buyer_name=""))
        if theirs and theirs.buyer_name and not customer:
            # A refund must not land on some other customer's khata.
            return _ask_whose(ctx, [theirs, *filter(None, [walk_ins])])
        sale = theirs or walk_ins
    if sale is None:
        raise Refused(_("I cannot find one sale that holds all of that. Give the invoice's number."))
    ctx.arguments["invoice"] = sale.reference
    return invoice_card(returns.take_back(ctx.actor, sale, goods, refund=refund or "", party=party))


def _latest_sale(ctx: Context, goods: list[returns.Back], whose: Q) -> Invoice | None:
    sales = standing_invoices(ctx.shop).filter(whose, original=None, lines__product=goods[0].product)
    for sale in sales.order_by("-pk").distinct()[:SEARCHED_SALES]:
        left: Counter[int] = Counter()
        for line, milli in returnable(sale).items():
            left[line.product_id] += milli
        if all(left[back.product.pk] >= (back.quantity_milli or 1) for back in goods):
            return sale
    return None


def _ask_whose(ctx: Context, sales: list[Invoice]) -> Card:
    options = [
        Option(
            " · ".join([sale.buyer_name or _("A walk-in"), date_format(sale.day, "j M")]),
            "take_back",
            ctx.arguments | {"invoice": sale.reference},
        )
        for sale in sales
    ]
    return Card(asks=[Ask(_("Who is returning it?"), [*options, Option(_("Someone else"))])])
