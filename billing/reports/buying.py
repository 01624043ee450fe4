"""What to order from whom, and what was bought."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from billing.models import PurchaseLine
from billing.reports.running_low import Low, running_low
from khata.models import Party
from store.models import Product, Shop
from store.selectors.ids import among
from store.selectors.vouchers import stands


@dataclass(frozen=True)
class Order:
    supplier: Party | None  # none: never bought from a named supplier
    lines: list[Low]


def bought(product: Product | OuterRef) -> QuerySet[PurchaseLine]:
    """Its deliveries that stand, newest first."""
    lines = PurchaseLine.objects.filter(stands("purchase__voucher"), product=product, purchase__sign=1)
    return lines.order_by("-pk")


def orders(shop: Shop, today: date) -> list[Order]:
    """What is running low, under whoever supplied it last."""
    wanted = [low for low in running_low(shop, today).rows if low.order_milli]
    named = bought(OuterRef("pk")).filter(purchase__supplier__isnull=False)
    latest = Subquery(named.values(who=Coalesce("purchase__supplier__merged_into", "purchase__supplier"))[:1])
    products = Product.objects.filter(pk__in=among([low.product.pk for low in wanted]))
    supplier_of = dict(products.values_list("pk", latest))
    suppliers = shop.parties.filter(kind=Party.Kind.SUPPLIER).in_bulk()
    lines: dict[int | None, list[Low]] = defaultdict(list)
    for low in wanted:
        lines[supplier_of[low.product.pk]].append(low)
    return [Order(suppliers[pk] if pk else None, lines[pk]) for pk in sorted(lines, key=lambda pk: pk is None)]
