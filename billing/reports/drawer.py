"""The present shift: what was sold, and what the drawer should hold."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Min, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from billing.models import Invoice
from billing.reports.sales import TOP_ITEMS, Sales, sales_on
from billing.selectors.bills import open_bills
from khata.models import Account, Party, Transfer
from khata.selectors import cash_at_opening, opening_counts
from store.models import Shop
from store.selectors.vouchers import stands

Kind = Account.Kind
TILLS = (Kind.CASH, Kind.UPI, Kind.CARD)


@dataclass(frozen=True)
class Drawer:
    days: int  # more than one where a day was never closed
    opening_paise: int
    # Cash in (positive) and out: sales, refunds, customer, supplier, expenses, owner, upi (the bank) and so on.
    cash: dict[str, int]
    expected_paise: int
    khata_given_paise: int
    khata_collected_paise: int
    expenses_paise: int
    open_bills: int


@dataclass(frozen=True)
class Shift(Drawer):
    sales: Sales


def drawer_report(shop: Shop) -> Shift:
    """For the close. Its sales take every line of the shift to add up."""
    invoices = Invoice.objects.filter(voucher__in=shop.vouchers.filter(stands("pk"), shift=shop.shift))
    return Shift(**vars(drawer_now(shop)), sales=sales_on(invoices, top=TOP_ITEMS))


def drawer_now(shop: Shop) -> Drawer:
    days = shop.vouchers.filter(shift=shop.shift).aggregate(first=Min("day"), count=Count("day", distinct=True))
    first_day = days["first"] or timezone.localdate()
    flows = _flows(shop, first_day)
    cash: Counter[str] = Counter()
    for (source, target), amount in flows.items():
        if target == Kind.CASH:
            cash[source] += amount
        elif source == Kind.CASH:
            cash["refunds" if target == Kind.SALES else target] -= amount
    opening = cash_at_opening(shop, first_day)
    customer = Party.Kind.CUSTOMER
    return Drawer(
        days=days["count"],
        opening_paise=opening,
        cash={name: amount for name, amount in cash.items() if amount},
        expected_paise=opening + cash.total(),
        khata_given_paise=sum(flows[source, customer] for source in (Kind.SALES, Kind.UNBILLED, *TILLS)),
        khata_collected_paise=sum(flows[customer, till] for till in TILLS),
        expenses_paise=sum(flows[till, Kind.EXPENSES] for till in TILLS),
        open_bills=open_bills(shop).count(),
    )


def _flows(shop: Shop, first_day: date) -> Counter[tuple[str, str]]:
    """The shift's money by the kinds of account it went between. An undo counts against the entry it undoes."""
    rows = (
        Transfer.objects.filter(voucher__shop=shop, voucher__shift=shop.shift)
        .exclude(opening_counts(first_day))
        .values_list(
            Coalesce("source__party__kind", "source__kind"),
            Coalesce("target__party__kind", "target__kind"),
            "voucher__reverses__kind",
        )
        .annotate(Sum("amount_paise"))
    )
    flows: Counter[tuple[str, str]] = Counter()
    for source, target, undone, amount in rows:
        flows[(target, source) if undone else (source, target)] += -amount if undone else amount
    return flows
