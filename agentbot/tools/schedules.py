from datetime import time
from typing import Annotated, Literal, get_args

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from pydantic import WithJsonSchema

from agentbot import appointments
from agentbot.cards import Card, recorded, said, shown
from agentbot.models import Schedule
from agentbot.scheduling import period_covered, schedule_of, set_schedule, stop_schedule
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower
from store.errors import Refused

Report = Literal["deck", "summary", "khata", "low_stock", "expiry", "pack"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


@tool("schedules")
def schedule(
    ctx: Context,
    do: Annotated[Literal["list", "set", "pause", "cancel", "run"], Lower] = "list",
    report: Report | None = None,
    every: Literal["day", "week", "month"] | None = None,
    weekday: Annotated[Weekday | None, Lower] = None,
    day_of_month: int | None = None,
    at: Annotated[time | None, WithJsonSchema({"type": "string", "description": "HH:MM, 24-hour"})] = None,
    chat: bool | None = None,
    email: str | None = None,
) -> Card | list[Card]:
    """Reports that arrive by themselves."""
    actor = ctx.actor
    if do == "list":
        everything = [schedule_of(actor, name) for name in Schedule.Report.values]
        return shown("schedules", rows=_described(everything))
    if report is None:
        raise Refused(_("Say which report."))
    if do == "run":
        return _run_now(ctx, schedule_of(actor, report))
    if do == "set":
        every = "week" if weekday else "month" if day_of_month is not None else every
        day = get_args(Weekday).index(weekday) + 1 if weekday else day_of_month
        changed = set_schedule(actor, report, every=every, day=day, at=at, by_chat=chat, email=email)
    else:
        changed = stop_schedule(actor, report, Schedule.State.PAUSED if do == "pause" else Schedule.State.CANCELLED)
    return recorded("schedules", rows=_described([changed]))


def _run_now(ctx: Context, due: Schedule) -> list[Card]:
    cards = appointments.cards_for(due, period_covered(due, ctx.actor.now))
    if not cards:
        return [said(_("“{report}” has nothing to say just now.").format(report=due.get_report_display()))]
    if ctx.hearsay:
        raise Refused(_("A forward or a photo cannot send reports."))
    appointments.send_outward(due, cards)
    return [*cards, said(_("It is on its way to {address} too.").format(address=due.email))] if due.email else cards


def _described(schedules: list[Schedule]) -> list[tuple[Schedule, str]]:
    return [(each, str(WEEKDAYS[(each.day - 1) % 7])) for each in schedules]
