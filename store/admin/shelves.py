"""Batches, price history and the shop's own words for its goods."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from store import units
from store.admin.base import OF_VOUCHER, BookAdmin
from store.admin.columns import UNKNOWN, Column, Text, amount, field, link, money, quantity
from store.admin.filters import narrowing
from store.admin.site import site
from store.models import Alias, Batch, PriceChange

BATCH = (
    quantity(_("Left"), "quantity_milli", unit="product__unit"),
    money(_("Price"), "price_paise", per="product__unit"),
    money(_("MRP"), "mrp_paise", per="product__unit"),
    money(_("Total cost"), "cost_paise", owners_only=True),
    field(_("Expires"), "expires_on"),
)


@admin.register(Batch, site=site)
class BatchAdmin(BookAdmin):
    shop_path = "product__shop"
    read_by_id = True
    columns = (field(_("Product"), "product__name"), *BATCH)
    facts = (link(_("Product's page"), "product"),)
    joins = ("product",)
    day_path = "expires_on"
    own_filters = (
        narrowing(
            _("stock"),
            "stock",
            left=(_("On the shelf"), lambda rows, who: rows.filter(quantity_milli__gt=0)),
            gone=(_("Used up"), lambda rows, who: rows.filter(quantity_milli=0)),
        ),
    )
    search_fields = ("product__name",)
    product_path = "product"

    def heading(self, record: Batch) -> str:
        return record.product.name


def _moved(title: Text, name: str, *, owners_only: bool = False) -> Column:
    def show(change: PriceChange) -> str | None:
        before, after = (amount(side[name], units.per(change.product.unit)) for side in (change.before, change.after))
        return after if before == after else f"{before or UNKNOWN} → {after or UNKNOWN}"

    return Column(title, show, owners_only=owners_only)


@admin.register(PriceChange, site=site)
class PriceChangeAdmin(BookAdmin):
    shop_path = "voucher__shop"
    read_by_id = True
    columns = (
        field(_("Product"), "product__name"),
        _moved(_("Price"), "price_paise"),
        _moved(_("MRP"), "mrp_paise"),
        _moved(_("Cost"), "cost_paise", owners_only=True),
        *OF_VOUCHER,
    )
    facts = (link(_("Product's page"), "product"), field(_("By"), "voucher__member__name"))
    joins = ("product", "voucher")
    day_path = "voucher__day"
    linked_by = ("voucher", "product")
    search_fields = ("product__name",)
    product_path = "product"

    def heading(self, record: PriceChange) -> str:
        return record.product.name


@admin.register(Alias, site=site)
class AliasAdmin(BookAdmin):
    columns = (field(_("Word"), "phrase"), link(_("Means"), "product"))
    joins = ("product",)
    ordering = ("phrase",)
    search_fields = ("phrase", "product__name")
    product_path = "product"
