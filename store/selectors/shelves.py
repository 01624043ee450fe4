"""What is on the shelf."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from django.db.models import F, Max, QuerySet, Sum

from store.models import Batch, Movement, Product, Shop


def on_shelf(products: Iterable[Product]) -> QuerySet[Batch]:
    """Expired ones included, in the order they leave: earliest expiry first, then oldest."""
    batches = Batch.objects.filter(product__in=list(products), quantity_milli__gt=0)
    return batches.order_by(F("expires_on").asc(nulls_last=True), "pk")


def sellable(products: Iterable[Product], day: date) -> dict[int, list[Batch]]:
    """Each product's unexpired batches, in the order they leave."""
    by_product: dict[int, list[Batch]] = defaultdict(list)
    for batch in on_shelf(products).exclude(expires_on__lt=day):
        by_product[batch.product_id].append(batch)
    return by_product


def to_count(shop: Shop) -> QuerySet[Product]:
    """Products whose stock the old books had wrong, until each is counted or received."""
    return shop.products.filter(needs_count=True, archived=False).order_by("name")


def expired_milli(product: Product, day: date) -> int:
    return product.batches.filter(expires_on__lt=day).aggregate(total=Sum("quantity_milli", default=0))["total"]


def older_packs(product: Product, day: date) -> list[tuple[int, int]]:
    """Price and quantity of the packs that sell at another price than the newest."""
    packs: Counter[int] = Counter()
    for batch in sellable([product], day)[product.pk]:
        if batch.price_paise and batch.price_paise != product.price_paise:
            packs[batch.price_paise] += batch.quantity_milli
    return list(packs.items())


def last_delivery_id(product: Product) -> int:
    received = product.movements.filter(reason=Movement.Reason.RECEIVED, quantity_milli__gt=0, voucher__reversal=None)
    return received.aggregate(last=Max("voucher_id"))["last"] or 0


def found_since_last_delivery(product: Product) -> int:
    """Goods sold with "I have it", which the next delivery may turn out to include."""
    found = product.movements.filter(
        reason=Movement.Reason.FOUND,
        voucher_id__gt=last_delivery_id(product),
        quantity_milli__gt=0,
        voucher__reversal=None,
    )
    return found.aggregate(total=Sum("quantity_milli"))["total"] or 0
