from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from billing.models import Invoice, InvoiceLine
from billing.selectors.invoices import payments_of
from khata.admin.books import khata_link, people_meant
from khata.models import Mode
from store.admin.base import BookAdmin
from store.admin.columns import (
    Column,
    Link,
    Table,
    amount,
    choice,
    field,
    link,
    link_to,
    money,
    page_link,
    quantity,
    rate,
)
from store.admin.site import site
from store.admin.viewer import viewer
from store.admin.vouchers import undo_link, voucher_tables


def _margin(line: InvoiceLine) -> str | None:
    return None if line.cost_paise is None else amount(line.taxable_paise - line.cost_paise)


LINE = (
    Column(_("Item"), lambda line: link_to(line.product, line.name)),
    quantity(_("Quantity"), "quantity_milli", unit="unit"),
    money(_("Price"), "price_paise", per="unit"),
    Column(_("Discount"), lambda line: amount(line.discount_paise or None)),
    Column(_("GST"), lambda line: rate(line.rate_bp)),
    money(_("Amount"), "amount_paise"),
    money(_("Net cost"), "cost_paise", owners_only=True),
    Column(_("Margin"), _margin, owners_only=True),
)
PAYMENT = (
    Column(_("Mode"), lambda payment: Mode(payment.mode).label),
    money(_("Amount"), "amount_paise"),
    field(_("Reference"), "reference"),
)


@admin.register(Invoice, site=site)
class InvoiceAdmin(BookAdmin):
    columns = (
        field(_("Number"), "number"),
        Column(_("Total"), lambda invoice: amount(invoice.sign * invoice.total_paise), "total_paise"),
        field(_("Buyer"), "buyer_name"),
        field(_("When"), "voucher__created_at"),
        choice(_("Title"), "title"),
        Column(_("Status"), lambda invoice: _("Cancelled") if invoice.is_cancelled else _("Issued")),
    )
    facts = (
        money(_("Before tax"), "taxable_paise"),
        Column(_("CGST"), lambda invoice: amount(invoice.cgst_paise or None)),
        Column(_("SGST"), lambda invoice: amount(invoice.sgst_paise or None)),
        Column(_("IGST"), lambda invoice: amount(invoice.igst_paise or None)),
        Column(_("Round off"), lambda invoice: amount(invoice.round_off_paise or None)),
        Column(_("Change given"), lambda invoice: amount(invoice.change_paise or None)),
        field(_("Buyer's GSTIN"), "buyer_gstin"),
        Column(_("Khata"), lambda invoice: khata_link(invoice.party)),
        field(_("By"), "voucher__member__name"),
        link(_("Voucher"), "voucher"),
        link(_("Against"), "original"),
    )
    joins = ("voucher__reversal",)
    day_path = "day"
    choice_filters = ("title",)
    linked_by = ("voucher", "original")
    search_fields = ("number", "buyer_name")
    product_path = "lines__product"
    also_meant = {"party": people_meant}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Invoice], search_term: str
    ) -> tuple[QuerySet[Invoice], bool]:
        """A whole number is found through its index. Any other search reads the list's history."""
        if number := search_term.strip().upper():
            numbered = Invoice.objects.filter(shop__in=viewer(request).shops, number=number)
            if ids := list(numbered.values_list("pk", flat=True)):
                return queryset.filter(pk__in=ids), False
        return super().get_search_results(request, queryset, search_term)

    def documents_for(self, record: Invoice) -> list[Link]:
        return [page_link(_("PDF, A4"), "invoice", record.pk), page_link(_("Receipt, 80 mm"), "receipt", record.pk)]

    def forms_for(self, record: Invoice) -> list[Link]:
        return undo_link(record.voucher)

    def tables(self, request: HttpRequest, record: Invoice) -> list[Table]:
        return [
            Table(_("Items"), LINE, record.lines.select_related("product")),
            Table(_("Refunds") if record.original_id else _("Payments"), PAYMENT, payments_of(record)),
            self.as_table(request, _("Credit notes"), original=record.pk),
            *voucher_tables(request, record.voucher, leaving_out=Invoice),
        ]
