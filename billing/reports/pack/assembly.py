"""Putting the pack's sheets in order."""

from django.utils.translation import gettext as _

from billing.documents.pack.figures import Column, Pack, Table
from billing.reports.pack.books import read_books
from billing.reports.pack.notes import findings
from billing.reports.pack.registers import sales_register
from billing.reports.pack.spans import quarter_of, span_name
from billing.reports.pack.summary import summary_page
from billing.reports.pack.tax import cmp08_page, gstr3b_page
from billing.reports.periods import Period
from store.errors import Refused
from store.models import Shop


def pack_figures(shop: Shop, period: Period) -> Pack:
    """It holds costs and every khata, so it is for owners only."""
    if period.last > quarter_of(period.first).last:
        raise Refused(_("A pack covers a month or a quarter, or part of one. Quarters start in Jan, Apr, Jul and Oct."))
    books = read_books(shop, period)
    pages = [summary_page(books)]
    if books.gstr1:
        pages.append(gstr3b_page(books.gstr1, books.loose.on_mrp))
    if books.turnover:
        pages.append(cmp08_page(books.turnover))
    registers = [sales_register(books.issued), books.purchases]
    registers += [each.table for each in (books.cash, books.debtors, books.creditors, books.stock)]
    if no_hsn := [(name, paise) for name, paise in books.loose.no_hsn.most_common() if paise]:
        columns = [Column(_("Product")), Column(_("Value before tax"), "money", summed=True)]
        registers.append(Table(_("Missing HSN"), columns, no_hsn))
    gstin = books.issued.gstin if books.gstr1 or books.turnover else ""
    return Pack(
        span=span_name(period),
        heading=" · ".join(filter(None, [str(books.issued.shop), gstin, str(period)])),
        findings=findings(books),
        total_label=_("Total"),
        pages=pages,
        registers=registers,
        gstr1=books.gstr1,
    )
