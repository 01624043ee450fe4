from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import Field

from agentbot.cards import Button, Card, first_few, link_button, said, shown
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower
from billing.reports.buying import orders
from billing.reports.shelves import expiring, running_low, stock_value
from billing.selectors.bills import held
from khata.reminders import whatsapp_link
from store.selectors.catalogue import products_of, resolve
from store.selectors.shelves import expired_milli, older_packs

EXPIRING_WITHIN_DAYS = 30


@tool()
def stock(
    ctx: Context,
    items: Annotated[list[str] | None, Field(max_length=50)] = None,
    show: Annotated[Literal["low", "order", "expiring", "value"], Lower] = "low",
) -> Card | list[Card]:
    """Look up stock and prices."""
    shop, today, owner = ctx.shop, ctx.actor.today, ctx.actor.member.is_owner
    if items:
        return _look_up(ctx, items)
    if show == "order":
        return _orders(ctx)
    if show == "value":
        ctx.actor.must_own(_("see what the stock is worth"))
        return shown("stock_value", value=stock_value(shop))
    if show == "expiring":
        batches = expiring(shop, today, EXPIRING_WITHIN_DAYS)
        worth = sum(batch.cost_paise or 0 for batch in batches)
        return shown("expiring", **first_few(batches), days=EXPIRING_WITHIN_DAYS, worth=worth, owner=owner)
    low = running_low(shop, today)
    buttons = (
        [Button(_("Make the orders"), "stock", {"show": "order"})] if any(each.order_milli for each in low) else []
    )
    return shown("running_low", *buttons, **first_few(low), empty=not shop.products.exists())


def _orders(ctx: Context) -> list[Card]:
    """One message for each supplier, ready to forward."""
    cards = []
    for order in orders(ctx.shop, ctx.actor.today):
        card = shown("order", **first_few(order.lines, 60), order=order, shop=ctx.shop)
        if order.supplier and (link := whatsapp_link(order.supplier, card.text)):
            card.buttons.append(link_button(_("Send on WhatsApp"), link))
        cards.append(card)
    return cards or [said(_("Nothing needs ordering."))]


def _look_up(ctx: Context, names: list[str]) -> Card:
    """Looking changes nothing, so a doubt is answered by showing every product that fits."""
    today, answers = ctx.actor.today, []
    for name in names:
        found = resolve(ctx.shop, name)
        products = products_of(ctx.shop, found)
        holds = held(products)
        rows = [
            {
                "product": product,
                "held": holds[product.pk].total(),
                "expired": expired_milli(product, today),
                "older": older_packs(product, today),
            }
            for product in products
        ]
        answers.append({"said": name, "unknown": found.verdict == "none", "rows": rows})
    return shown("stock", answers=answers, owner=ctx.actor.member.is_owner)
