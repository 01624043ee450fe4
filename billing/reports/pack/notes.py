"""What must be said in words: at length on the first sheet, and briefly in the chat."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from billing.reports.pack.books import Books
from billing.reports.pack.issued import Filing
from billing.reports.pack.spans import is_whole
from billing.reports.pack.tax import added, taxed_rows
from store.money import rupees


def findings(books: Books) -> list[str]:
    standing = list(books.issued.standing())
    bills = sum(each.sign > 0 for each in standing)
    sold = ngettext(
        "Sales were {total} on {count} bill, after returns.",
        "Sales were {total} on {count} bills, after returns.",
        bills,
    ).format(total=rupees(sum(each.sign * each.total_paise for each in standing)), count=bills)
    dues = _("Customers owed {debtors} on the last day, and suppliers were owed {creditors}.").format(
        debtors=rupees(books.debtors.due_paise), creditors=rupees(books.creditors.due_paise)
    )
    return [sold if standing else _("There were no sales."), _tax(books), next(_cautions(books), dues), _untried(books)]


def notes(books: Books) -> list[str]:
    return [_untried(books), *_cautions(books), *_remarks(books)]


def _tax(books: Books) -> str:
    taxes = []
    if books.gstr1:
        tax = added(taxed_rows(books.gstr1)).tax
        taxes.append(_("GST on sales is {tax}, before input credit.").format(tax=rupees(tax)))
    if books.turnover:
        taxes.append(_("Composition tax is {tax}.").format(tax=rupees(books.turnover.levy.tax)))
    return " ".join(taxes) or _("There are no GST sheets, as the shop was not registered.")


def _untried(books: Books) -> str:
    if books.gstr1 or books.turnover:
        return _("The pack follows the published layout and has not been tried on the GST portal.")
    return _("For a registered shop, the pack follows the published layout and has not been tried on the GST portal.")


def _cautions(books: Books) -> Iterator[str]:
    """Whatever needs someone's attention before filing, the gravest first."""
    issued = books.issued
    if (books.gstr1 or books.turnover) and (not is_whole(issued.period) or issued.period.last >= timezone.localdate()):
        yield _("This is not a finished month or quarter, so it is not for filing.")
    if others := sorted({each.seller_gstin for each in issued.under(Filing.OTHER_GSTIN)}):
        said = _("The returns are for {gstin}; bills issued under {others} are only in the sales register.")
        yield said.format(gstin=issued.gstin, others=", ".join(others))
    if books.turnover and books.turnover.doubt:
        yield books.turnover.doubt
    if no_hsn := sum(books.loose.no_hsn.values()):
        said = _("{amount} of goods have no HSN, so the JSON's HSN table lacks them: add the codes and ask again.")
        yield said.format(amount=rupees(no_hsn))
    if count := books.unbilled_deliveries:
        yield ngettext(
            "{count} delivery was entered with no supplier or payment, and is not in the purchase register.",
            "{count} deliveries were entered with no supplier or payment, and are not in the purchase register.",
            count,
        ).format(count=count)
    if books.unbilled_credit_paise:
        said = _("{amount} was put on khata with no bill: it counts in debtors, but not in sales or any return.")
        yield said.format(amount=rupees(books.unbilled_credit_paise))
    if day := books.cash.overdrawn_on:
        said = _("The cash book ends {day} below zero, so some cash that came in was not entered.")
        yield said.format(day=date_format(day, "j M"))
    if count := books.stock.uncosted_products:
        yield ngettext(
            "{count} product has stock of unknown cost, which the stock's value leaves out.",
            "{count} products have stock of unknown cost, which the stock's value leaves out.",
            count,
        ).format(count=count)


def _remarks(books: Books) -> Iterator[str]:
    issued = books.issued
    if len({each.scheme for each in issued.documents.values()}) > 1:
        yield _(
            "The shop changed its GST scheme. Each bill counts under the scheme it was issued in, "
            "and each credit note under its invoice's."
        )
    if late := sum(each.total_paise for each in issued.standing() if each.is_late):
        said = _("{amount} was refunded after the 30 November deadline for its sale, and reduces no tax.")
        yield said.format(amount=rupees(late))
    if books.loose.later_hsn_paise:
        said = _("{amount} of goods were billed with no HSN, and are reported under the code saved since.")
        yield said.format(amount=rupees(books.loose.later_hsn_paise))
    if books.purchases.rows:
        yield _(
            "The purchase register is dated by entry, and estimates GST from each product's rate. "
            "Claim input credit from the suppliers' invoices and GSTR-2B."
        )
