"""When the counter is busy."""

from dataclasses import dataclass

from django.db.models import Count, Sum
from django.db.models.functions import ExtractHour
from django.utils import timezone

from billing.reports.periods import Period
from billing.reports.sales import invoices_in
from store.models import Shop


@dataclass(frozen=True)
class Hour:
    hour: int  # 0 to 23, Indian time
    bills: int
    total_paise: int


def busy_hours(shop: Shop, period: Period) -> list[Hour]:
    """Every hour from the first sale's to the last's, quiet ones included. Returns do not count."""
    # The days are said of the vouchers too, or PostgreSQL reads all of those.
    sales = invoices_in(shop, period).filter(
        sign=1, voucher__shop=shop, voucher__day__range=(period.first, period.last)
    )
    rows = sales.values_list(ExtractHour("voucher__created_at", tzinfo=timezone.get_default_timezone()))
    busy = {row[0]: Hour(*row) for row in rows.annotate(Count("pk"), Sum("total_paise"))}
    return [busy.get(hour, Hour(hour, 0, 0)) for hour in range(min(busy), max(busy) + 1)] if busy else []
