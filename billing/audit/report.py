"""Runs every check over one snapshot of a shop."""

from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from billing.audit.buying import check_buying
from billing.audit.crossings import check_crossings
from billing.audit.invoices import check_bills, check_invoice
from billing.audit.postings import postings
from billing.audit.returns import check_credit_note
from billing.audit.reversals import check_reversal
from billing.audit.sequences import Closes, Numbers
from billing.audit.shapes import check_shape
from billing.audit.stock import check_stock
from billing.audit.tallies import Balances, check_tallies
from store.models import Shop
from store.progress import Meter, Progress
from store.snapshot import snapshot

MAX_PROBLEMS = 200


def audit(shop: Shop, progress: Progress | None = None) -> list[str]:
    """What is wrong with the books, in plain words; nothing when they are sound."""
    with snapshot():
        found = _problems(Shop.objects.get(pk=shop.pk), Meter(progress, shop.vouchers.count))
        problems = list(islice(found, MAX_PROBLEMS))
        if more := sum(1 for _problem in found):
            problems.append(_("There are {count} more problems.").format(count=more))
    return problems


def _problems(shop: Shop, meter: Meter) -> Iterator[str]:
    yield from check_crossings(shop)
    yield from check_stock(shop)
    yield from check_bills(shop)
    numbers, closes, balances = Numbers(), Closes(), Balances()
    for posting in meter.over(postings(shop)):
        for check in (
            check_shape,
            check_invoice,
            check_credit_note,
            check_buying,
            check_reversal,
            numbers.check,
            closes.check,
            balances.check,
        ):
            for problem in check(posting):
                yield f"{posting}: {problem}"
    yield from numbers.finish(shop)
    yield from closes.finish(shop)
    yield from balances.finish(shop)
    yield from check_tallies(shop)
