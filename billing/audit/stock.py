"""Each product against its batches, and each batch against its movements."""

from collections.abc import Iterator

from django.db.models import F, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from store.models import Batch, Movement, Shop
from store.money import rupees
from store.units import ONE, PIECE, quantity


def check_stock(shop: Shop) -> Iterator[str]:
    products = shop.products.annotate(held=Coalesce(Sum("batches__quantity_milli"), 0))
    for product in products.exclude(stock_milli=F("held")).order_by("pk").iterator():
        yield _("{name}: the stock is {stock}, but its batches hold {held}.").format(
            name=product.name,
            stock=quantity(product.stock_milli, product.unit),
            held=quantity(product.held, product.unit),
        )
    yield from _check_batches(shop)

    movements = Movement.objects.filter(voucher__shop=shop)
    part_packets = movements.filter(product__unit=PIECE).alias(part=F("quantity_milli") % ONE).exclude(part=0)
    for wrong, problem in (
        (part_packets, _("{name}: entry {entry} moves part of a packet.")),
        (movements.exclude(product=F("batch__product")), _("{name}: entry {entry} moves another product's batch.")),
    ):
        for name, entry in wrong.values_list("product__name", "voucher").iterator():
            yield problem.format(name=name, entry=entry)


def _check_batches(shop: Shop) -> Iterator[str]:
    batches = (
        Batch.objects.filter(product__shop=shop)
        .annotate(moved=Coalesce(Sum("movements__quantity_milli"), 0), spent=Sum("movements__cost_paise"))
        .values_list("pk", "product__name", "product__unit", "quantity_milli", "cost_paise", "moved", "spent")
    )
    for pk, name, unit, milli, cost, moved, spent in batches.order_by("pk").iterator():
        if milli != moved:
            problem = _("{name}: batch {batch} holds {held}, but its movements come to {moved}.")
            yield problem.format(name=name, batch=pk, held=quantity(milli, unit), moved=quantity(moved, unit))
        if cost != spent:
            problem = _("{name}: the cost of batch {batch} is {cost}, but that of its movements is {spent}.")
            yield problem.format(name=name, batch=pk, cost=_cost(cost), spent=_cost(spent))
        elif cost and not milli:
            yield _("{name}: batch {batch} is empty, but still costs {cost}.").format(
                name=name, batch=pk, cost=rupees(cost)
            )


def _cost(paise: int | None) -> str:
    return _("unknown") if paise is None else rupees(paise)
