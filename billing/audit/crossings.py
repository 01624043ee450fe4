"""No row may join one shop's books to another's."""

from collections.abc import Iterator

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from billing.models import Bill, BillLine, Invoice, InvoiceLine, Purchase, PurchaseLine
from khata.models import Account, Party, Transfer
from store.models import Alias, Movement, PriceChange, Shop, Voucher

# A row's way to its own shop, and what it points to.
LINKS: tuple[tuple[type[Model], str, tuple[str, ...]], ...] = (
    (Voucher, "shop", ("member", "reverses")),
    (Alias, "shop", ("product",)),
    (PriceChange, "voucher__shop", ("product",)),
    (Movement, "voucher__shop", ("product", "batch__product")),
    (Party, "shop", ("merged_into",)),
    (Account, "shop", ("party",)),
    (Transfer, "voucher__shop", ("source", "target", "party")),
    (Bill, "shop", ("member", "party")),
    (BillLine, "bill__shop", ("product",)),
    (Invoice, "shop", ("voucher", "bill", "original", "party")),
    (InvoiceLine, "shop", ("invoice", "original", "product")),
    (Purchase, "shop", ("voucher", "supplier")),
    (PurchaseLine, "purchase__shop", ("product",)),
)


def check_crossings(shop: Shop) -> Iterator[str]:
    if not Shop.objects.exclude(pk=shop.pk).exists():
        return
    for model, own, links in LINKS:
        for link in links:
            theirs = f"{link}__shop"
            linked = model._default_manager.filter(**{f"{link}__isnull": False})
            for here, there in ((own, theirs), (theirs, own)):
                crossing = linked.filter(**{here: shop}).exclude(**{there: shop})
                for pk in crossing.order_by().values_list("pk", flat=True).iterator():
                    yield _("{row} {number} joins two shops through its {link}.").format(
                        row=capfirst(model._meta.verbose_name), number=pk, link=link.replace("__", "'s ")
                    )
