"""From one spoken item to a line on a bill."""

from dataclasses import replace
from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Option
from agentbot.dispatch import ask_about
from agentbot.toolbox import Context, Strict
from agentbot.tools.arguments import Hidden, Lower, Percent, Rupees, about, read_discount
from agentbot.tools.product import ask_rate, unit_for
from billing.errors import InsufficientStock, RateUnknown
from billing.models import Bill
from billing.services.lines import Wanted, add_line, drop_line, set_line
from store import units
from store.errors import NeedsApproval, NotFound, Refused
from store.measures import measure_of
from store.models import Product
from store.money import rupees
from store.resolver import Resolution, pack_size
from store.selectors.catalogue import resolve, resolve_among, the_product
from store.services.products import add_product, set_rate
from store.spoken import parse_quantity

NEW_PRODUCT = "new-product"


class Item(Strict):
    item: str
    qty: str = ""
    amount: Annotated[Rupees | None, about("Line total")] = None
    rate: Annotated[Rupees | None, about("Unit price")] = None
    discount: str = ""
    op: Annotated[Literal["add", "set", "drop"], Lower, about("Default add")] = "add"
    gst: Hidden[Percent | None] = None


def put_on_bill(ctx: Context, bill: Bill, item: Item) -> None:
    actor = ctx.actor
    resolution = _resolve(ctx, bill, item)
    is_new = resolution.verdict == "none" and NEW_PRODUCT in actor.granted
    if is_new:
        product = add_product(actor, name=item.item, unit=unit_for(item.item, item.qty))
    else:
        product = the_product(ctx.shop, item.item, resolution)
    if item.gst is not None and product.rate_on(actor.today) is None:
        set_rate(actor, product, item.gst)

    milli = measure_of(product, item.qty, zero=item.op == "set") if item.qty else None
    if item.op == "drop" or milli == 0:
        return drop_line(actor, bill, product, milli)
    off_paise, off_bp = read_discount(item.discount) if item.discount else (None, None)
    wanted = Wanted(product, milli, item.amount, item.rate, off_paise, off_bp, resolution.price_paise)
    change = set_line if item.op == "set" else add_line
    try:
        return change(actor, bill, wanted)
    except InsufficientStock as shortage:
        if not is_new:
            raise
        # Whoever added it at the counter has it in their hand.
        return change(replace(actor, granted=actor.granted | {shortage.concern}), bill, wanted)


def _resolve(ctx: Context, bill: Bill, item: Item) -> Resolution:
    on_bill = ctx.shop.products.filter(pk__in=bill.lines.values("product"))
    if item.op != "add" and (found := resolve_among(on_bill, item.item)):
        return found
    found = resolve(ctx.shop, item.item)
    if found.verdict != "ask":
        return found
    # Among packets, "10 ka Parle-G" is the ₹10 pack, and "5 kg" of a brand is its 5 kg bag.
    products = ctx.shop.products.filter(pk__in=found.ids)
    if any(product.is_loose for product in products):
        return found
    spoken = parse_quantity(item.qty)
    if item.amount and not item.qty:
        fits = [product for product in products if product.price_paise == item.amount]
    else:
        fits = [product for product in products if spoken and pack_size(product.name) == (spoken.milli, spoken.unit)]
    return Resolution("match", (fits[0].pk,)) if len(fits) == 1 < len(found.ids) else found


def ask_about_item(ctx: Context, problem: Refused, again: Arguments, item: Item, leave: Option) -> Ask:
    grants = sorted(ctx.actor.granted)

    def with_(**changes: object) -> Arguments:
        return again | {"items": [again["items"][0] | changes]}

    if isinstance(problem, RateUnknown):
        ask = ask_rate(str(problem), problem.product, "bill", lambda gst: with_(gst=gst), grants)
        return replace(ask, options=[*ask.options, leave])
    ask = ask_about(ctx, problem, "bill", again, decline=leave)
    if isinstance(problem, InsufficientStock):
        short = problem.shortages[0]
        options = [replace(ask.options[0], label=_("I have it: {name}").format(name=short.product.name))]
        if short.free_milli and item.amount is None:
            only = units.quantity(short.free_milli, short.product.unit)
            options.append(Option(_("Only {quantity}").format(quantity=only), "bill", with_(qty=only), grants))
        return Ask(_("{problem} Not added.").format(problem=problem), [*options, leave])
    if isinstance(problem, NotFound) and item.op == "add":
        if not (item.rate or item.amount):
            return replace(ask, text=_("{problem} To add it, tell me its price.").format(problem=problem))
        grants.append(NEW_PRODUCT)
        text = _("{problem} Add it as a new product?").format(problem=problem)
        options = [
            Option(_("Add it at {price}").format(price=rupees(item.rate or item.amount or 0)), "bill", again, grants)
        ]
        if ctx.shop.charges_gst:
            draft = Product(name=item.item, unit=unit_for(item.item, item.qty))
            rates = ask_rate(text, draft, "bill", lambda gst: with_(gst=gst), grants).options
            options = [replace(rate, label=_("Add it: {rate}").format(rate=rate.label)) for rate in rates]
        return Ask(text, [*options, *(ask.options or [leave])])
    if ask.options or isinstance(problem, NeedsApproval):
        return ask
    return Ask(_("{problem} That line was left out.").format(problem=problem))
