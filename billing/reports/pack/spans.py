"""The months and quarters that returns are filed for."""

from datetime import date

from billing.reports.periods import Period, month_of


def quarter_of(day: date) -> Period:
    first = date(day.year, day.month - (day.month - 1) % 3, 1)
    return Period(first, month_of(first.replace(month=first.month + 2)).last)


def is_whole(period: Period) -> bool:
    return period in (month_of(period.first), quarter_of(period.first))


def span_name(period: Period) -> str:
    if period == month_of(period.first):
        return f"{period.first:%Y-%m}"
    if period == quarter_of(period.first):
        return f"{period.first:%Y-%m}-to-{period.last:%Y-%m}"
    return f"{period.first}-to-{period.last}"
