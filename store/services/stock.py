"""Goods coming in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.utils.translation import gettext as _

from store import units
from store.books import Actor, open_books, write_voucher
from store.checks import check_amount, check_quantity
from store.errors import Refused
from store.models import Movement, Product, Voucher
from store.money import divide, rupees, worth
from store.selectors.shelves import found_since_last_delivery
from store.services.movements import moving
from store.services.prices import Prices, Repricing, approve_prices, each_product_once, reprice
from store.services.rows import AT_ONCE, refresh_rows
from store.services.shelves import listed, mark_counted, question_repeat

MAX_LINES = 200


@dataclass(frozen=True)
class Arrival:
    """One product of a delivery. `cost_paise` is what the whole line cost, GST included, if it was said."""

    product: Product
    quantity_milli: int
    cost_paise: int | None = None
    mrp_paise: int | None = None
    price_paise: int | None = None
    expires_on: date | None = None
    includes_found: bool | None = None
    free_milli: int = 0  # how much of the quantity came free


class MayIncludeFound(Refused):
    def __init__(self, product: Product, found_milli: int) -> None:
        question = _("You sold {found} of {name} that the books did not have. Was that from this delivery?")
        super().__init__(question.format(found=units.quantity(found_milli, product.unit), name=product.name))
        self.product = product


def receive_stock(actor: Actor, arrivals: Sequence[Arrival], *, note: str = "") -> Voucher:
    if not 0 < len(arrivals) <= MAX_LINES:
        raise Refused(_("A delivery has 1 to {limit} lines.").format(limit=MAX_LINES))
    with open_books(actor):
        for arrival in arrivals:
            check_quantity(arrival.quantity_milli, arrival.product.unit, arrival.product.name)
        goods = [(arrival.product, arrival.quantity_milli) for arrival in arrivals]
        question_repeat(actor, Voucher.Kind.DELIVERY, Movement.Reason.RECEIVED, goods)
        voucher = write_voucher(actor, Voucher.Kind.DELIVERY, listed(goods), note=note)
        mark_counted([arrival.product for arrival in arrivals])
        for run in each_product_once(arrivals, lambda arrival: arrival.product):
            _receive(actor, voucher, run)
        return voucher


def open_stock(actor: Actor, counts: Sequence[tuple[Product, int]]) -> Voucher:
    """Opening stock of saved products that have none yet, in bulk, at each one's stored cost."""
    actor.must_own(_("enter opening stock"))
    with open_books(actor):
        voucher = write_voucher(actor, Voucher.Kind.OPENING, _("Opening stock"))
        for at in range(0, len(counts), AT_ONCE):
            with moving(voucher) as moves:
                for product, milli in counts[at : at + AT_ONCE]:
                    product.stock_milli = check_quantity(milli, product.unit, product.name)
                    moves.shelve(product, Movement.Reason.OPENING, milli, worth(product.cost_paise, milli))
        return voucher


def _receive(actor: Actor, voucher: Voucher, arrivals: Sequence[Arrival]) -> None:
    products = [arrival.product for arrival in arrivals]
    refresh_rows(Product, products)
    found: Counter[int] = Counter()
    for movement in found_since_last_delivery(products):
        found[movement.product_id] += movement.quantity_milli
    sold_early, repricings = [], []
    for arrival in arrivals:
        product = arrival.product
        if arrival.expires_on and arrival.expires_on < actor.today:
            raise Refused(_("That {name} has already expired.").format(name=product.name))
        early = min(found[product.pk], arrival.quantity_milli)
        if early and arrival.includes_found is None:
            raise MayIncludeFound(product, early)
        sold_early.append(early if arrival.includes_found else 0)
        repricings.append(_new_prices(actor, arrival))
    reprice(voucher, repricings)
    with moving(voucher) as moves:
        for arrival, early in zip(arrivals, sold_early, strict=True):
            product, milli = arrival.product, arrival.quantity_milli
            cost = worth(product.cost_paise, milli) if arrival.cost_paise is None else arrival.cost_paise
            batch = moves.shelve(product, Movement.Reason.RECEIVED, milli, cost, expires_on=arrival.expires_on)
            moves.take([batch], Movement.Reason.SOLD_EARLY, early)
            product.stock_milli += batch.quantity_milli


def _new_prices(actor: Actor, arrival: Arrival) -> Repricing:
    product, change = arrival.product, Prices(arrival.price_paise, arrival.mrp_paise)
    if arrival.cost_paise is not None:
        check_amount(arrival.cost_paise, _("The cost"))
        change = replace(change, cost_paise=max(1, divide(arrival.cost_paise * units.ONE, arrival.quantity_milli)))
    before = Prices.of(product)
    after = before.changed_by(change, product.name)
    # A new MRP prices only the new packs; loose goods have no packs, so there it changes the price of all.
    if (arrival.price_paise or product.is_loose) and before.price_paise not in (None, after.price_paise):
        question = _("Sell {name} at {price}?").format(name=product.name, price=rupees(after.price_paise or 0))
        actor.staff_must_ask(f"price:{product.pk}:{after.price_paise}", question)
    if after != before:
        product.loss_approved = False
        if arrival.price_paise or arrival.mrp_paise:
            approve_prices(actor, product, after)
    # An MRP first noted at the price the old packs sell for is theirs too.
    same_packs = before.mrp_paise is None and before.price_paise in (None, after.price_paise)
    return Repricing(product, after, same_packs)
