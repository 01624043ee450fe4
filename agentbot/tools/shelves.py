from typing import Annotated, Literal

from django.db.models import Sum
from django.utils.translation import gettext as _

from agentbot.cards import Card, recorded, said, undo_button
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Lower, Rupees, about
from agentbot.tools.khata_words import effect_on_khata
from billing.services import purchases
from khata.models import Party
from khata.selectors import the_party
from store.errors import Incomplete
from store.measures import measure_of
from store.models import Product, Voucher
from store.selectors.catalogue import the_product
from store.selectors.shelves import expired_milli, older_packs
from store.services import shelves
from store.services.prices import Prices, set_many_prices


class Goods(Strict):
    item: str
    qty: str = ""


class NewPrice(Strict):
    item: str
    price: Rupees | None = None
    mrp: Rupees | None = None


@tool("shelves")
def write_off(
    ctx: Context, items: list[Goods], why: Annotated[Literal["damaged", "expired", "taken_home"], Lower], note: str = ""
) -> Card:
    """Goods leave the stock at cost."""
    return _moved(ctx, shelves.write_off(ctx.actor, _measured(ctx, items, or_expired=why == "expired"), why, note=note))


@tool("shelves")
def count(ctx: Context, items: list[Goods]) -> Card:
    """Set the stock to what was counted."""
    voucher = shelves.count_shelf(ctx.actor, _measured(ctx, items, zero=True))
    return _moved(ctx, voucher) if voucher else said(_("The count matches the books, so nothing changed."))


@tool("shelves")
def repack(ctx: Context, source: str, qty: str, into: str, made: str = "") -> Card:
    """Turn some of one product into another."""
    opened, packed = the_product(ctx.shop, source), the_product(ctx.shop, into)
    milli = measure_of(opened, qty)
    return _moved(ctx, shelves.repack(ctx.actor, opened, milli, packed, measure_of(packed, made) if made else None))


@tool("shelves")
def send_back(
    ctx: Context,
    supplier: str,
    items: list[Goods],
    credit: Annotated[Rupees | None, about("Only if agreed")] = None,
    note: str = "",
) -> Card:
    """Return goods to a supplier."""
    party, goods = the_party(ctx.shop, supplier, Party.Kind.SUPPLIER), _measured(ctx, items, or_expired=True)
    return _moved(ctx, purchases.send_back(ctx.actor, party, goods, credit_paise=credit, note=note))


@tool("shelves")
def prices(ctx: Context, items: list[NewPrice]) -> Card:
    """Change several prices."""
    changes = {the_product(ctx.shop, each.item): Prices(each.price, each.mrp) for each in items}
    voucher = set_many_prices(ctx.actor, changes)
    if not voucher:
        return said(_("Those already are the prices."))
    rows = [
        (each, older_packs(each.product, ctx.actor.today)) for each in voucher.price_changes.select_related("product")
    ]
    return recorded("prices", undo_button(voucher), rows=rows)


def _measured(
    ctx: Context, items: list[Goods], *, or_expired: bool = False, zero: bool = False
) -> list[tuple[Product, int]]:
    goods = []
    for each in items:
        product = the_product(ctx.shop, each.item)
        if each.qty:
            goods.append((product, measure_of(product, each.qty, zero=zero)))
        elif or_expired and (milli := expired_milli(product, ctx.actor.today)):
            goods.append((product, milli))
        else:
            raise Incomplete(_("How much {name}?").format(name=product.name))
    return goods


def _moved(ctx: Context, voucher: Voucher) -> Card:
    moved = (
        voucher.movements.values_list("product").annotate(Sum("quantity_milli"), Sum("cost_paise")).order_by("product")
    )
    products = ctx.shop.products.in_bulk([pk for pk, _milli, _cost in moved])
    return recorded(
        "moved",
        undo_button(voucher),
        voucher=voucher,
        rows=[(products[pk], milli, cost) for pk, milli, cost in moved],
        owner=ctx.actor.member.is_owner,
        khata=effect_on_khata(voucher, ctx.actor.member),
    )
