"""Making, remaking and backfilling the demo shop."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, time, timedelta

from django.db import IntegrityError, transaction
from django.db.models import Max, Min
from django.utils import timezone
from django.utils.translation import gettext as _

from billing.demo.history import History
from billing.demo.opening import open_demo, owner_at
from billing.demo.stockroom import Stockroom
from billing.selectors.bills import open_bills
from store.errors import Refused
from store.models import Shop

MAX_DAYS = 400  # enough to compare a month with the same month a year before


def demo_shop() -> Shop | None:
    return Shop.objects.filter(is_demo=True).first()


def has_traded(shop: Shop) -> bool:
    """Whether anything has been entered since the day the demo was stocked."""
    days = shop.vouchers.aggregate(first=Min("day"), last=Max("day"))
    return days["first"] != days["last"] or open_bills(shop).exists()


@transaction.atomic
def seed_demo(
    *, history_days: int = 0, reset: bool = False, progress: Callable[[Sequence[date]], Iterable[date]] = iter
) -> Shop:
    """A demo that exists is kept unless `reset`, and gains a history only if it has not traded.

    `progress` wraps the days of the history as they are written.
    """
    if not 0 <= history_days <= MAX_DAYS:
        raise Refused(_("The history is between 0 and {limit} days.").format(limit=MAX_DAYS))
    today = timezone.localdate()
    shop = Shop.objects.select_for_update().filter(is_demo=True).first()
    if shop and reset:
        shop.delete()
    if not shop or reset:
        shop = _open(today, history_days)
    if history_days and not has_traded(shop):
        History(shop, [today - timedelta(back) for back in range(history_days, 0, -1)]).write(progress)
    shop.refresh_from_db()
    return shop


def _open(today: date, history_days: int) -> Shop:
    # With no history yet, the shop opens early enough for the longest one to be added later.
    opened_on = today - timedelta((history_days or MAX_DAYS) + 1)
    try:
        shop = open_demo(opened_on)
    except IntegrityError as error:
        raise Refused(_("Another command has just made the demo shop.")) from error
    if not history_days:
        Stockroom(shop).receive_short_dated(owner_at(shop, opened_on, time(18)), today)
    return shop
