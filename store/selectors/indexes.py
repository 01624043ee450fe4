"""Each shop's searchable catalogue, kept in this process and brought up to date product by product."""

from collections import defaultdict
from collections.abc import Collection
from sys import intern
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache
from django.db.models import Q

from store.models import Alias, Batch, CatalogueLog, Product, Shop
from store.resolver import Catalogue, Entry
from store.selectors.ids import among

MAX_NAMES = 150_000  # over all shops; past it, those least lately used are let go
_OVERHEAD = 50  # what even an empty one takes, in names

Editions = list[tuple[str, list[int]]]


class Index(NamedTuple):
    catalogue: Catalogue
    editions: Editions  # the shop's log, as it was just before the products were read


_kept: LRUCache[int, Index] = LRUCache(MAX_NAMES, lambda index: min(len(index.catalogue) + _OVERHEAD, MAX_NAMES))
_keeping = Lock()


def catalogue(shop: Shop) -> Catalogue:
    with _keeping:
        index = _kept.get(shop.pk)
    if index is None or index.editions[-1][0] != shop.catalogue_edition.hex:
        index = _up_to_date(shop, index)
        with _keeping:
            _kept[shop.pk] = index
    return index.catalogue


def warm_catalogues() -> None:
    """Index as many shops as there is room for, so that no first bill waits."""
    for shop in Shop.objects.order_by("pk"):
        if _kept.currsize + shop.products.count() + _OVERHEAD <= MAX_NAMES:
            catalogue(shop).find("sugar 1kg")


def editions_of(shop: Shop) -> Editions:
    logged = CatalogueLog.objects.filter(shop=shop).values_list("editions", flat=True)
    return next(iter(logged), None) or [(shop.catalogue_edition.hex, [])]


def _up_to_date(shop: Shop, index: Index | None) -> Index:
    editions = editions_of(shop)
    then, now = dict(index.editions if index else ()), dict(editions)
    if index is None or then.keys().isdisjoint(now):
        return Index(Catalogue(*_read(shop)), editions)
    # After the last edition that both know come the log's changes, and any of ours that were rolled back.
    shared = next(edition for edition in reversed(now) if edition in then)
    ids = _changed_since(shared, index.editions) | _changed_since(shared, editions)
    return Index(index.catalogue.revised(ids, *_read(shop, ids)) if ids else index.catalogue, editions)


def _changed_since(edition: str, editions: Editions) -> set[int]:
    at = [each for each, _ids in editions].index(edition)
    return {pk for _edition, ids in editions[at + 1 :] for pk in ids}


def _read(shop: Shop, ids: Collection[int] | None = None) -> tuple[list[Entry], dict[str, int]]:
    """The products on sale, with their aliases: all of them, or those among `ids`."""
    theirs = Q(product__shop=shop) if ids is None else Q(product__in=among(ids))
    on_shelf: dict[int, set[int | None]] = defaultdict(set)
    batches = Batch.objects.filter(theirs, quantity_milli__gt=0)
    for product_id, *prices in batches.values_list("product", "price_paise", "mrp_paise"):
        on_shelf[product_id].update(prices)
    products = Product.objects.filter(Q() if ids is None else Q(pk__in=among(ids)), shop=shop, archived=False)
    rows = products.values_list("pk", "name", "unit", "price_paise", "mrp_paise", "barcode")
    entries = [
        Entry(pk, name, intern(unit), tuple(sorted(filter(None, {price, mrp, *on_shelf.get(pk, ())}))), barcode)
        for pk, name, unit, price, mrp, barcode in rows
    ]
    aliases = Alias.objects.filter(Q() if ids is None else theirs, shop=shop).order_by("pk")
    return entries, dict(aliases.values_list("phrase", "product"))
