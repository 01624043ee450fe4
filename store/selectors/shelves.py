"""What is on the shelf."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.db.models import Exists, F, OuterRef, QuerySet

from store.compiled import compiled
from store.models import Batch, Movement, Product, Shop, Voucher


def on_shelf(products: Collection[Product]) -> QuerySet[Batch]:
    """Expired ones included, in the order they leave: earliest expiry first, then oldest."""
    batches = Batch.objects.filter(product__in=products, quantity_milli__gt=0)
    return batches.order_by(F("expires_on").asc(nulls_last=True), "pk")


def in_stock(shop: Shop) -> QuerySet[Batch]:
    return Batch.objects.filter(product__shop=shop, quantity_milli__gt=0)


def sellable(products: Iterable[Product], day: date) -> dict[int, list[Batch]]:
    """Each product's unexpired batches, in the order they leave."""
    by_product: dict[int, list[Batch]] = defaultdict(list)
    for batch in _unexpired(list(products), day):
        by_product[batch.product_id].append(batch)
    return by_product


@compiled
def _unexpired(products: list[Product], day: date) -> QuerySet[Batch]:
    return on_shelf(products).exclude(expires_on__lt=day)


@compiled
def _expired(products: list[Product], day: date) -> QuerySet[Batch]:
    return on_shelf(products).filter(expires_on__lt=day)


def to_count(shop: Shop) -> QuerySet[Product]:
    """Products whose stock the old books had wrong, until each is counted or received."""
    return shop.products.filter(needs_count=True, archived=False).order_by("name")


def expired_milli(product: Product, day: date) -> int:
    return sum(batch.quantity_milli for batch in _expired([product], day))


def older_packs(product: Product, day: date) -> list[tuple[int, int]]:
    return older_among(sellable([product], day)[product.pk], product)


def older_among(batches: Iterable[Batch], product: Product) -> list[tuple[int, int]]:
    """Price and quantity of the packs that sell at another price than the newest."""
    packs: Counter[int] = Counter()
    for batch in batches:
        if batch.price_paise and batch.price_paise != product.price_paise:
            packs[batch.price_paise] += batch.quantity_milli
    return list(packs.items())


def delivered_since(product: Product, voucher: Voucher) -> bool:
    return _came_in(Movement.Reason.RECEIVED).filter(product=product, voucher__gt=voucher).exists()


def found_since_last_delivery(products: Iterable[Product]) -> QuerySet[Movement]:
    """Goods sold with "I have it", which the next delivery may turn out to include."""
    later = _came_in(Movement.Reason.RECEIVED).filter(product=OuterRef("product"), voucher__gt=OuterRef("voucher"))
    return _came_in(Movement.Reason.FOUND).filter(~Exists(later), product__in=[product.pk for product in products])


def _came_in(reason: str) -> QuerySet[Movement]:
    return Movement.objects.filter(reason=reason, quantity_milli__gt=0, voucher__reversal=None)
