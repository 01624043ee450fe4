"""From one spoken item to a line on a bill."""

from dataclasses import replace
from typing import Annotated, Literal
from uuid import UUID

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Option
from agentbot.dispatch import ask_about
from agentbot.toolbox import Context, Strict
from agentbot.tools.arguments import Hidden, Lower, Percent, Rupees, about, read_discount
from agentbot.tools.product import ask_rate, unit_for
from billing.errors import InsufficientStock, RateUnknown
from billing.models import Bill
from billing.services.drafts import Draft
from billing.services.lines import Wanted, add_line, drop_line, set_line
from store import units
from store.books import Actor
from store.errors import NeedsApproval, NotFound, Refused
from store.measures import measure_of
from store.models import Product
from store.money import rupees
from store.resolver import Resolution, pack_size
from store.selectors.catalogue import resolve, resolve_among, the_product
from store.selectors.indexes import catalogue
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


def index_catalogue(ctx: Context, items: object, **_rest: object) -> None:
    """A large catalogue takes a while to index for the first time, so that is done before the shop is locked."""
    if items:
        catalogue(ctx.shop)


class Order:
    """A message's items, looked up together so that their goods are read together."""

    def __init__(self, actor: Actor, draft: Draft, items: list[Item]) -> None:
        self.actor, self.draft = actor, draft
        self._found: dict[tuple[UUID, str], Resolution] = {}
        draft.fetch(pk for item in items if item.op == "add" for pk in self._look_up(item.item).ids)

    def put_on_bill(self, item: Item) -> None:
        actor, draft, resolution = self.actor, self.draft, self._resolve(item)
        is_new = resolution.verdict == "none" and NEW_PRODUCT in actor.granted
        known = draft.products.get(resolution.ids[0]) if resolution.verdict == "match" else None
        if not (known or is_new):
            known = the_product(actor.shop, item.item, resolution)
        with draft.step(writes=not known or known.price_paise is None or item.gst is not None):
            product = known or add_product(actor, name=item.item, unit=unit_for(item.item, item.qty))
            if item.gst is not None and product.rate_on(actor.today) is None:
                set_rate(actor, product, item.gst)
                draft.read_goods_again()
            try:
                _change_line(actor, draft.bill, product, item, resolution.price_paise)
            except InsufficientStock as shortage:
                if not is_new:
                    raise
                # Whoever added it at the counter has it in their hand.
                vouching = replace(actor, granted=actor.granted | {shortage.concern})
                _change_line(vouching, draft.bill, product, item, resolution.price_paise)

    def _look_up(self, words: str) -> Resolution:
        key = (self.actor.shop.catalogue_edition, words)  # an earlier item may have added a product
        if key not in self._found:
            self._found[key] = resolve(self.actor.shop, words)
        return self._found[key]

    def _resolve(self, item: Item) -> Resolution:
        draft = self.draft
        if item.op != "add" and (
            found := resolve_among(dict.fromkeys(line.product for line in draft.lines), item.item)
        ):
            return found
        found = self._look_up(item.item)
        draft.fetch(found.ids)
        if found.verdict != "ask":
            return found
        # Among packets, "10 ka Parle-G" is the ₹10 pack, and "5 kg" of a brand is its 5 kg bag.
        products = [draft.products[pk] for pk in found.ids]
        if any(product.is_loose for product in products):
            return found
        spoken = parse_quantity(item.qty)
        if item.amount and not item.qty:
            fits = [product for product in products if product.price_paise == item.amount]
        else:
            fits = [each for each in products if spoken and pack_size(each.name) == (spoken.milli, spoken.unit)]
        return Resolution("match", (fits[0].pk,)) if len(fits) == 1 < len(found.ids) else found


def _change_line(actor: Actor, bill: Bill, product: Product, item: Item, pack_paise: int | None) -> None:
    milli = measure_of(product, item.qty, zero=item.op == "set") if item.qty else None
    if item.op == "drop" or milli == 0:
        return drop_line(actor, bill, product, milli)
    off_paise, off_bp = read_discount(item.discount) if item.discount else (None, None)
    wanted = Wanted(product, milli, item.amount, item.rate, off_paise, off_bp, pack_paise)
    return (set_line if item.op == "set" else add_line)(actor, bill, wanted)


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
