from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import Field

from agentbot.cards import Card, first_few, link_button, said, shown
from agentbot.toolbox import Context, always, tool
from agentbot.tools import stock_cards
from agentbot.tools.arguments import Lower
from billing.reports.buying import orders
from billing.reports.shelves import stock_value
from billing.selectors.bills import held
from khata.reminders import whatsapp_link
from store.selectors.catalogue import products_of, resolve
from store.selectors.shelves import expired_milli, older_packs


@tool(only_reads=always)
def stock(
    ctx: Context,
    items: Annotated[list[str] | None, Field(max_length=50)] = None,
    show: Annotated[Literal["low", "order", "expiring", "value"], Lower] = "low",
) -> Card | list[Card]:
    """Stock and prices."""
    if items:
        return _look_up(ctx, items)
    if show == "order":
        return _orders(ctx)
    if show == "value":
        ctx.actor.must_own(_("see what the stock is worth"))
        return shown("stock_value", value=stock_value(ctx.shop))
    if show == "expiring":
        return stock_cards.soon_expiring(ctx.actor) or said(_("Nothing expires soon."))
    if not ctx.shop.products.exists():
        return said(_("The catalogue is empty. Receive some stock, or send me your item list as a file."))
    return stock_cards.low(ctx.actor) or said(_("Nothing is running low."))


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
