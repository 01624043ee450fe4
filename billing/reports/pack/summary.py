"""The first sheet: how the returns add up to the invoices, and the closing balances."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from billing.documents.pack.figures import Column, Page, Row, Table
from billing.reports.pack.books import Books
from billing.reports.pack.issued import NOTHING, Document, Filing
from billing.reports.pack.notes import notes
from billing.reports.pack.tax import added, head_columns, heads, taxed_rows
from store.gst import Split


def summary_page(books: Books) -> Page:
    tables = [_sales(books)]
    if books.gstr1 or books.turnover:
        tables.append(_reported(books))
    return Page(_("Summary"), [*tables, _balances(books)], notes(books))


def _sales(books: Books) -> Table:
    rows: list[Row] = []
    for label, sign in ((_("Invoices"), 1), (_("Credit notes"), -1)):
        standing = [each for each in books.issued.standing() if each.sign == sign]
        cancelled = sum(each.is_cancelled for each in books.issued.documents.values() if each.sign == sign)
        rows.append((label, sign * sum(each.total_paise for each in standing), len(standing), cancelled))
    counts = [Column(_("Standing"), "count"), Column(_("Cancelled"), "count")]
    return Table(_("Sales"), [Column(_("Documents")), Column(_("Amount"), "money", summed=True), *counts], rows)


def _reported(books: Books) -> Table:
    """Read from the returns' own rows, so its total agreeing with the sales above is a real check."""
    issued, parts = books.issued, {}
    if gstr1 := books.gstr1:
        tables = {
            "b2b": _("b2b: to buyers with a GSTIN"),
            "b2cl": _("b2cl: large sales to other states"),
            "b2cs": _("b2cs: counter sales, less returns"),
            "cdnr": _("cdnr: credit notes on b2b"),
            "cdnur": _("cdnur: credit notes on b2cl"),
        }
        taxed = list(taxed_rows(gstr1))
        parts = {label: added(row for row in taxed if row.table == table) for table, label in tables.items()}
        parts[_("exemp: exempt goods, less returns")] = Split(sum(gstr1.exemp.values()))
    if books.turnover:
        parts[_("CMP-08: composition sales, less returns")] = Split(books.turnover.total_paise)
    in_time = [each for each in issued.standing() if not each.is_late]
    for label, filing in (
        (_("While unregistered"), Filing.UNREGISTERED),
        (_("Under another GSTIN"), Filing.OTHER_GSTIN),
    ):
        parts[label] = _added(each for each in in_time if issued.filing(each) == filing)
    parts[_("Credit notes too late to reduce tax")] = _added(each for each in issued.standing() if each.is_late)
    rows: list[Row] = [(label, of.gross, of.taxable, *heads(of)) for label, of in parts.items() if of != NOTHING]
    round_off = sum(each.sign * each.round_off_paise for each in issued.standing())
    rows.append((_("Round-off, which is not taxed"), round_off, None, None, None, None))
    money = [Column(_("Amount"), "money", True), Column(_("Value before tax"), "money", True)]
    return Table(_("Where those sales are reported"), [Column(_("Table")), *money, *head_columns(summed=True)], rows)


def _added(documents: Iterable[Document]) -> Split:
    return sum((each.split for each in documents), NOTHING)


def _balances(books: Books) -> Table:
    cost = books.stock.cost_paise
    rows: list[Row] = [
        (_("Purchases, less goods sent back"), books.purchases.total(-2)),
        (_("Opening cash"), books.cash.opening_paise),
        (_("Closing cash"), books.cash.closing_paise),
        (_("Debtors"), books.debtors.due_paise),
        (_("Advances held from customers"), books.debtors.advance_paise),
        (_("Creditors"), books.creditors.due_paise),
        (_("Advances paid to suppliers"), books.creditors.advance_paise),
        (_("Closing stock of known cost, with GST"), _("unknown") if cost is None else cost),
    ]
    return Table(_("Purchases and balances"), [Column(_("Item")), Column(_("Amount"), "money")], rows)
