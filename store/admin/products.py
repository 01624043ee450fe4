from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from store.admin.base import OF_VOUCHER, BookAdmin, admin_of
from store.admin.columns import Column, Table, choice, field, link, money, quantity, rate
from store.admin.site import site
from store.admin.viewer import viewer
from store.models import Movement, Product
from store.selectors.catalogue import resolve

BATCH = (
    quantity(_("Left"), "quantity_milli", unit="product__unit"),
    money(_("Price"), "price_paise", per="product__unit"),
    money(_("MRP"), "mrp_paise", per="product__unit"),
    money(_("Total cost"), "cost_paise", owners_only=True),
    field(_("Expires"), "expires_on"),
)
RATE = (Column(_("GST"), lambda tax: rate(tax.rate_bp)), field(_("From"), "starts_on"))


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

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("rates")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Product], search_term: str
    ) -> tuple[QuerySet[Product], bool]:
        """By substring, and also as a bill would read it: "chini" finds Sugar."""
        found, duplicates = super().get_search_results(request, queryset, search_term)
        if not search_term.strip():
            return found, duplicates
        meant = [pk for shop in viewer(request).shops for pk in resolve(shop, search_term).ids]
        return found | queryset.filter(pk__in=meant), duplicates

    def tables(self, request: HttpRequest, record: Product) -> list[Table]:
        batches = record.batches.filter(quantity_milli__gt=0).order_by(F("expires_on").asc(nulls_last=True), "pk")
        return [
            Table(_("Batches on the shelf"), BATCH, batches),
            Table(_("GST rates"), RATE, record.rates.order_by("-starts_on")),
            admin_of(Movement).as_table(request, product=record.pk),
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

    def heading(self, record: Movement) -> str:
        return f"{record.get_reason_display()} · {record.product}"
