"""Products' GST rates, and those with none, in groups that an owner can confirm at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from store import units
from store.goods import suggest
from store.models import Product, Shop

SAMPLES = 5


@dataclass(frozen=True)
class Group:
    rate_bp: int | None  # None: the table of goods has no suggestion
    kinds: list[str]  # of goods, the commonest first
    samples: list[str]  # product names, of as many kinds as there are
    product_ids: list[int]

    @property
    def count(self) -> int:
        return len(self.product_ids)


def rates_on(products: Iterable[Product], day: date) -> dict[int, int | None]:
    stored = Product.objects.filter(pk__in=[product.pk for product in products]).only("pk").prefetch_related("rates")
    return {product.pk: product.rate_on(day) for product in stored}


def unrated(shop: Shop) -> QuerySet[Product]:
    return shop.products.filter(archived=False, rates=None)


def unrated_groups(shop: Shop) -> list[Group]:
    """By suggested rate, the lowest first; then those with no suggestion."""
    by_rate: dict[int | None, list[tuple[int, str, str]]] = defaultdict(list)
    for pk, name, unit in unrated(shop).order_by("pk").values_list("pk", "name", "unit"):
        goods = suggest(name, loose=unit != units.PIECE)
        by_rate[goods.rate_bp if goods else None].append((pk, name, goods.name if goods else ""))
    return [_group(rate, by_rate[rate]) for rate in sorted(by_rate, key=lambda rate: (rate is None, rate))]


def _group(rate_bp: int | None, products: list[tuple[int, str, str]]) -> Group:
    kinds = [kind for kind, _count in Counter(kind for _pk, _name, kind in products if kind).most_common()]
    first_of = {kind: name for _pk, name, kind in reversed(products)}
    names = [*(first_of[kind] for kind in kinds), *(name for _pk, name, _kind in products[:SAMPLES])]
    return Group(rate_bp, kinds, list(dict.fromkeys(names))[:SAMPLES], [pk for pk, _name, _kind in products])
