"""What is expiring, what does not sell, and what the stock is worth."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.db.models.functions import Coalesce

from billing.reports.periods import Period
from billing.reports.sales import lines_between
from store.models import Movement, Product, Shop
from store.money import divide
from store.selectors.shelves import in_stock
from store.units import ONE


@dataclass(frozen=True)
class Expiring:
    product: Product
    quantity_milli: int
    expires_on: date
    days_left: int  # below zero once expired
    cost_paise: int | None


@dataclass(frozen=True)
class Idle:
    product: Product
    stock_milli: int
    cost_paise: int | None


@dataclass(frozen=True)
class StockValue:
    products: int  # in stock
    cost_paise: int  # of the stock whose cost is known, as paid
    uncosted_products: int  # those with some stock whose cost is not
    uncosted_retail_paise: int  # that stock at its selling price, where it has one


def expiring(shop: Shop, today: date, within_days: int) -> list[Expiring]:
    """Batches on the shelf that have expired or soon will, earliest first."""
    last = today + timedelta(days=min(within_days, (date.max - today).days))
    batches = in_stock(shop).filter(expires_on__lte=last).select_related("product").order_by("expires_on", "pk")
    return [
        Expiring(batch.product, batch.quantity_milli, day, (day - today).days, batch.cost_paise)
        for batch in batches
        if (day := batch.expires_on)
    ]


def dead_stock(shop: Shop, period: Period) -> list[Idle]:
    """In stock, and unsold since the period began. Goods that first came later have had no fair chance."""
    sold = lines_between(shop, period.first).filter(sign=1)
    stocked_by_then = Movement.objects.filter(product=OuterRef("product"), voucher__day__lte=period.first)
    idle = in_stock(shop).exclude(product__in=sold.values("product")).filter(Exists(stocked_by_then))
    costs: dict[Product, list[int | None]] = defaultdict(list)
    for batch in idle.select_related("product"):
        costs[batch.product].append(batch.cost_paise)
    rows = [
        Idle(product, product.stock_milli, None if None in each else sum(filter(None, each)))
        for product, each in costs.items()
    ]
    return sorted(rows, key=lambda row: (-(row.cost_paise or 0), row.product.name))


def stock_value(shop: Shop) -> StockValue:
    unknown = Q(cost_paise=None)
    batches = in_stock(shop)
    totals = batches.aggregate(
        products=Count("product", distinct=True),
        cost=Sum("cost_paise", default=0),
        uncosted=Count("product", distinct=True, filter=unknown),
    )
    priced = batches.filter(unknown).values_list("quantity_milli", Coalesce("price_paise", "product__price_paise"))
    retail = divide(sum(milli * price for milli, price in priced if price), ONE)
    return StockValue(totals["products"], totals["cost"], totals["uncosted"], retail)
