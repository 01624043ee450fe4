"""From the owner's words to a product of this shop."""

import re
from collections import defaultdict
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from store.errors import Candidate, NotFound, Unclear
from store.models import Batch, Product, Shop
from store.money import rupees
from store.resolver import Catalogue, Entry, Resolution
from store.units import per

_catalogues: dict[int, tuple[UUID, Catalogue]] = {}


def referenced_id(text: str) -> int | None:
    """Buttons name an exact row as `id:12`. Callers look it up within the shop."""
    match = re.fullmatch(r"id:([0-9]{1,15})", text)
    return int(match[1]) if match else None


def catalogue(shop: Shop) -> Catalogue:
    edition, built = _catalogues.get(shop.pk, (None, None))
    if built is None or edition != shop.catalogue_edition:
        built = _build(shop)
        _catalogues[shop.pk] = (shop.catalogue_edition, built)
    return built


def resolve(shop: Shop, said: str) -> Resolution:
    if (pk := referenced_id(said)) is not None:
        return Resolution("match", (pk,)) if shop.products.filter(pk=pk).exists() else Resolution("none", ())
    return catalogue(shop).find(said)


def products_of(shop: Shop, resolution: Resolution) -> list[Product]:
    found = shop.products.in_bulk(resolution.ids)
    return [found[pk] for pk in resolution.ids if pk in found]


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


def resolve_among(products: QuerySet[Product], said: str) -> Resolution | None:
    """ "Drop the butter" means the butter on this bill, whatever else the shop sells. None if it is none of them."""
    rows = products.values_list("pk", "name", "unit", "price_paise")
    found = Catalogue(Entry(pk, name, unit, (price,) if price else ()) for pk, name, unit, price in rows).find(said)
    return None if found.verdict == "none" or referenced_id(said) else found


def _label(product: Product) -> str:
    if product.price_paise is None:
        return product.name
    return f"{product.name} · {rupees(product.price_paise)}{per(product.unit)}"


def _build(shop: Shop) -> Catalogue:
    on_shelf: dict[int, set[int | None]] = defaultdict(set)
    batches = Batch.objects.filter(product__shop=shop, quantity_milli__gt=0)
    for product_id, *prices in batches.values_list("product_id", "price_paise", "mrp_paise"):
        on_shelf[product_id].update(prices)
    rows = shop.products.filter(archived=False).values_list("pk", "name", "unit", "price_paise", "mrp_paise", "barcode")
    entries = [
        Entry(pk, name, unit, tuple(sorted(filter(None, {price, mrp} | on_shelf[pk]))), barcode)
        for pk, name, unit, price, mrp, barcode in rows.order_by("pk")
    ]
    return Catalogue(entries, dict(shop.aliases.filter(product__archived=False).values_list("phrase", "product_id")))
