"""The stock journal. Nothing else changes a quantity; callers hold the shop's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from operator import attrgetter

from django.utils.translation import gettext as _

from store import units
from store.errors import Refused
from store.models import Batch, Movement, Product, Voucher
from store.money import divide
from store.selectors.shelves import delivered_since
from store.services.editions import reissue_catalogue
from store.services.rows import AT_ONCE, add_to_rows, save_rows


class Moves:
    """One voucher's movements. Batches change in memory at once, and in the database when `moving` ends."""

    def __init__(self, voucher: Voucher) -> None:
        self.voucher, self.made = voucher, list[Movement]()

    def move(self, batch: Batch, reason: str, quantity_milli: int, cost_paise: int | None) -> Movement:
        batch.quantity_milli += quantity_milli
        if batch.cost_paise is None:
            cost_paise = None
        else:
            batch.cost_paise += cost_paise or 0
        movement = Movement(
            voucher=self.voucher,
            product_id=batch.product_id,
            batch=batch,
            reason=reason,
            quantity_milli=quantity_milli,
            cost_paise=cost_paise,
        )
        self.made.append(movement)
        return movement

    def shelve(
        self,
        product: Product,
        reason: str,
        quantity_milli: int,
        cost_paise: int | None,
        *,
        expires_on: date | None = None,
    ) -> Batch:
        """Start a batch at the product's present price and MRP. `cost_paise` is the total."""
        batch = Batch(
            product=product,
            cost_paise=None if cost_paise is None else 0,
            mrp_paise=product.mrp_paise,
            price_paise=product.price_paise,
            expires_on=expires_on,
        )
        self.move(batch, reason, quantity_milli, cost_paise)
        return batch

    def take(self, batches: Iterable[Batch], reason: str, quantity_milli: int) -> list[Movement]:
        """Take from the batches in the order given, each with its share of the cost."""
        movements = []
        for batch in batches:
            if part := min(quantity_milli, batch.quantity_milli):
                cost = None if batch.cost_paise is None else -divide(batch.cost_paise * part, batch.quantity_milli)
                movements.append(self.move(batch, reason, -part, cost))
                quantity_milli -= part
        if quantity_milli:
            raise Refused(_("There is not that much in stock."))
        return movements


@contextmanager
def moving(voucher: Voucher) -> Iterator[Moves]:
    """Read each batch once inside this: a second reading would not show what has moved."""
    moves = Moves(voucher)
    yield moves
    if moves.made:
        _post(voucher, moves.made)


def _post(voucher: Voucher, movements: Sequence[Movement]) -> None:
    by_product: Counter[int] = Counter()
    by_batch: Counter[int | None] = Counter()
    for movement in movements:
        by_product[movement.product_id] += movement.quantity_milli
        by_batch[movement.batch.pk] += movement.quantity_milli
    batches = {id(movement.batch): movement.batch for movement in movements}.values()
    emptied_or_back = [batch for batch in batches if batch.pk and batch.quantity_milli in (0, by_batch[batch.pk])]
    save_rows(Batch, batches, ["quantity_milli", "cost_paise"])
    Movement.objects.bulk_create(movements, AT_ONCE)
    add_to_rows(Product, "stock_milli", by_product)
    if emptied_or_back:
        _reissue_older_packs(voucher, emptied_or_back)


def _reissue_older_packs(voucher: Voucher, batches: Sequence[Batch]) -> None:
    """A product answers to an older price only while those packs are on the shelf."""
    products = Product.objects.in_bulk([batch.product_id for batch in batches])
    prices = attrgetter("price_paise", "mrp_paise")
    if older := {batch.product_id for batch in batches if prices(batch) != prices(products[batch.product_id])}:
        reissue_catalogue(voucher.shop, older)


def cost_taken(movements: Iterable[Movement]) -> int | None:
    costs = [movement.cost_paise for movement in movements]
    return None if None in costs else -sum(filter(None, costs))


def reverse_movements(original: Voucher, reversal: Voucher) -> None:
    batches: dict[int, Batch] = {}
    with moving(reversal) as moves:
        for movement in original.movements.select_related("product", "batch").order_by("-pk"):
            product, batch = movement.product, batches.setdefault(movement.batch_id, movement.batch)
            # A later delivery has settled where found goods came from, so they stay.
            if movement.reason == Movement.Reason.FOUND and delivered_since(product, original):
                continue
            if batch.quantity_milli < movement.quantity_milli:
                gone = units.quantity(movement.quantity_milli - batch.quantity_milli, product.unit)
                problem = _("{gone} of that {name} has already left the shelf. Undo those entries first.")
                raise Refused(problem.format(gone=gone, name=product.name))
            cost = movement.cost_paise
            if cost is not None and batch.cost_paise is not None:
                # Rounding along the way must leave an emptied batch with no cost, and none with less than none.
                emptied = batch.quantity_milli == movement.quantity_milli
                cost = batch.cost_paise if emptied else min(cost, batch.cost_paise)
            moves.move(batch, movement.reason, -movement.quantity_milli, None if cost is None else -cost)
