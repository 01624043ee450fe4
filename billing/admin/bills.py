from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from billing.models import Bill
from billing.pricing import quote
from khata.admin.books import khata_link, people_meant
from store.admin.base import BookAdmin
from store.admin.columns import Column, Table, amount, choice, field, link, money, quantity
from store.admin.site import site

LINE = (
    link(_("Item"), "product"),
    quantity(_("Quantity"), "quantity_milli", unit="product__unit"),
    money(_("Price"), "sold_at_paise", per="product__unit"),
    money(_("Amount"), "net_paise"),
)


def _so_far(bill: Bill) -> str | None:
    return amount(quote(bill, bill.shop, timezone.localdate()).total_paise) if bill.is_open else None


@admin.register(Bill, site=site)
class BillAdmin(BookAdmin):
    columns = (
        Column(_("Bill"), str),
        choice(_("Status"), "status"),
        field(_("Last touched"), "touched_at"),
        field(_("By"), "member__name"),
        link(_("Invoice"), "invoice"),
        money(_("Invoiced"), "invoice__total_paise"),
    )
    facts = (
        Column(_("Total so far"), _so_far),
        Column(_("Khata"), lambda bill: khata_link(bill.party)),
        field(_("Note"), "note"),
    )
    joins = ("member", "invoice")
    day_path = "touched_at"
    ordering = ("-touched_at", "-pk")
    choice_filters = ("status",)
    search_fields = ("name", "invoice__number")
    product_path = "lines__product"
    also_meant = {"party": people_meant}

    def tables(self, request: HttpRequest, record: Bill) -> list[Table]:
        return [Table(_("Items"), LINE, record.lines.select_related("product"))]
