from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import Field

from agentbot.cards import Card, first_few, shown
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower, about
from billing.reports.shelves import expiring, running_low, stock_value
from billing.selectors.bills import held
from store.selectors.catalogue import products_of, resolve
from store.selectors.shelves import older_packs, sellable

EXPIRING_WITHIN_DAYS = 30


@tool()
def stock(
    ctx: Context,
    items: Annotated[list[str] | None, Field(max_length=50)] = None,
    show: Annotated[Literal["low", "expiring", "value"], Lower, about("With no items; default low")] = "low",
) -> Card:
    """Look up stock and prices."""
    shop, today, owner = ctx.shop, ctx.actor.today, ctx.actor.member.is_owner
    if items:
        return _look_up(ctx, items)
    if show == "value":
        ctx.actor.must_own(_("see what the stock is worth"))
        return shown("stock_value", value=stock_value(shop))
    if show == "expiring":
        batches = expiring(shop, today, EXPIRING_WITHIN_DAYS)
        worth = sum(batch.cost_paise or 0 for batch in batches)
        return shown("expiring", **first_few(batches), days=EXPIRING_WITHIN_DAYS, worth=worth, owner=owner)
    return shown("running_low", **first_few(running_low(shop, today)), empty=not shop.products.exists())


def _look_up(ctx: Context, names: list[str]) -> Card:
    """Looking changes nothing, so a doubt is answered by showing every product that fits."""
    today, answers = ctx.actor.today, []
    for name in names:
        found = resolve(ctx.shop, name)
        products = products_of(ctx.shop, found)
        shelf, holds = sellable(products, today), held(products)
        rows = [
            {
                "product": product,
                "held": holds[product.pk].total(),
                "expired": product.stock_milli - sum(batch.quantity_milli for batch in shelf[product.pk]),
                "older": older_packs(product, today),
            }
            for product in products
        ]
        answers.append({"said": name, "unknown": found.verdict == "none", "rows": rows})
    return shown("stock", answers=answers, owner=ctx.actor.member.is_owner)
