"""Spans of business days. Both ends count, and a week starts on Monday."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from store.errors import Refused

MAX_DAYS = 3660


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __post_init__(self) -> None:
        if self.last < self.first:
            raise Refused(_("That period ends before it starts."))
        if self.days > MAX_DAYS or self.first.year < 1980 or self.last.year > 2099:
            raise Refused(_("A report covers at most ten years, in this century."))

    def __str__(self) -> str:
        last = date_format(self.last, "j M Y")
        if self.first == self.last:
            return last
        return f"{date_format(self.first, 'j M' if self.first.year == self.last.year else 'j M Y')} – {last}"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def previous(self) -> Period:
        """The like days before: a part week against the same weekdays, a month against the same dates."""
        if self.days > 1 and self.first.day == 1 and self.first.month == self.last.month and 7 < self.days <= 31:
            end = self.first - timedelta(days=1)
            whole = (self.last + timedelta(days=1)).day == 1
            return Period(end.replace(day=1), end if whole else end.replace(day=min(self.last.day, end.day)))
        back = timedelta(days=self.days if self.days == 1 else max(self.days, 7))
        return Period(self.first - back, self.last - back)


def month_of(day: date) -> Period:
    return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))


def named_period(name: str, today: date) -> Period:
    monday = today - timedelta(days=today.weekday())
    month_before = today.replace(day=1) - timedelta(days=1)
    first, last = {
        "today": (today, today),
        "yesterday": (today - timedelta(days=1), today - timedelta(days=1)),
        "week": (monday, today),
        "last_week": (monday - timedelta(days=7), monday - timedelta(days=1)),
        "7_days": (today - timedelta(days=6), today),
        "30_days": (today - timedelta(days=29), today),
        "month": (today.replace(day=1), today),
        "last_month": (month_before.replace(day=1), month_before),
        "year": (date(today.year - (today.month < 4), 4, 1), today),
    }[name]
    return Period(first, last)
