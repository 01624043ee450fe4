"""The present shift: what was sold, and what the drawer should hold."""

from collections import Counter
from dataclasses import dataclass, replace

from django.db.models import Sum
from django.db.models.functions import Coalesce

from billing.reports.sales import Sales, summarise
from billing.selectors.bills import open_bills
from billing.selectors.invoices import standing_invoices, standing_lines
from khata.models import Account, Party, Transfer
from khata.selectors import cash_at_opening
from store.models import Shop, Voucher

Kind = Account.Kind
TILLS = (Kind.CASH, Kind.UPI, Kind.CARD)
TOP_ITEMS = 5


@dataclass(frozen=True)
class Drawer:
    sales: Sales
    opening_paise: int
    # Cash in (positive) and out: sales, refunds, customer, supplier, expenses, owner, upi (the bank) and so on.
    cash: dict[str, int]
    expected_paise: int
    khata_given_paise: int
    khata_collected_paise: int
    expenses_paise: int
    open_bills: int


def drawer_report(shop: Shop) -> Drawer:
    invoices = standing_invoices(shop).filter(voucher__shop=shop, voucher__shift=shop.shift)
    sales = summarise(invoices, standing_lines(shop).filter(invoice__in=invoices))
    flows = _flows(shop)
    cash: Counter[str] = Counter()
    for (source, target), amount in flows.items():
        if target == Kind.CASH:
            cash[source] += amount
        elif source == Kind.CASH:
            cash["refunds" if target == Kind.SALES else target] -= amount
    opening = cash_at_opening(shop)
    customer = Party.Kind.CUSTOMER
    return Drawer(
        sales=replace(sales, items=sales.items[:TOP_ITEMS]),
        opening_paise=opening,
        cash={name: amount for name, amount in cash.items() if amount},
        expected_paise=opening + cash.total(),
        khata_given_paise=sum(flows[source, customer] for source in (Kind.SALES, Kind.UNBILLED, *TILLS)),
        khata_collected_paise=sum(flows[customer, till] for till in TILLS),
        expenses_paise=sum(flows[till, Kind.EXPENSES] for till in TILLS),
        open_bills=open_bills(shop).count(),
    )


def _flows(shop: Shop) -> Counter[tuple[str, str]]:
    """The shift's money by the kinds of account it went between. An undo counts against the entry it undoes."""
    rows = (
        Transfer.objects.filter(voucher__shop=shop, voucher__shift=shop.shift)
        .values_list(
            Coalesce("source__party__kind", "source__kind"),
            Coalesce("target__party__kind", "target__kind"),
            "voucher__kind",
            "voucher__reverses__kind",
        )
        .annotate(Sum("amount_paise"))
    )
    flows: Counter[tuple[str, str]] = Counter()
    for source, target, kind, undone_kind, amount in rows:
        if Voucher.Kind.FLOAT not in (kind, undone_kind):
            flows[(target, source) if undone_kind else (source, target)] += -amount if undone_kind else amount
    return flows
