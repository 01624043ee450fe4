"""Sales against the period before."""

from bisect import bisect_right
from datetime import date, timedelta

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from billing.documents.figures import Chart, Fact, Series, Slide
from billing.models import DayTally
from billing.reports.periods import Period
from billing.reports.sales import Sales
from billing.reports.slides.wording import about, count, share
from store.models import Shop
from store.money import divide, rupees

MOST_DAYS, MOST_WEEKS, MOST_MONTHS = 31, 18, 24


def trend_slide(shop: Shop, period: Period, sales: Sales, today: date) -> Slide:
    previous = period.previous
    traded = DayTally.objects.filter(shop=shop, day__range=(previous.first, period.last))
    by_day = list(traded.exclude(bills=0, returns_paise=0).order_by("day").values_list("day", "total_paise", "bills"))
    now = {day: total for day, total, _bills in by_day if day >= period.first}
    before = {day: total for day, total, _bills in by_day if day <= previous.last}
    earlier = sum(before.values())
    if not now:
        words = _("No bill was made on these days.")
        if earlier > 0:
            words += "\n" + _("Sales for {period} were {total}.").format(period=previous, total=rupees(earlier))
        return Slide(_("Sales"), _("There were no sales in {period}").format(period=period), words)

    # The month before may be the longer one.
    heading, steps = _steps(Period(period.first, period.first + timedelta(days=max(period.days, previous.days) - 1)))
    starts = list(steps)
    labels = [
        label if start <= period.last else str((start - (period.first - previous.first)).day)
        for start, label in steps.items()
    ]
    series = [Series(str(period), _totals(now, starts, period, period))]
    if before:
        series.insert(0, Series(str(previous), _totals(before, starts, previous, period), muted=True))

    facts = [Fact(count(sales.bills), ngettext("bill", "bills", sales.bills))]
    if bills_before := sum(bills for day, _total, bills in by_day if day <= previous.last):
        label = _("{bills}, against {before} before").format(bills=facts[0].label, before=count(bills_before))
        facts = [Fact(about(earlier), _("sold in {period}").format(period=previous)), Fact(facts[0].value, label)]
    if len(now) > 1:
        best = max(now, key=now.__getitem__)
        facts.append(Fact(about(now[best]), _("on the best day, {day}").format(day=date_format(best, "D j M"))))
    if sales.returns_paise:
        facts.append(Fact(about(sales.returns_paise), _("came back as returns")))
    elif period.days > 1:
        facts.append(Fact(about(divide(sales.total_paise, len(now))), _("on an average trading day")))
    note = _("Sales are what was billed, less returns. Cancelled bills are left out.")
    if period.last >= today and sales.total_paise >= 0 and earlier > 0:
        title = _headline_so_far(period, now, before, today)
    else:
        title = _headline(sales, earlier)
    return Slide(_("Sales"), title, Chart("columns", heading, labels, series), facts, note)


def _headline(sales: Sales, earlier: int) -> str:
    total = sales.total_paise
    if total < 0:
        return _("Returns were {amount} more than sales").format(amount=rupees(-total))
    if earlier <= 0:
        words = _("Sales came to {total}, with none in the period before to compare")
    elif abs(total - earlier) * 200 < earlier:
        words = _("Sales held steady at {total}")
    elif total > earlier:
        words = _("Sales rose {change} to {total}")
    else:
        words = _("Sales fell {change} to {total}")
    return words.format(total=rupees(total), change=share(abs(total - earlier), max(earlier, 1)))


def _headline_so_far(period: Period, now: dict[date, int], before: dict[date, int], today: date) -> str:
    """Half of today against a whole day would always read as a fall, so only finished days are compared."""
    like_today = today - (period.first - period.previous.first)
    finished = sum(total for day, total in now.items() if day < today)
    earlier = sum(total for day, total in before.items() if day < like_today)
    if earlier <= 0:
        words = _("Sales are {total} so far, against {before} in the period before")
    elif abs(finished - earlier) * 200 < earlier:
        words = _("Sales are {total} so far, and held steady up to yesterday")
    elif finished > earlier:
        words = _("Sales are {total} so far, and rose {change} up to yesterday")
    else:
        words = _("Sales are {total} so far, and fell {change} up to yesterday")
    change = share(abs(finished - earlier), max(earlier, 1))
    return words.format(total=rupees(sum(now.values())), before=rupees(sum(before.values())), change=change)


def _steps(period: Period) -> tuple[str, dict[date, str]]:
    """The chart's heading, and the first day and label of each column."""
    days = [period.first + timedelta(days=at) for at in range(period.days)]
    months = [day for day in days if day.day == 1 or day == period.first]
    if period.days <= MOST_DAYS:
        heading, starts, pattern = _("Sales by day"), days, "D j M" if period.days <= 7 else "j"
    elif period.days <= 7 * MOST_WEEKS:
        heading, starts, pattern = _("Sales by week, from the day shown"), days[::7], "j M"
    elif len(months) <= MOST_MONTHS:
        heading, starts, pattern = _("Sales by month"), months, "M ’y"
    else:
        years = [day for day in months if day.month == 4 or day == period.first]
        heading, starts, pattern = _("Sales by financial year, from the month shown"), years, "M Y"
    return heading, {day: date_format(day, pattern) for day in starts}


def _totals(by_day: dict[date, int], starts: list[date], span: Period, onto: Period) -> list[int | None]:
    """Each column's total, with the span's first day laid on the other's. A column past its end has none."""
    shift = onto.first - span.first
    totals = [0] * len(starts)
    for day, total in by_day.items():
        totals[bisect_right(starts, day + shift) - 1] += total
    return [total if start - shift <= span.last else None for start, total in zip(starts, totals, strict=True)]
