"""A product's selling price, MRP and cost, with their history."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from django.utils.translation import gettext as _

from store.books import Actor, open_books, write_voucher
from store.checks import check_amount
from store.errors import Refused
from store.models import PriceChange, Product, Shop, Voucher
from store.money import rupees


@dataclass(frozen=True)
class Prices:
    """Per unit, including GST. None is unknown, or "as it is" in a change."""

    price_paise: int | None = None
    mrp_paise: int | None = None
    cost_paise: int | None = None

    @classmethod
    def of(cls, product: Product) -> "Prices":
        return cls(product.price_paise, product.mrp_paise, product.cost_paise)

    @property
    def at_a_loss(self) -> bool:
        return self.price_paise is not None and self.cost_paise is not None and self.price_paise < self.cost_paise

    def changed_by(self, change: "Prices", name: str) -> "Prices":
        """A new MRP carries the price with it, unless the shop sells at its own price under that MRP."""
        for amount, what in zip(asdict(change).values(), (_("The price"), _("The MRP"), _("The cost")), strict=True):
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
        for product, change in changes.items():
            product.refresh_from_db()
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
            reprice(voucher, product, after, same_packs=True)
        return voucher


def reprice(
    voucher: Voucher, product: Product, prices: Prices, *, same_packs: bool, sparing: Sequence[int] = ()
) -> None:
    """Packs with one printed MRP cannot be told apart, so they share a price. Older packs keep their own."""
    before = Prices.of(product)
    if prices == before:
        return
    others = []
    if same_packs or product.is_loose:
        if prices.mrp_paise != before.mrp_paise:
            others = list(product.batches.filter(mrp_paise=prices.mrp_paise).values_list("pk", flat=True))
        product.batches.filter(mrp_paise=before.mrp_paise).exclude(pk__in=sparing).update(
            mrp_paise=prices.mrp_paise, price_paise=prices.price_paise
        )
    else:
        product.batches.filter(mrp_paise=prices.mrp_paise).update(price_paise=prices.price_paise)
    if prices.price_paise:
        unpriced = product.batches.filter(price_paise=None).exclude(mrp_paise__lt=prices.price_paise)
        unpriced.update(price_paise=prices.price_paise)
    product.price_paise, product.mrp_paise, product.cost_paise = asdict(prices).values()
    product.save(update_fields=["price_paise", "mrp_paise", "cost_paise", "loss_approved"])
    PriceChange.objects.create(
        voucher=voucher,
        product=product,
        before=asdict(before),
        after=asdict(prices),
        same_packs=same_packs,
        other_batches=others,
    )
    if (before.price_paise, before.mrp_paise) != (prices.price_paise, prices.mrp_paise):
        reissue_catalogue(voucher.shop)


def reverse_price_changes(original: Voucher, reversal: Voucher) -> None:
    for change in original.price_changes.order_by("-pk"):
        product = Product.objects.get(pk=change.product_id)
        if Prices.of(product) == Prices(**change.after):
            product.loss_approved = False
            reprice(
                reversal, product, Prices(**change.before), same_packs=change.same_packs, sparing=change.other_batches
            )
        elif original.kind == Voucher.Kind.PRICE:
            raise Refused(_("The price of {name} has changed again since. Set it afresh.").format(name=product.name))


def reissue_catalogue(shop: Shop) -> None:
    """Tell every process that its index of names and prices is out of date."""
    shop.catalogue_edition = uuid.uuid4()
    shop.save(update_fields=["catalogue_edition"])
