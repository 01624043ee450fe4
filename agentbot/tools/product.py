from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Card, Option, recorded, undo_button
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Day, Lower, Percent, Rupees
from store import gst as tax
from store import units
from store.books import open_books
from store.errors import NotFound
from store.goods import suggest
from store.measures import measure_of
from store.models import Product
from store.resolver import pack_size
from store.selectors.catalogue import resolve_among, the_product
from store.selectors.shelves import older_packs
from store.services.prices import Prices, set_prices
from store.services.products import Details, RateEnded, add_product, describe_product, question_lookalike, set_rate
from store.spoken import parse_quantity


@tool()
def product(
    ctx: Context,
    name: str,
    new: bool = False,
    loose: Annotated[Literal["kg", "litre"] | None, Lower] = None,
    price: Rupees | None = None,
    mrp: Rupees | None = None,
    cost: Rupees | None = None,
    gst: Percent | None = None,
    hsn: str | None = None,
    barcode: str | None = None,
) -> Card:
    """Add (new, pack size in name) or change a product."""
    actor, prices, details = ctx.actor, Prices(price, mrp, cost), Details(hsn=hsn, barcode=barcode)
    voucher, saved_bp, asks = None, None, []
    with open_books(actor) as shop:
        if new:
            question_lookalike(actor, name)
            item = add_product(actor, name=name, unit=loose or units.PIECE, prices=prices, details=details)
        else:
            item = the_product(shop, name)
            voucher = set_prices(actor, item, prices)
            if details != Details():
                describe_product(actor, item, details)
        if gst is not None:
            try:
                saved_bp = set_rate(actor, item, gst)
            except RateEnded as doubt:
                asks.append(_ask_own_rate(str(doubt), item))
        elif shop.charges_gst and item.rate_on(actor.today) is None:
            asks.append(_ask_own_rate(_("Which GST rate does it have?"), item))
    ended = {"rate": gst, "on": tax.ENDED_SLABS[gst], "now": saved_bp} if gst and saved_bp not in (None, gst) else None
    card = _card(ctx, item, new=new, ended=ended)
    card.asks, card.buttons = asks, [undo_button(voucher)] if voucher else []
    return card


@tool("shelves")
def edit_product(
    ctx: Context,
    name: str,
    rename: str | None = None,
    archived: bool | None = None,
    carton: str = "",
    reorder_at: str = "",
    gst: Percent | None = None,
    gst_from: Day | None = None,
    taxed_on_mrp: bool | None = None,
) -> Card:
    """Change a product's rarer details."""
    shelved = resolve_among(ctx.shop.products.filter(archived=True), name) if archived is False else None
    item = the_product(ctx.shop, name, shelved)
    details = Details(
        name=rename,
        carton_milli=measure_of(item, carton) if carton else None,
        reorder_milli=measure_of(item, reorder_at, zero=True) if reorder_at else None,
        taxed_on_mrp=taxed_on_mrp,
        archived=archived,
    )
    describe_product(ctx.actor, item, details)
    if gst is not None:
        set_rate(ctx.actor, item, gst, starts_on=gst_from)
    return _card(ctx, item)


def _card(ctx: Context, item: Product, **facts: object) -> Card:
    today = ctx.actor.today
    return recorded(
        "product",
        product=item,
        rate=item.rate_on(today),
        later=item.rates.filter(starts_on__gt=today).order_by("starts_on"),
        older=older_packs(item, today),
        show_cost=ctx.actor.member.is_owner,
        **facts,
    )


def product_or_new(ctx: Context, words: str, quantity: str) -> Product:
    """An unknown name is added once a person agrees that it is new."""
    try:
        return the_product(ctx.shop, words)
    except NotFound as unknown:
        question = _("{problem} Add it as a new product?").format(problem=unknown)
        ctx.actor.must_confirm(f"add:{words}", question, instead=unknown)
    return add_product(ctx.actor, name=words, unit=unit_for(words, quantity))


def unit_for(name: str, quantity: str) -> str:
    """Something weighed out, with no pack size in its name, is sold loose."""
    spoken = parse_quantity(quantity)
    return spoken.unit if spoken and spoken.unit in units.UNITS and not pack_size(name) else units.PIECE


def ask_rate(
    text: str, item: Product, tool: str, arguments: Callable[[str], Arguments], grants: Sequence[str] = ()
) -> Ask:
    """Every slab, with the built-in table's suggestion first."""
    goods = suggest(item.name, loose=item.is_loose)
    options = []
    for rate in sorted(tax.SLABS, key=lambda rate: not goods or rate != goods.rate_bp):
        label = _("GST {rate}%").format(rate=tax.percent(rate))
        if goods and rate == goods.rate_bp:
            label += f" ({goods.name})"
        options.append(Option(label, tool, arguments(tax.percent(rate)), list(grants)))
    return Ask(text, options)


def _ask_own_rate(text: str, item: Product) -> Ask:
    return ask_rate(text, item, "product", lambda gst: {"name": item.reference, "gst": gst})
