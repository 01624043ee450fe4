"""The sales and purchase registers."""

from collections import defaultdict
from datetime import date

from django.db.models import BigIntegerField, QuerySet
from django.db.models.functions import Coalesce
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from billing.documents.pack.figures import Column, Row, Table
from billing.models import Invoice, Purchase, PurchaseLine
from billing.reports.pack.issued import Issued
from billing.reports.pack.tax import head_columns, heads
from billing.reports.periods import Period
from store import gst
from store.models import Shop, Voucher


def sales_register(issued: Issued) -> Table:
    """A cancelled document keeps its row, so that the numbers run unbroken, but has no amounts."""
    titles = {title: str(label) for title, label in Invoice.Title.choices}
    cancelled, late = _("Cancelled"), _("Too late to reduce tax")
    shows_gst = any(each.seller_gstin for each in issued.documents.values())
    columns = [Column(_("Date"), "date"), *map(Column, [_("Number"), _("Document"), _("Buyer")])]
    if shows_gst:
        columns += [Column(_("Buyer's GSTIN")), Column(_("Place of supply"))]
    columns.append(Column(_("Value before tax") if shows_gst else _("Value"), "money", summed=True))
    columns += head_columns(summed=True) if shows_gst else []
    columns += [Column(_("Round-off"), "money", True), Column(_("Total"), "money", True), Column(_("Remark"))]
    schemes = {scheme: str(label) for scheme, label in Shop.Scheme.choices}
    mixed = len({(each.scheme, each.seller_gstin) for each in issued.documents.values()}) > 1

    rows: list[Row] = []
    for each in issued.documents.values():
        head: Row = (each.day, each.number, titles[each.title], each.buyer_name)
        if shows_gst:
            head += (each.buyer_gstin, gst.STATES.get(each.place_of_supply))
        taxes = heads(each.split) if shows_gst else ()
        amounts = (each.split.taxable, *taxes, each.sign * each.round_off_paise, each.sign * each.total_paise)
        remarks = [
            cancelled if each.is_cancelled else "",
            _("Against {number}").format(number=each.original_number) if each.original_number else "",
            late if each.is_late else "",
            f"{schemes[each.scheme]} {each.seller_gstin}".strip() if mixed else "",
        ]
        rows.append((*head, *([None] * len(amounts) if each.is_cancelled else amounts), _joined(*remarks)))
    return Table(_("Sales register"), columns, rows, _("Credit notes are negative"))


def purchase_register(shop: Shop, period: Period) -> Table:
    """An undo counts on its own day, as it does in the supplier's account: a period already filed does not change."""
    kinds = (Voucher.Kind.DELIVERY, Voucher.Kind.SENT_BACK, Voucher.Kind.REVERSAL)
    entries = shop.vouchers.filter(kind__in=kinds, day__range=(period.first, period.last))
    purchases = shop.purchases.filter(
        voucher__in=entries.values(entry=Coalesce("reverses", "pk", output_field=BigIntegerField()))
    )
    rates = _by_rate(purchases)
    dated: list[tuple[date, Row]] = []
    for each in purchases.select_related("voucher__reversal", "supplier__merged_into").order_by("pk").iterator():
        day, sign = each.voucher.day, each.sign
        undone = each.voucher.reversal.day if each.voucher.is_reversed else None
        supplier = each.supplier and each.supplier.survivor
        head = (supplier.name, supplier.gstin, each.number) if supplier else (None, None, each.number)
        remark = _("Sent back") if sign < 0 else ""
        if undone and day < period.first:
            remark = _joined(remark, _("Undoes the entry of {day}").format(day=date_format(day, "j M Y")))
            day, sign = undone, -sign
        elif undone:
            remark = _joined(remark, _("Undone on {day}").format(day=date_format(undone, "j M Y")))
            if undone <= period.last:
                dated.append((day, (day, *head, None, None, None, None, remark)))
                continue
        dated += [(day, (day, *head, *amounts, remark)) for amounts in _amounts(each, rates[each.pk], sign)]
    money = [Column(heading, "money", summed=True) for heading in (_("Value before tax"), _("GST"), _("Total"))]
    names = map(Column, [_("Supplier"), _("Supplier's GSTIN"), _("Invoice number")])
    return Table(
        _("Purchase register"),
        [Column(_("Entered on"), "date"), *names, Column(_("Rate"), "rate"), *money, Column(_("Remark"))],
        [row for _day, row in sorted(dated, key=lambda pair: pair[0])],
        _("GST is estimated from each product's rate"),
    )


def unbilled_deliveries(shop: Shop, period: Period) -> int:
    """Deliveries entered as stock alone, with no supplier, invoice number or payment."""
    deliveries = shop.vouchers.filter(kind=Voucher.Kind.DELIVERY, day__range=(period.first, period.last))
    return deliveries.filter(purchase=None, reversal=None).count()


def _by_rate(purchases: QuerySet[Purchase]) -> dict[int, dict[int, int]]:
    """Each purchase's amounts where the tax in them can be worked out. Tobacco's depends on its printed price."""
    lines = PurchaseLine.objects.filter(purchase__in=purchases, product__taxed_on_mrp=False)
    amounts: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for purchase, rate, amount in lines.values_list("purchase", "rate_bp", "amount_paise").iterator():
        if rate is not None and amount is not None:
            amounts[purchase][rate] += amount
    return amounts


def _amounts(purchase: Purchase, by_rate: dict[int, int], sign: int) -> list[Row]:
    rows: list[Row] = []
    for rate, amount in sorted(by_rate.items()):
        split = gst.split(amount, rate, interstate=True)
        rows.append((rate, sign * split.taxable, sign * split.tax, sign * amount))
    if rest := purchase.total_paise - sum(by_rate.values()):
        rows.append((*[_("unknown")] * 3, sign * rest))
    return rows


def _joined(*remarks: str) -> str:
    return " · ".join(filter(None, remarks))
