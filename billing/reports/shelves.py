"""What to order, what is expiring, what does not sell, and what the stock is worth."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from billing.reports.periods import Period
from billing.selectors.invoices import standing_lines
from store.models import Batch, Movement, Product, Shop
from store.money import divide
from store.units import ONE

LOOK_BACK_DAYS = 90
# Velocity is taken over the latest days with stock. The floor keeps one day's sales from passing for a habit.
FEWEST_DAYS, MOST_DAYS = 3, 28
ORDER_DAYS = 14  # an order should last this long; under half of it is running low


@dataclass(frozen=True)
class Low:
    product: Product
    stock_milli: int  # without what has expired
    daily_milli: int
    cover_days: int | None  # none: it has not sold lately
    order_milli: int | None  # none: no sales and no reorder level to go by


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


def running_low(shop: Shop, today: date) -> list[Low]:
    """Out of stock, down to the reorder level, or about to run out. Most urgent first."""
    since = today - timedelta(days=LOOK_BACK_DAYS - 1)
    recent = Movement.objects.filter(voucher__shop=shop, voucher__day__gte=since)
    moved: dict[int, Counter[date]] = defaultdict(Counter)
    sold: dict[int, dict[date, int]] = defaultdict(dict)
    to_customers = Q(reason__in=[Movement.Reason.SOLD, Movement.Reason.RETURNED])
    for pk, day, net, out in recent.values_list("product_id", "voucher__day").annotate(
        net=Sum("quantity_milli"), out=Sum("quantity_milli", filter=to_customers)
    ):
        moved[pk][min(day, today)] += net
        if out and day <= today:
            sold[pk][day] = -out
    expired: Counter[int] = Counter()
    gone_off = _on_shelf(shop).filter(expires_on__lt=today)
    for pk, day, milli in gone_off.values_list("product_id", "expires_on", "quantity_milli"):
        expired[pk] += milli
        moved[pk][day or today] -= milli
    lives = _shelf_lives(recent)

    days = [today - timedelta(days=back) for back in range(LOOK_BACK_DAYS)]
    rows = []
    for product in shop.products.filter(archived=False):
        stock = product.stock_milli - expired[product.pk]
        milli, over = _recent_sales(stock, moved[product.pk], sold[product.pk], days)
        ahead = min(lives.get(product.pk, ORDER_DAYS), ORDER_DAYS)
        if stock <= (product.reorder_milli or 0) or 2 * stock * over < milli * ahead:
            order = _order(product, stock, divide(milli * ahead, over))
            rows.append(Low(product, stock, divide(milli, over), stock * over // milli if milli else None, order))
    return sorted(rows, key=_urgency)


def expiring(shop: Shop, today: date, within_days: int) -> list[Expiring]:
    """Batches on the shelf that have expired or soon will, earliest first."""
    last = today + timedelta(days=min(within_days, (date.max - today).days))
    batches = _on_shelf(shop).filter(expires_on__lte=last).select_related("product").order_by("expires_on", "pk")
    return [
        Expiring(batch.product, batch.quantity_milli, day, (day - today).days, batch.cost_paise)
        for batch in batches
        if (day := batch.expires_on)
    ]


def dead_stock(shop: Shop, period: Period) -> list[Idle]:
    """In stock, and unsold since the period began. Goods that first came later have had no fair chance."""
    sold = standing_lines(shop).filter(day__gte=period.first, sign=1).values("product")
    stocked_by_then = Movement.objects.filter(product=OuterRef("pk"), voucher__day__lte=period.first)
    idle = shop.products.exclude(pk__in=sold).filter(Exists(stocked_by_then), stock_milli__gt=0)
    left = Q(batches__quantity_milli__gt=0)
    costed = idle.annotate(
        cost=Sum("batches__cost_paise", filter=left),
        unknown=Count("batches", filter=left & Q(batches__cost_paise=None)),
    )
    rows = [Idle(product, product.stock_milli, None if product.unknown else product.cost) for product in costed]
    return sorted(rows, key=lambda row: (-(row.cost_paise or 0), row.product.name))


def stock_value(shop: Shop) -> StockValue:
    unknown = Q(cost_paise=None)
    batches = _on_shelf(shop)
    totals = batches.aggregate(
        products=Count("product", distinct=True),
        cost=Sum("cost_paise", default=0),
        uncosted=Count("product", distinct=True, filter=unknown),
    )
    priced = batches.filter(unknown).values_list("quantity_milli", Coalesce("price_paise", "product__price_paise"))
    retail = divide(sum(milli * price for milli, price in priced if price), ONE)
    return StockValue(totals["products"], totals["cost"], totals["uncosted"], retail)


def _on_shelf(shop: Shop) -> QuerySet[Batch]:
    return Batch.objects.filter(product__shop=shop, quantity_milli__gt=0)


def _shelf_lives(recent: QuerySet[Movement]) -> dict[int, int]:
    """The days that each product's latest dated delivery had to live: nobody orders a fortnight's milk."""
    dated = recent.filter(reason=Movement.Reason.RECEIVED, quantity_milli__gt=0, batch__expires_on__isnull=False)
    rows = dated.filter(voucher__reversal=None).order_by("pk")
    return {
        pk: max((expires_on - day).days, 1)
        for pk, day, expires_on in rows.values_list("product_id", "voucher__day", "batch__expires_on")
        if expires_on
    }


def _recent_sales(stock: int, moved: Counter[date], sold: dict[date, int], days: list[date]) -> tuple[int, int]:
    """How much sold, over how many days with stock. Walks back from today, undoing each day's movements."""
    milli = stocked_days = 0
    for day in days if sold else ():
        closing, stock = stock, stock - moved.get(day, 0)
        if closing > 0 or stock > 0 or day in sold:
            milli += sold.get(day, 0)
            stocked_days += 1
            if stocked_days == MOST_DAYS:
                break
    return max(milli, 0), max(stocked_days, FEWEST_DAYS)


def _order(product: Product, stock: int, needed: int) -> int | None:
    """Up to what will sell, and well clear of the reorder level, in whole cartons or units."""
    target = max(needed, 2 * (product.reorder_milli or 0))
    if not target:
        return None
    pack = product.carton_milli or ONE
    return max(-((stock - target) // pack), 1) * pack


def _urgency(row: Low) -> tuple[int, int, int, str]:
    if row.cover_days is not None:
        rank = 2 if row.stock_milli else 0
    elif row.product.reorder_milli:
        rank = 3 if row.stock_milli else 1
    else:
        rank = 4
    return rank, row.cover_days or 0, -row.daily_milli * (row.product.price_paise or 0), row.product.name
