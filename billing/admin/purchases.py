from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from billing.models import Purchase
from khata.admin.books import khata_link, people_meant
from store import units
from store.admin.base import BookAdmin
from store.admin.columns import Column, Link, Table, amount, field, link, money, quantity, rate
from store.admin.site import site
from store.admin.vouchers import undo_link, voucher_tables

LINE = (
    link(_("Item"), "product"),
    quantity(_("Quantity"), "quantity_milli", unit="product__unit"),
    Column(
        _("Of which free"),
        lambda line: (line.free_milli and units.quantity(line.free_milli, line.product.unit)) or None,
    ),
    Column(_("GST"), lambda line: rate(line.rate_bp)),
    money(_("Amount"), "amount_paise"),
)


def _status(purchase: Purchase) -> object:
    if purchase.voucher.is_reversed:
        return _("Undone")
    return _("Received") if purchase.sign > 0 else _("Sent back")


@admin.register(Purchase, site=site)
class PurchaseAdmin(BookAdmin):
    shop_path = "voucher__shop"
    read_by_id = True
    owners_only = True
    columns = (
        Column(_("Purchase"), lambda purchase: purchase.number or purchase.voucher.summary[:60]),
        Column(_("Total"), lambda purchase: amount(purchase.sign * purchase.total_paise), "total_paise"),
        Column(_("Supplier"), lambda purchase: khata_link(purchase.supplier)),
        field(_("When"), "voucher__created_at"),
        Column(_("Status"), _status),
    )
    facts = (field(_("By"), "voucher__member__name"), link(_("Voucher"), "voucher"))
    joins = ("voucher__reversal", "supplier__merged_into")
    day_path = "voucher__day"
    linked_by = ("voucher",)
    search_fields = ("number", "supplier__name", "voucher__summary")
    product_path = "lines__product"
    also_meant = {"supplier": people_meant}

    def forms_for(self, record: Purchase) -> list[Link]:
        return undo_link(record.voucher)

    def tables(self, request: HttpRequest, record: Purchase) -> list[Table]:
        return [
            Table(_("Items"), LINE, record.lines.select_related("product")),
            *voucher_tables(request, record.voucher, leaving_out=Purchase),
        ]
