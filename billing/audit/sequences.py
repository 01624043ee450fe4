"""What runs on from one voucher to the next: invoice numbers, shifts and the cash in the drawer."""

import re
from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from khata.models import Account
from store import gst
from store.models import NumberSeries, Shop
from store.money import rupees


class Numbers:
    def __init__(self) -> None:
        self.last: Counter[tuple[str, str]] = Counter()

    def check(self, posting: Posting) -> Iterator[str]:
        if not (invoice := posting.invoice):
            return
        prefix, year = series = "CN" if invoice.original_id else "INV", gst.financial_year(posting.voucher.day)
        self.last[series] += 1
        due = f"{prefix}/{year}/{self.last[series]:06}"
        if not re.fullmatch(r"[A-Z1-9][A-Z0-9/-]{0,15}", invoice.number):
            yield _("its number is not lawful, and should be {due}.").format(due=due)
        elif invoice.number != due:
            yield _("its number is out of turn, and should be {due}.").format(due=due)
            # Count on from here, or one gap would be reported against every later invoice.
            if count := re.fullmatch(rf"{prefix}/{year}/([0-9]+)", invoice.number):
                self.last[series] = int(count[1])

    def finish(self, shop: Shop) -> Iterator[str]:
        counters = Counter({(each.prefix, each.year): each.last for each in NumberSeries.objects.filter(shop=shop)})
        for series in sorted(counters.keys() | self.last.keys()):
            if counters[series] != self.last[series]:
                yield _("The {series} series has counted to {counted}, but its last number is {last}.").format(
                    series="/".join(series), counted=counters[series], last=self.last[series]
                )


class Closes:
    def __init__(self) -> None:
        self.shift = 1
        self.cash_paise = 0

    def check(self, posting: Posting) -> Iterator[str]:
        if posting.undone and posting.undone.close:
            self.shift -= 1  # undoing a close reopens its shift
        if posting.voucher.shift != self.shift:
            yield _("it is in shift {shift}, but was entered during shift {due}.").format(
                shift=posting.voucher.shift, due=self.shift
            )
            self.shift = posting.voucher.shift
        change = posting.into(Account.Kind.CASH)
        if close := posting.close:
            if close.expected_paise != self.cash_paise:
                yield _("it expected {expected} in the drawer, but the cash entries come to {due}.").format(
                    expected=rupees(close.expected_paise), due=rupees(self.cash_paise)
                )
                self.cash_paise = close.expected_paise  # or every later close would repeat it
            if change != close.difference_paise:
                yield _("its count was out by {difference}, but it posted {posted}.").format(
                    difference=rupees(close.difference_paise), posted=rupees(change)
                )
            self.shift += 1
        self.cash_paise += change

    def finish(self, shop: Shop) -> Iterator[str]:
        if shop.shift != self.shift:
            yield _("The shop is in shift {shift}, but its day closes lead to shift {due}.").format(
                shift=shop.shift, due=self.shift
            )
