"""Everything that the pack reads, taken at one moment."""

from dataclasses import dataclass

from billing.documents.pack.figures import Gstr1, Table
from billing.reports.pack.balances import CashBook, ClosingStock, Dues, cash_book, dues_on, stock_on
from billing.reports.pack.gstr1 import Loose, gstr1_of
from billing.reports.pack.issued import Filing, Issued, issued_in
from billing.reports.pack.registers import purchase_register, unbilled_deliveries
from billing.reports.pack.tax import Turnover, turnover_of
from billing.reports.periods import Period
from khata.models import Account, Party, Transfer
from khata.selectors import total
from store.models import Shop
from store.snapshot import snapshot


@dataclass(frozen=True)
class Books:
    issued: Issued
    gstr1: Gstr1 | None
    loose: Loose
    turnover: Turnover | None
    purchases: Table
    unbilled_deliveries: int
    unbilled_credit_paise: int
    cash: CashBook
    debtors: Dues
    creditors: Dues
    stock: ClosingStock


def read_books(shop: Shop, period: Period) -> Books:
    with snapshot():
        shop = Shop.objects.get(pk=shop.pk)
        issued = issued_in(shop, period)
        gstr1, loose = gstr1_of(issued) if issued.is_due(Filing.GSTR1, Shop.Scheme.REGULAR) else (None, Loose())
        unbilled_credit = Transfer.objects.filter(
            source__in=shop.accounts.filter(kind=Account.Kind.UNBILLED),
            voucher__day__range=(period.first, period.last),
            voucher__reversal=None,
        )
        return Books(
            issued=issued,
            gstr1=gstr1,
            loose=loose,
            turnover=turnover_of(issued) if issued.is_due(Filing.CMP08, Shop.Scheme.COMPOSITION) else None,
            purchases=purchase_register(shop, period),
            unbilled_deliveries=unbilled_deliveries(shop, period),
            unbilled_credit_paise=total(unbilled_credit),
            cash=cash_book(shop, period),
            debtors=dues_on(shop, period.last, Party.Kind.CUSTOMER),
            creditors=dues_on(shop, period.last, Party.Kind.SUPPLIER),
            stock=stock_on(shop, period.last),
        )
