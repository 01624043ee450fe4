from collections.abc import Callable
from functools import reduce
from operator import or_

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from store.admin.base import OF_VOUCHER, BookAdmin, admin_of
from store.admin.columns import Column, Link, Table, Text, choice, field, link, money, page_link, quantity, rate
from store.admin.filters import Narrow, narrowing
from store.admin.shelves import BATCH
from store.admin.site import site
from store.models import Member, Movement, PriceChange, Product, Shop
from store.selectors.rates import unrated
from store.selectors.shelves import on_shelf, to_count

RATE = (Column(_("GST"), lambda tax: rate(tax.rate_bp)), field(_("From"), "starts_on"))
NEEDS: dict[str, tuple[Text, Callable[[Shop], QuerySet[Product]]]] = {
    "price": (_("A price"), lambda shop: shop.products.filter(archived=False, price_paise=None)),
    "rate": (_("A GST rate"), unrated),
    "count": (_("Counting"), to_count),
}


def _among(select: Callable[[Shop], QuerySet[Product]]) -> Narrow:
    return lambda rows, who: rows.filter(reduce(or_, (Q(pk__in=select(shop)) for shop in who.shops), Q(pk=None)))


@admin.register(Product, site=site)
class ProductAdmin(BookAdmin):
    columns = (
        field(_("Product"), "name"),
        quantity(_("Stock"), "stock_milli", unit="unit"),
        money(_("Price"), "price_paise", per="unit"),
        money(_("MRP"), "mrp_paise", per="unit"),
        money(_("Cost"), "cost_paise", per="unit", owners_only=True),
        Column(_("GST"), lambda product: rate(product.rate_on(timezone.localdate()))),
    )
    facts = (
        field(_("HSN"), "hsn"),
        field(_("Barcode"), "barcode"),
        quantity(_("Reorder at"), "reorder_milli", unit="unit"),
        quantity(_("In a carton"), "carton_milli", unit="unit"),
        Column(_("Also called"), lambda product: ", ".join(alias.phrase for alias in product.aliases.all())),
        field(_("Archived"), "archived"),
    )
    ordering = ("archived", "name")
    choice_filters = ("unit", "archived")
    search_fields = ("name", "barcode", "hsn")
    own_filters = (
        narrowing(
            _("what it needs"), "needs", **{need: (words, _among(select)) for need, (words, select) in NEEDS.items()}
        ),
    )
    product_path = "pk"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("rates")

    def list_forms(self, member: Member) -> list[Link]:
        return [page_link(_("Add a product"), "add_product"), page_link(_("Receive stock"), "receive")]

    def forms_for(self, record: Product) -> list[Link]:
        return [
            page_link(_("Edit"), "edit_product", record.pk),
            page_link(_("Receive stock"), "receive", item=record.name),
        ]

    def tables(self, request: HttpRequest, record: Product) -> list[Table]:
        batches = on_shelf([record]).select_related("product")
        return [
            Table(_("Batches on the shelf"), BATCH, batches),
            Table(_("GST rates"), RATE, record.rates.order_by("-starts_on")),
            admin_of(Movement).as_table(request, product=record.pk),
            admin_of(PriceChange).as_table(request, product=record.pk),
        ]


@admin.register(Movement, site=site)
class MovementAdmin(BookAdmin):
    shop_path = "voucher__shop"
    columns = (
        field(_("Product"), "product__name"),
        quantity(_("Quantity"), "quantity_milli", unit="product__unit"),
        choice(_("Reason"), "reason"),
        money(_("Cost"), "cost_paise", owners_only=True),
        *OF_VOUCHER,
    )
    facts = (link(_("Product's page"), "product"), field(_("Batch expires"), "batch__expires_on"))
    joins = ("product", "voucher")
    day_path = "voucher__day"
    choice_filters = ("reason",)
    linked_by = ("voucher", "product")
    search_fields = ("product__name",)
    product_path = "product"

    def heading(self, record: Movement) -> str:
        return f"{record.get_reason_display()} · {record.product}"
