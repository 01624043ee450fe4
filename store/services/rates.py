"""Giving many products their first GST rate."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from store import gst
from store.books import Actor, open_books
from store.errors import Refused
from store.goods import suggest
from store.models import Product, TaxRate
from store.selectors.rates import unrated
from store.services.products import GST_BEGAN
from store.services.rows import AT_ONCE


def confirm_rates(actor: Actor, product_ids: Iterable[int], rate_bp: int) -> int:
    """Returns how many were filled. A rate that is known by now is left, as is another shop's product."""
    actor.must_own(_("confirm GST rates"))
    if rate_bp not in gst.SLABS:
        raise Refused(_("GST of {rate}% is not a slab: use 0, 5, 18 or 40.").format(rate=gst.percent(rate_bp)))
    wanted = set(product_ids)
    # Read before the lock, since looking up a large catalogue takes seconds.
    hsns = {
        product.pk: goods.hsn
        for product in unrated(actor.shop).filter(hsn="").only("shop", "name", "unit")
        if product.pk in wanted
        and (goods := suggest(product.name, loose=product.is_loose))
        and goods.rate_bp == rate_bp
    }
    with open_books(actor) as shop:
        ids = [pk for pk in unrated(shop).values_list("pk", flat=True) if pk in wanted]
        TaxRate.objects.bulk_create(
            (TaxRate(product_id=pk, rate_bp=rate_bp, starts_on=GST_BEGAN) for pk in ids), AT_ONCE
        )
        by_hsn = defaultdict(list)
        for pk in hsns.keys() & ids:
            by_hsn[hsns[pk]].append(pk)
        for hsn, alike in by_hsn.items():
            for at in range(0, len(alike), AT_ONCE):
                Product.objects.filter(pk__in=alike[at : at + AT_ONCE], hsn="").update(hsn=hsn)
        return len(ids)
