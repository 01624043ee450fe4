"""What to order from whom, and what was bought."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Max, QuerySet
from django.db.models.functions import Coalesce

from billing.models import PurchaseLine
from billing.reports.shelves import Low, running_low
from khata.models import Party
from store.models import Shop


@dataclass(frozen=True)
class Order:
    supplier: Party | None  # none: never bought from a named supplier
    lines: list[Low]


def standing_purchase_lines(shop: Shop) -> QuerySet[PurchaseLine]:
    return PurchaseLine.objects.filter(purchase__shop=shop, purchase__voucher__reversal=None)


def orders(shop: Shop, today: date) -> list[Order]:
    """What is running low, under whoever supplied it last."""
    bought = standing_purchase_lines(shop).filter(purchase__sign=1, purchase__supplier__isnull=False)
    latest = PurchaseLine.objects.filter(pk__in=bought.values("product").annotate(last=Max("pk")).values("last"))
    sources = latest.values_list("product", Coalesce("purchase__supplier__merged_into", "purchase__supplier"))
    supplier_of, suppliers = dict(sources), shop.parties.filter(kind=Party.Kind.SUPPLIER).in_bulk()
    lines: dict[int | None, list[Low]] = defaultdict(list)
    for low in running_low(shop, today):
        if low.order_milli:
            lines[supplier_of.get(low.product.pk)].append(low)
    return [Order(suppliers[pk] if pk else None, lines[pk]) for pk in sorted(lines, key=lambda pk: pk is None)]
