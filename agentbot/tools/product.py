from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Card, Option, recorded, undo_button
from agentbot.dispatch import all_or_nothing
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Day, Lower, Percent, Rupees, about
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
    name: Annotated[str, about("With pack size")],
    new: bool = False,
    unit: Annotated[Literal["piece", "kg", "litre"], Lower, about("kg or litre only if sold loose")] = "piece",
    price: Rupees | None = None,
    mrp: Rupees | None = None,
    cost: Rupees | None = None,
    gst: Percent | None = None,
    gst_from: Day | None = None,
    hsn: str | None = None,
    barcode: str | None = None,
    reorder_at: str = "",
    rename: str | None = None,
    archived: bool | None = None,
) -> Card:
    """Add a product (new=true) or change one."""
    actor, prices, voucher = ctx.actor, Prices(price, mrp, cost), None
    with open_books(actor) as shop:
        if new:
            question_lookalike(actor, name)
            item = add_product(actor, name=name, unit=unit, prices=prices, details=Details(barcode=barcode))
        else:
            shelved = resolve_among(shop.products.filter(archived=True), name) if archived is False else None
            item = the_product(shop, name, shelved)
            voucher = set_prices(actor, item, prices)
        saved_bp, asks = None, []
        if gst is not None:
            try:
                with all_or_nothing(ctx):
                    saved_bp = set_rate(actor, item, gst, starts_on=gst_from)
            except RateEnded as doubt:
                asks.append(_ask_own_rate(str(doubt), item))
        elif shop.charges_gst and item.rate_on(actor.today) is None:
            asks.append(_ask_own_rate(_("Which GST rate does it have?"), item))
        reorder = measure_of(item, reorder_at, zero=True) if reorder_at else None
        details = Details(name=rename, hsn=hsn, barcode=barcode, reorder_milli=reorder, archived=archived)
        if details != Details():
            describe_product(actor, item, details)
        item.refresh_from_db()
    ended = tax.ENDED_SLABS.get(gst or 0) if saved_bp not in (None, gst) else None
    card = recorded(
        "product",
        *([undo_button(voucher)] if voucher else []),
        product=item,
        new=new,
        saved=saved_bp,
        rate=item.rate_on(actor.today),
        later=item.rates.filter(starts_on__gt=actor.today).order_by("starts_on"),
        ended=ended and {"rate": gst, "on": ended},
        older=older_packs(item, actor.today),
        show_cost=actor.member.is_owner,
    )
    card.asks = asks
    return card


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
