"""When each report is due. The times live in the database, so a restart or a second beat changes nothing."""

import calendar
from datetime import date, datetime, time, timedelta
from itertools import count

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.models import Schedule
from billing.reports.periods import Period, named_period
from store.books import Actor, open_books
from store.errors import Refused
from store.models import Shop

Report, Every = Schedule.Report, Schedule.Every

USUAL = {
    Report.DECK: (Every.WEEK, 1, time(9)),
    Report.SUMMARY: (Every.DAY, 1, time(22)),
    Report.KHATA: (Every.WEEK, 7, time(10)),
    Report.LOW_STOCK: (Every.DAY, 1, time(8)),
    Report.EXPIRY: (Every.WEEK, 1, time(8)),
    Report.PACK: (Every.MONTH, 2, time(9)),
}
ON_FOR_A_NEW_SHOP = (Report.DECK, Report.KHATA)
EVENING = time(17)


def start_defaults(shop: Shop, now: datetime) -> None:
    Schedule.objects.bulk_create([_usual(shop, report, now) for report in ON_FOR_A_NEW_SHOP], ignore_conflicts=True)


def schedule_of(actor: Actor, report: str) -> Schedule:
    """The shop's own or, unsaved, the usual one."""
    actor.must_own(_("see or change schedules"))
    start_defaults(actor.shop, actor.now)
    live = actor.shop.schedules.filter(report=report).first()
    if live and live.state != Schedule.State.CANCELLED:
        return live
    usual = _usual(actor.shop, report, actor.now)
    usual.state = Schedule.State.CANCELLED
    if live:
        usual.pk, usual.last_period = live.pk, live.last_period
    return usual


def set_schedule(
    actor: Actor,
    report: str,
    *,
    every: str | None = None,
    day: int | None = None,
    at: time | None = None,
    by_chat: bool | None = None,
    email: str | None = None,
) -> Schedule:
    """Start, change or resume it. None leaves a detail as it is."""
    with open_books(actor):
        schedule = schedule_of(actor, report)
        if every and every != schedule.every:
            schedule.every, schedule.day = every, 1
        schedule.day = schedule.day if day is None else day
        schedule.at = schedule.at if at is None else at.replace(second=0, microsecond=0, tzinfo=None)
        schedule.by_chat = schedule.by_chat if by_chat is None else by_chat
        if not 1 <= schedule.day <= (7 if schedule.every == Every.WEEK else 31):
            raise Refused(_("There is no such day."))
        if report == Report.PACK and schedule.every != Every.MONTH:
            raise Refused(_("The accountant's pack goes once a month."))
        if email and email != schedule.email:
            _approve_address(actor, schedule, email)
        schedule.email = schedule.email if email is None else email
        if not (schedule.by_chat or schedule.email):
            raise Refused(_("A report goes by chat, by email or both. Give an address."))
        schedule.state, schedule.next_due = Schedule.State.ON, next_due(schedule, actor.now)
        schedule.save()
        return schedule


def stop_schedule(actor: Actor, report: str, state: Schedule.State) -> Schedule:
    with open_books(actor):
        schedule = schedule_of(actor, report)
        if schedule.state == Schedule.State.CANCELLED:
            raise Refused(_("{report} is not scheduled.").format(report=schedule.get_report_display()))
        schedule.state = state
        schedule.save(update_fields=["state"])
        return schedule


def next_due(schedule: Schedule, now: datetime) -> datetime:
    return next(due for days in count() if (due := _due_on(schedule, now, days)) and due > now)


def latest_due(schedule: Schedule, now: datetime) -> datetime:
    return next(due for days in count(0, -1) if (due := _due_on(schedule, now, days)) and due <= now)


def period_covered(schedule: Schedule, due: datetime) -> Period:
    """The day, week or month just gone. A report in the evening includes that day."""
    due = timezone.localtime(due)
    last = due.date() - timedelta(days=due.time() < EVENING)
    if schedule.every == Every.MONTH:
        # Which month it is must not depend on the month's length.
        return named_period("last_month", due.date() + timedelta(days=schedule.day == 31 and due.time() >= EVENING))
    return Period(last - timedelta(days=6 * (schedule.every == Every.WEEK)), last)


def _due_on(schedule: Schedule, now: datetime, days_on: int) -> datetime | None:
    day = timezone.localdate(now) + timedelta(days=days_on)
    return timezone.make_aware(datetime.combine(day, schedule.at)) if _falls_on(schedule, day) else None


def _falls_on(schedule: Schedule, day: date) -> bool:
    if schedule.every == Every.MONTH:
        return day.day == min(schedule.day, calendar.monthrange(day.year, day.month)[1])
    return schedule.every == Every.DAY or day.isoweekday() == schedule.day


def _usual(shop: Shop, report: str, now: datetime) -> Schedule:
    every, day, at = USUAL[Report(report)]
    schedule = Schedule(shop=shop, report=report, every=every, day=day, at=at)
    schedule.next_due = next_due(schedule, now)
    return schedule


def _approve_address(actor: Actor, schedule: Schedule, email: str) -> None:
    if not settings.EMAIL_URL:
        raise Refused(_("Email is off. Set EMAIL_URL and restart Kirana."))
    try:
        validate_email(email if len(email) <= 254 else "")
    except ValidationError:
        raise Refused(_("“{text}” is not an email address.").format(text=email[:60])) from None
    # One wrong letter would send the books to a stranger.
    question = _("Email “{report}” to {address} from now on?").format(
        report=schedule.get_report_display(), address=email
    )
    actor.must_confirm(f"email:{schedule.report}:{email}", question)
