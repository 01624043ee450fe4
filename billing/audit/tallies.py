"""The running totals against the journals that they add up."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Max, Min
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from billing.models import DayTally, Invoice, ProductTally
from billing.reports.periods import Period, month_of
from billing.reports.sales import A_DAY, days_in, invoices_in, lines_in
from billing.reports.sums import by_product, line_figures, takings_by_day
from store.models import Product, Shop
from store.money import rupees
from store.selectors.ids import among


class Balances:
    def __init__(self) -> None:
        self.paise: Counter[int] = Counter()

    def check(self, posting: Posting) -> Iterator[str]:
        for posted in posting.transfers:
            self.paise[posted.source_id] -= posted.amount_paise
            self.paise[posted.target_id] += posted.amount_paise
            if posted.day != posting.voucher.day:
                yield _("its money is dated {day}, which is not its own day.").format(day=posted.day)

    def finish(self, shop: Shop) -> Iterator[str]:
        for account in shop.accounts.select_related("party").order_by("pk").iterator():
            if account.balance_paise != self.paise[account.pk]:
                yield _("{account}: the balance is {balance}, but its transfers come to {due}.").format(
                    account=account, balance=rupees(account.balance_paise), due=rupees(self.paise[account.pk])
                )


def check_tallies(shop: Shop) -> Iterator[str]:
    for month in _months(shop):
        due = takings_by_day(invoices_in(shop, month))
        kept = {row.pop("day"): Counter(row) for row in days_in(shop, month).values("day", *DayTally.FIGURES)}
        for day in sorted(due.keys() | kept.keys()):
            if due[day] != kept.get(day, Counter()):
                yield _("The sales kept for {day} are not what its invoices come to.").format(day=day)
        yield from _check_products(shop, month)


def _check_products(shop: Shop, month: Period) -> Iterator[str]:
    due, nothing = by_product(line_figures(lines_in(shop, month))), (0,) * len(ProductTally.FIGURES)
    tallies = ProductTally.objects.filter(shop=shop, month__range=(month.first, month.last))
    wrong = {
        pk
        for pk, day, *figures in tallies.values_list("product", "month", *ProductTally.FIGURES)
        if due.pop(pk, nothing) != tuple(figures) or day != month.first
    }
    for product in Product.objects.filter(pk__in=among(wrong | due.keys())).order_by("pk"):
        yield _("{name}: the sales kept for {month} are not what its invoice lines come to.").format(
            name=product.name, month=date_format(month.first, "F Y")
        )


def _months(shop: Shop) -> Iterator[Period]:
    """From the first with an invoice or a tally to the last."""
    ends = [
        day
        for model, field in ((Invoice, "day"), (DayTally, "day"), (ProductTally, "month"))
        for day in model._default_manager.filter(shop=shop).aggregate(Min(field), Max(field)).values()
        if day
    ]
    day = min(ends, default=None)
    while day and day <= max(ends):
        yield (month := month_of(day))
        day = month.last + A_DAY
