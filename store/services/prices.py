"""A product's selling price, MRP and cost, with their history."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from store.books import Actor, open_books, write_voucher
from store.checks import check_amount
from store.errors import Refused
from store.models import Batch, PriceChange, Product, Voucher
from store.money import rupees
from store.services.editions import reissue_catalogue
from store.services.rows import AT_ONCE, refresh_rows, save_rows


@dataclass(frozen=True)
class Prices:
    """Per unit, including GST. None is unknown, or "as it is" in a change."""

    price_paise: int | None = None
    mrp_paise: int | None = None
    cost_paise: int | None = None

    @classmethod
    def of(cls, product: Product) -> Prices:
        return cls(product.price_paise, product.mrp_paise, product.cost_paise)

    @property
    def at_a_loss(self) -> bool:
        return self.price_paise is not None and self.cost_paise is not None and self.price_paise < self.cost_paise

    def changed_by(self, change: Prices, name: str) -> Prices:
        """A new MRP carries the price with it, unless the shop sells at its own price under that MRP."""
        for amount, what in zip(vars(change).values(), (_("The price"), _("The MRP"), _("The cost")), strict=True):
            if amount is not None:
                check_amount(amount, what)
        mrp = change.mrp_paise or self.mrp_paise
        price = change.price_paise or self.price_paise
        if not change.price_paise and mrp and (price in (None, self.mrp_paise) or (price or 0) > mrp):
            price = mrp
        check_mrp(name, price, mrp)
        return Prices(price, mrp, change.cost_paise or self.cost_paise)


def check_mrp(name: str, price_paise: int | None, mrp_paise: int | None) -> None:
    if price_paise and mrp_paise and price_paise > mrp_paise:
        problem = _("{name} cannot sell at {price}: that is above its MRP of {mrp}, which the law forbids.")
        raise Refused(problem.format(name=name, price=rupees(price_paise), mrp=rupees(mrp_paise)))


def approve_prices(actor: Actor, product: Product, prices: Prices) -> None:
    if prices.at_a_loss:
        facts = {"name": product.name, "price": rupees(prices.price_paise or 0), "cost": rupees(prices.cost_paise or 0)}
        actor.must_have_owner_confirm(
            f"loss:{product.key}:{prices}",
            _("{name} at {price} is below its cost of {cost}. Sell it at a loss?").format(**facts),
            for_staff=_("{name} at {price} is below cost.").format(**facts),
        )
    product.loss_approved = prices.at_a_loss


def set_prices(actor: Actor, product: Product, change: Prices) -> Voucher | None:
    return set_many_prices(actor, {product: change})


def set_many_prices(actor: Actor, changes: Mapping[Product, Prices]) -> Voucher | None:
    """Change or correct the newest packs' prices, as one entry. None if they already were so."""
    with open_books(actor):
        changed = {}
        refresh_rows(Product, changes.keys())
        for product, change in changes.items():
            if change.cost_paise is not None:
                actor.must_own(_("change a stored cost"))
            if (after := Prices.of(product).changed_by(change, product.name)) != Prices.of(product):
                changed[product] = after
        if not changed:
            return None
        summary = ", ".join(
            _("{name} at {price}").format(name=product.name, price=rupees(after.price_paise))
            if after.price_paise
            else product.name
            for product, after in changed.items()
        )
        if any(product.price_paise for product in changed):
            concern = [(product.pk, after.price_paise, after.mrp_paise) for product, after in changed.items()]
            actor.staff_must_ask(f"prices:{concern}", _("Change the price: {summary}?").format(summary=summary))
        voucher = write_voucher(actor, Voucher.Kind.PRICE, summary)
        for product, after in changed.items():
            approve_prices(actor, product, after)
        reprice(voucher, (Repricing(product, after) for product, after in changed.items()))
        return voucher


@dataclass(frozen=True)
class Repricing:
    product: Product
    prices: Prices
    same_packs: bool = True  # it corrects the packs on the shelf, rather than bringing new ones
    sparing: Sequence[int] = ()  # batches to leave as they are

    @property
    def changes_label(self) -> bool:
        return (self.prices.price_paise, self.prices.mrp_paise) != (self.product.price_paise, self.product.mrp_paise)


def reprice(voucher: Voucher, repricings: Iterable[Repricing]) -> None:
    """Each product at most once, as it stands under the lock."""
    changes = [each for each in repricings if each.prices != Prices.of(each.product)]
    relabelled = [each.product.pk for each in changes if each.changes_label]
    for at in range(0, len(changes), AT_ONCE):
        _reprice_some(voucher, changes[at : at + AT_ONCE])
    if relabelled:
        reissue_catalogue(voucher.shop, relabelled)


def _reprice_some(voucher: Voucher, changes: Sequence[Repricing]) -> None:
    shelves = defaultdict(list)
    for batch in Batch.objects.filter(product__in=[each.product.pk for each in changes if each.changes_label]):
        shelves[batch.product_id].append(batch)
    relabelled, history = [], []
    for each in changes:
        product, after, batches = each.product, each.prices, shelves[each.product.pk]
        corrects_mrp = (each.same_packs or product.is_loose) and after.mrp_paise != product.mrp_paise
        history.append(
            PriceChange(
                voucher=voucher,
                product_id=product.pk,
                before=vars(Prices.of(product)),
                after=vars(after),
                same_packs=each.same_packs,
                other_batches=[batch.pk for batch in batches if corrects_mrp and batch.mrp_paise == after.mrp_paise],
            )
        )
        relabelled += [batch for batch in batches if _relabel(batch, each)]
        vars(product).update(vars(after))
    save_rows(Batch, relabelled, ["mrp_paise", "price_paise"])
    save_rows(Product, [each.product for each in changes], [*vars(Prices()), "loss_approved"])
    PriceChange.objects.bulk_create(history)


def _relabel(batch: Batch, change: Repricing) -> bool:
    """Packs with one printed MRP cannot be told apart, so they share a price. Older packs keep their own."""
    was, price, mrp = (batch.price_paise, batch.mrp_paise), change.prices.price_paise, change.prices.mrp_paise
    if change.same_packs or change.product.is_loose:
        if batch.mrp_paise == change.product.mrp_paise and batch.pk not in change.sparing:
            batch.price_paise, batch.mrp_paise = price, mrp
    elif batch.mrp_paise == mrp:
        batch.price_paise = price
    if price and batch.price_paise is None and (batch.mrp_paise or price) >= price:
        batch.price_paise = price
    return was != (batch.price_paise, batch.mrp_paise)


def reverse_price_changes(original: Voucher, reversal: Voucher) -> None:
    changes = list(original.price_changes.select_related("product").order_by("-pk"))
    for turn, some in enumerate(each_product_once(changes, lambda change: change.product)):
        if turn:
            refresh_rows(Product, [change.product for change in some])
        repricings = []
        for change in some:
            product = change.product
            if Prices.of(product) == Prices(**change.after):
                product.loss_approved = False
                repricings.append(Repricing(product, Prices(**change.before), change.same_packs, change.other_batches))
            elif original.kind == Voucher.Kind.PRICE:
                problem = _("The price of {name} has changed again since. Set it afresh.")
                raise Refused(problem.format(name=product.name))
        reprice(reversal, repricings)


def each_product_once[Line](lines: Iterable[Line], product_of: Callable[[Line], Product]) -> Iterator[list[Line]]:
    """The lines in order, cut into runs that name no product twice, so that each run can be written in bulk."""
    run: dict[Product, Line] = {}
    for line in lines:
        if product_of(line) in run:
            yield list(run.values())
            run = {}
        run[product_of(line)] = line
    if run:
        yield list(run.values())
