"""What is running out, and how much of it to order."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum

from billing.models import ProductTally
from billing.reports.periods import month_of
from store.models import Movement, Shop, Voucher
from store.money import divide
from store.selectors.ids import among
from store.selectors.shelves import in_stock
from store.selectors.vouchers import stands
from store.units import ONE

LOOK_BACK_DAYS = 90
# Velocity is taken over the latest days with stock. The floor keeps one day's sales from passing for a habit.
FEWEST_DAYS, MOST_DAYS = 3, 28
ORDER_DAYS = 14  # an order should last this long; under half of it is running low
DORMANT = 20


class Listed(NamedTuple):
    """A product's row. Thousands of models are slow to build."""

    pk: int
    name: str
    unit: str
    stock_milli: int
    reorder_milli: int | None
    carton_milli: int | None
    price_paise: int | None
    cost_paise: int | None


class Low(NamedTuple):
    product: Listed
    stock_milli: int  # without what has expired
    daily_milli: int
    cover_days: int | None  # none: it has not sold lately
    order_milli: int | None  # none: no sales and no reorder level to go by


class Shortages(NamedTuple):
    rows: list[Low]  # most urgent first
    unlisted: int  # out of stock too, but with no sales and no reorder level


def running_low(shop: Shop, today: date, *, dormant: int | None = DORMANT) -> Shortages:
    """Out of stock, down to the reorder level, or about to run out.

    Most of an imported catalogue may be out of stock and never sell. Only the first `dormant` of those get a row.
    """
    since = month_of(today - timedelta(days=LOOK_BACK_DAYS - 1)).first
    sellers = ProductTally.objects.filter(shop=shop, month__gte=since).values_list("product", flat=True)
    listed = shop.products.filter(archived=False).values_list(*Listed._fields)
    matters = Q(stock_milli__gt=0) | Q(reorder_milli__gt=0) | Q(pk__in=sellers)
    others = listed.exclude(matters)
    first_others = others.order_by("name")[:dormant]
    products = list(map(Listed._make, [*listed.filter(matters), *first_others]))
    expired: dict[int, Counter[date]] = defaultdict(Counter)
    gone_off = in_stock(shop).filter(expires_on__lt=today)
    for pk, day, milli in gone_off.values_list("product_id", "expires_on", "quantity_milli"):
        expired[pk][day or today] += milli
    stocks = {product.pk: product.stock_milli for product in products}
    stocks |= {pk: stocks[pk] - days.total() for pk, days in expired.items() if pk in stocks}
    selling = {pk: stocks[pk] for pk in sellers.distinct() if pk in stocks}
    demand, lives = _demand(shop, today, selling, expired), _shelf_lives(shop, today)
    rows = []
    for product in products:
        stock, (milli, over) = stocks[product.pk], demand.get(product.pk, (0, FEWEST_DAYS))
        ahead = lives.get(product.pk, ORDER_DAYS)
        if stock <= (product.reorder_milli or 0) or 2 * stock * over < milli * ahead:
            order = _order(product, stock, divide(milli * ahead, over))
            rows.append(Low(product, stock, divide(milli, over), stock * over // milli if milli else None, order))
    return Shortages(sorted(rows, key=_urgency), others.count() - dormant if len(first_others) == dormant else 0)


def _demand(
    shop: Shop, today: date, stocks: dict[int, int], expired: dict[int, Counter[date]]
) -> dict[int, tuple[int, int]]:
    """How much of each product sold, over how many days with stock."""
    days = [today - timedelta(days=back) for back in range(LOOK_BACK_DAYS)]
    is_trade = Q(reason__in=[Movement.Reason.SOLD, Movement.Reason.RETURNED], voucher__day__lte=today)
    traded, came_in = (Sum("quantity_milli", filter=way) for way in (is_trade, Q(quantity_milli__gt=0)))

    # Goods with more on the shelf than came in during the latest days never ran out, so their totals are enough.
    lately = Movement.objects.filter(voucher__shop=shop, voucher__day__gte=days[MOST_DAYS - 1])
    totals = {pk: sums for pk, *sums in lately.values_list("product").annotate(came=came_in, out=traded)}
    found = {}
    for pk, stock in stocks.items():
        came, out = totals.get(pk, (0, 0))
        if stock > (came or 0):
            found[pk] = max(-(out or 0), 0), MOST_DAYS

    # The rest are followed day by day, and past the latest days only if they did run out.
    rest = stocks.keys() - found.keys()
    moved = {pk: {day: -milli for day, milli in expired.get(pk, {}).items()} for pk in rest}
    sold: dict[int, dict[date, int]] = defaultdict(dict)

    def follow(movements: QuerySet[Movement], over: list[date]) -> None:
        by_day = movements.values_list("product", "voucher__day")
        for pk, day, net, out in by_day.annotate(net=Sum("quantity_milli"), out=traded):
            if out:
                sold[pk][day] = -out
            day = min(day, today)
            moved[pk][day] = moved[pk].get(day, 0) + net
        found.update({pk: _walk_back(stocks[pk], moved[pk], sold[pk], over) for pk in rest})

    # The sum hides the products' index, which would lead through every year's movements.
    follow(lately.alias(goods=F("product") + 0).filter(goods__in=among(rest)), days[:MOST_DAYS])
    if rest := {pk for pk in rest if found[pk][1] < MOST_DAYS}:
        follow(_movements(shop, rest, days[-1], days[MOST_DAYS]), days)
    return found


def _movements(shop: Shop, products: set[int], first: date, last: date) -> QuerySet[Movement]:
    """Every reason and the vouchers' ids are spelt out, so that the products' index passes over other days."""
    # Without the count, PostgreSQL would read every year's vouchers to find the ends.
    ids = shop.vouchers.filter(day__range=(first, last)).aggregate(first=Min("pk"), last=Max("pk"), count=Count("pk"))
    if not ids["count"]:
        return Movement.objects.none()
    theirs = Movement.objects.filter(product__in=among(products), reason__in=Movement.Reason.values)
    return theirs.filter(voucher__gte=ids["first"], voucher__lte=ids["last"], voucher__day__range=(first, last))


def _walk_back(stock: int, moved: dict[date, int], sold: dict[date, int], days: list[date]) -> tuple[int, int]:
    """From today's stock, undoing each day's movements."""
    milli = stocked_days = 0
    for day in days:
        closing, stock = stock, stock - moved.get(day, 0)
        if closing > 0 or stock > 0 or day in sold:
            milli += sold.get(day, 0)
            stocked_days += 1
            if stocked_days == MOST_DAYS:
                break
    return max(milli, 0), max(stocked_days, FEWEST_DAYS)


def _shelf_lives(shop: Shop, today: date) -> dict[int, int]:
    """The days that each product's latest dated delivery had to live: nobody orders a fortnight's milk."""
    since = today - timedelta(days=LOOK_BACK_DAYS - 1)
    deliveries = shop.vouchers.filter(stands("pk"), kind=Voucher.Kind.DELIVERY, day__gte=since)
    dated = Movement.objects.filter(
        voucher__in=deliveries, reason=Movement.Reason.RECEIVED, batch__expires_on__isnull=False
    )
    return {
        pk: min(max((expires_on - day).days, 1), ORDER_DAYS)
        for pk, day, expires_on in dated.order_by("pk").values_list("product_id", "voucher__day", "batch__expires_on")
        if expires_on
    }


def _order(product: Listed, stock: int, needed: int) -> int | None:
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
