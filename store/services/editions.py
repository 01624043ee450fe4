"""Telling every process which part of its index of names and prices is out of date. Callers hold the shop's lock."""

import uuid
from collections.abc import Collection

from store.models import CatalogueLog, Shop
from store.selectors.indexes import editions_of

MAX_EDITIONS = 200
MAX_PRODUCTS = 200  # of one edition; after more, the index is built afresh


def reissue_catalogue(shop: Shop, product_ids: Collection[int]) -> None:
    earlier = editions_of(shop) if len(product_ids) <= MAX_PRODUCTS else []
    shop.catalogue_edition = uuid.uuid4()
    shop.save(update_fields=["catalogue_edition"])
    editions = [*earlier, (shop.catalogue_edition.hex, sorted(product_ids) if earlier else [])]
    log = CatalogueLog(shop=shop, editions=editions[-MAX_EDITIONS:])
    CatalogueLog.objects.bulk_create([log], update_conflicts=True, unique_fields=["shop"], update_fields=["editions"])
