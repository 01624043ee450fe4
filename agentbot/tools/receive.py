from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Card, Option, recorded, undo_button
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Day, Hidden, Percent, Rupees, Till, about, read_discount
from agentbot.tools.bill_items import index_catalogue
from agentbot.tools.khata_words import effect_on_khata
from agentbot.tools.product import ask_rate, product_or_new
from billing.errors import RateUnknown
from billing.services.purchases import Terms, take_delivery
from khata.models import Party
from khata.services.parties import find_or_open_khata
from store.books import all_or_nothing, open_books
from store.checks import check_amount
from store.errors import Incomplete
from store.measures import measure_of, read_quantity
from store.models import Movement, Product, Voucher
from store.money import worth
from store.selectors.catalogue import matches
from store.selectors.shelves import older_among, sellable
from store.services.prices import Prices
from store.services.products import Details, describe_product, set_rate
from store.services.stock import Arrival, MayIncludeFound


class Goods(Strict):
    item: str
    qty: Annotated[str, about("With unit: 2 peti")]
    carton: Annotated[str, about("Size of each")] = ""
    free: str = ""
    cost: Annotated[Rupees | None, about("Per packet or kg, as are mrp and price")] = None
    amount: Rupees | None = None
    mrp: Rupees | None = None
    price: Rupees | None = None
    expiry: Day | None = None


@tool(prepare=index_catalogue)
def receive(
    ctx: Context,
    items: list[Goods],
    supplier: str = "",
    number: str = "",
    discount: str = "",
    plus_gst: bool = False,
    total: Rupees | None = None,
    paid: Rupees | None = None,
    mode: Till | None = None,
    found: Hidden[dict[int, bool] | None] = None,
    rates: Hidden[dict[int, Percent] | None] = None,
) -> Card:
    """Stock came in, with the supplier's invoice if given."""
    actor, grants = ctx.actor, sorted(ctx.actor.granted)
    off_paise, off_bp = read_discount(discount) if discount else (0, 0)

    def again(key: str, product: int, answer: object) -> Arguments:
        # Keyed by line: a product added by this very call has no lasting id until it commits.
        line = [each.product.pk for each in arrivals].index(product)
        return ctx.arguments | {key: ctx.arguments.get(key, {}) | {str(line): answer}}

    try:
        with all_or_nothing(actor), open_books(actor):
            arrivals = [
                replace(each, includes_found=(found or {}).get(at)) for at, each in enumerate(_arrivals(ctx, items))
            ]
            for at, arrival in enumerate(arrivals):
                if rates and at in rates:
                    set_rate(actor, arrival.product, rates[at])
            party = find_or_open_khata(actor, supplier, Party.Kind.SUPPLIER) if supplier else None
            terms = Terms(party, number, off_paise, off_bp, plus_gst, total, paid, mode or "")
            return _card(ctx, take_delivery(actor, arrivals, terms), arrivals, costed=total is not None)
    except MayIncludeFound as doubt:
        answers = ((_("Yes, from this delivery"), True), (_("No, other stock"), False))
        options = [Option(label, "receive", again("found", doubt.product.pk, yes), grants) for label, yes in answers]
        return Card(asks=[Ask(str(doubt), options)])
    except RateUnknown as doubt:
        product = doubt.product
        return Card(
            asks=[ask_rate(str(doubt), product, "receive", lambda gst: again("rates", product.pk, gst), grants)]
        )


def _arrivals(ctx: Context, items: list[Goods]) -> Iterator[Arrival]:
    edition, known = ctx.shop.catalogue_edition, matches(ctx.shop, [goods.item for goods in items])
    for goods in items:
        # An earlier line may have added a product that these words fit too.
        product = known.pop(goods.item, None) if ctx.shop.catalogue_edition == edition else None
        yield _arrival(ctx, goods, product or product_or_new(ctx, goods.item, goods.carton or goods.qty))


def _arrival(ctx: Context, goods: Goods, product: Product) -> Arrival:
    if goods.carton:
        describe_product(ctx.actor, product, Details(carton_milli=measure_of(product, goods.carton)))
        if read_quantity(goods.qty).unit is None:
            raise Incomplete(
                _("Is that {count} cartons of {name}, or {count} in all?").format(count=goods.qty, name=product.name)
            )
    bought = measure_of(product, goods.qty)
    free = measure_of(product, goods.free, zero=True) if goods.free else 0
    cost = goods.amount
    if cost is None and goods.cost is not None:
        cost = worth(check_amount(goods.cost, _("The cost")), bought)
    return Arrival(product, bought + free, cost, goods.mrp, goods.price, goods.expiry, free_milli=free)


def _card(ctx: Context, voucher: Voucher, arrivals: list[Arrival], *, costed: bool) -> Card:
    early = voucher.movements.filter(reason=Movement.Reason.SOLD_EARLY)
    sold_early = dict(early.values_list("product", "quantity_milli"))
    shelf, lines = sellable([arrival.product for arrival in arrivals], ctx.actor.today), []
    for arrival in arrivals:
        product = arrival.product
        # Staff are shown only a cost that they have just entered themselves.
        entered = arrival.cost_paise is not None or (costed and len(arrivals) == 1)
        lines.append(
            {
                "arrival": arrival,
                "costed": entered,
                "at_a_loss": entered and Prices.of(product).at_a_loss,
                "sold_early": -sold_early.get(product.pk, 0),
                "older": older_among(shelf[product.pk], product),
            }
        )
    transfers = list(voucher.transfers.select_related("source", "target"))
    return recorded(
        "received",
        undo_button(voucher),
        voucher=voucher,
        lines=lines,
        paid=[each for each in transfers if each.mode != "khata"],
        khata=effect_on_khata(voucher, ctx.actor.member) if transfers else "",
    )
