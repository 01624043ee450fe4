"""The stock journal. These are the only functions that change a quantity; callers hold the shop's lock."""

from collections.abc import Iterable
from datetime import date

from django.db.models import F
from django.utils.translation import gettext as _

from store import units
from store.errors import Refused
from store.models import Batch, Movement, Product, Voucher
from store.money import divide
from store.selectors.shelves import last_delivery_id


def move(voucher: Voucher, batch: Batch, reason: str, quantity_milli: int, cost_paise: int | None) -> Movement:
    batch.quantity_milli += quantity_milli
    if batch.cost_paise is None:
        cost_paise = None
    else:
        batch.cost_paise += cost_paise or 0
    batch.save(update_fields=["quantity_milli", "cost_paise"])
    Product.objects.filter(pk=batch.product_id).update(stock_milli=F("stock_milli") + quantity_milli)
    return Movement.objects.create(
        voucher=voucher,
        product_id=batch.product_id,
        batch=batch,
        reason=reason,
        quantity_milli=quantity_milli,
        cost_paise=cost_paise,
    )


def shelve(
    voucher: Voucher,
    product: Product,
    reason: str,
    quantity_milli: int,
    cost_paise: int | None,
    *,
    expires_on: date | None = None,
) -> Batch:
    """Start a batch at the product's present price and MRP. `cost_paise` is the total."""
    batch = Batch.objects.create(
        product=product,
        cost_paise=None if cost_paise is None else 0,
        mrp_paise=product.mrp_paise,
        price_paise=product.price_paise,
        expires_on=expires_on,
    )
    move(voucher, batch, reason, quantity_milli, cost_paise)
    return batch


def take(voucher: Voucher, batches: Iterable[Batch], reason: str, quantity_milli: int) -> list[Movement]:
    """Take from the batches in the order given, each with its share of the cost."""
    movements = []
    for batch in batches:
        if part := min(quantity_milli, batch.quantity_milli):
            cost = None if batch.cost_paise is None else -divide(batch.cost_paise * part, batch.quantity_milli)
            movements.append(move(voucher, batch, reason, -part, cost))
            quantity_milli -= part
    if quantity_milli:
        raise Refused(_("There is not that much in stock."))
    return movements


def cost_taken(movements: Iterable[Movement]) -> int | None:
    costs = [movement.cost_paise for movement in movements]
    return None if None in costs else -sum(filter(None, costs))


def reverse_movements(original: Voucher, reversal: Voucher) -> None:
    for movement in original.movements.select_related("product").order_by("-pk"):
        product = movement.product
        # A later delivery has settled where found goods came from, so they stay.
        if movement.reason == Movement.Reason.FOUND and last_delivery_id(product) > original.pk:
            continue
        batch = Batch.objects.get(pk=movement.batch_id)
        if batch.quantity_milli < movement.quantity_milli:
            gone = units.quantity(movement.quantity_milli - batch.quantity_milli, product.unit)
            problem = _("{gone} of that {name} has already left the shelf. Undo those entries first.")
            raise Refused(problem.format(gone=gone, name=product.name))
        cost = movement.cost_paise
        if cost is not None and batch.cost_paise is not None:
            # Rounding along the way must leave an emptied batch with no cost, and none with less than none.
            emptied = batch.quantity_milli == movement.quantity_milli
            cost = batch.cost_paise if emptied else min(cost, batch.cost_paise)
        move(reversal, batch, movement.reason, -movement.quantity_milli, None if cost is None else -cost)
