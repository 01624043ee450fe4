"""From the owner's words to a product of this shop."""

import re
from collections.abc import Collection, Iterable
from copy import copy

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from store.compiled import compiled
from store.errors import Candidate, NotFound, Unclear
from store.models import Product, Shop
from store.money import rupees
from store.resolver import Catalogue, Entry, Resolution
from store.selectors.indexes import catalogue
from store.units import per


def referenced_id(text: str) -> int | None:
    """Buttons name an exact row as `id:12`. Callers look it up within the shop."""
    match = re.fullmatch(r"id:([0-9]{1,15})", text)
    return int(match[1]) if match else None


def resolve(shop: Shop, said: str) -> Resolution:
    if (pk := referenced_id(said)) is not None:
        return Resolution("match", (pk,)) if shop.products.filter(pk=pk).exists() else Resolution("none", ())
    return catalogue(shop).find(said)


@compiled
def _products(shop: Shop, ids: Collection[int]) -> QuerySet[Product]:
    return Product.objects.filter(shop=shop, pk__in=ids)


@compiled
def products_with_rates(shop: Shop, ids: Collection[int]) -> QuerySet[Product]:
    return Product.objects.filter(shop=shop, pk__in=ids).prefetch_related("rates")


def products_of(shop: Shop, resolution: Resolution) -> list[Product]:
    found = {product.pk: product for product in _products(shop, resolution.ids)}
    return [found[pk] for pk in resolution.ids if pk in found]


def matches(shop: Shop, sayings: Iterable[str]) -> dict[str, Product]:
    """The product for each of these that names just one, read together. Each is its own copy, to be changed alone."""
    found = {said: each.ids[0] for said in sayings if (each := resolve(shop, said)).verdict == "match"}
    products = shop.products.in_bulk(found.values())
    return {said: copy(products[pk]) for said, pk in found.items()}


def the_product(shop: Shop, said: str, resolution: Resolution | None = None) -> Product:
    """The one product meant, or a question."""
    resolution = resolution or resolve(shop, said)
    products = products_of(shop, resolution)
    if resolution.verdict == "match":
        return products[0]
    candidates = [Candidate(_label(product), product.reference, product.pk) for product in products]
    if resolution.verdict == "none":
        raise NotFound(_("“{said}” is not in your catalogue.").format(said=said), said=said, candidates=candidates[:3])
    question = _("Which “{said}”?") if len(candidates) > 1 else _("By “{said}”, do you mean this?")
    raise Unclear(question.format(said=said), said=said, candidates=candidates)


def resolve_among(products: Iterable[Product], said: str) -> Resolution | None:
    """ "Drop the butter" means the butter on this bill, whatever else the shop sells. None if it is none of them."""
    entries = (
        Entry(each.pk, each.name, each.unit, (each.price_paise,) if each.price_paise else ()) for each in products
    )
    found = Catalogue(entries).find(said)
    return None if found.verdict == "none" or referenced_id(said) else found


def _label(product: Product) -> str:
    if product.price_paise is None:
        return product.name
    return f"{product.name} · {rupees(product.price_paise)}{per(product.unit)}"
