from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _

from agentbot.cards import Ask, Card, Option, recorded, undo_button
from agentbot.dispatch import all_or_nothing
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Day, Hidden, Rupees, about
from agentbot.tools.product import product_or_new
from store.books import open_books
from store.checks import check_amount
from store.measures import measure_of
from store.models import Movement
from store.selectors.shelves import older_packs
from store.services.movements import worth
from store.services.prices import Prices
from store.services.stock import Arrival, MayIncludeFound, receive_stock


class Goods(Strict):
    item: str
    qty: str
    cost: Annotated[Rupees | None, about("Per packet or kg, like mrp and price")] = None
    total: Annotated[Rupees | None, about("Line cost")] = None
    mrp: Rupees | None = None
    price: Rupees | None = None
    expiry: Day | None = None


@tool()
def receive(ctx: Context, items: list[Goods], found: Hidden[dict[int, bool] | None] = None) -> Card:
    """Stock came in."""
    actor, found = ctx.actor, found or {}
    try:
        with all_or_nothing(ctx), open_books(actor):
            arrivals = [_arrival(ctx, goods) for goods in items]
            arrivals = [replace(each, includes_found=found.get(each.product.pk)) for each in arrivals]
            voucher = receive_stock(actor, arrivals)
    except MayIncludeFound as doubt:
        options = [
            Option(label, "receive", ctx.arguments | {"found": found | {doubt.product.pk: yes}}, sorted(actor.granted))
            for label, yes in ((_("Yes, from this delivery"), True), (_("No, other stock"), False))
        ]
        return Card(asks=[Ask(str(doubt), options)])
    early = voucher.movements.filter(reason=Movement.Reason.SOLD_EARLY).values_list("product", "quantity_milli")
    lines = [
        {
            "product": arrival.product,
            "milli": arrival.quantity_milli,
            "costed": arrival.cost_paise is not None,
            "at_a_loss": arrival.cost_paise is not None and Prices.of(arrival.product).at_a_loss,
            "sold_early": -dict(early).get(arrival.product.pk, 0),
            "older": older_packs(arrival.product, actor.today),
        }
        for arrival in arrivals
    ]
    return recorded("received", undo_button(voucher), lines=lines)


def _arrival(ctx: Context, goods: Goods) -> Arrival:
    product = product_or_new(ctx, goods.item, goods.qty)
    milli = measure_of(product, goods.qty)
    cost = goods.total
    if cost is None and goods.cost is not None:
        cost = worth(check_amount(goods.cost, _("The cost")), milli)
    return Arrival(product, milli, cost, goods.mrp, goods.price, goods.expiry)
