"""The shop's standing instructions to the bot. They are changed by telling it."""

from django.contrib import admin
from django.utils.dates import WEEKDAYS
from django.utils.formats import time_format
from django.utils.translation import gettext_lazy as _

from agentbot.models import Note, Schedule
from store.admin.base import BookAdmin
from store.admin.columns import Column, choice, field
from store.admin.site import site


@admin.register(Note, site=site)
class NoteAdmin(BookAdmin):
    owners_only = True
    columns = (field(_("Note"), "text"),)
    search_fields = ("text",)


def _when(schedule: Schedule) -> str:
    at = time_format(schedule.at, "g:i a")
    if schedule.every == Schedule.Every.WEEK:
        return _("Every {weekday} at {at}").format(weekday=WEEKDAYS[schedule.day - 1], at=at)
    if schedule.every == Schedule.Every.MONTH:
        return _("On day {day} of each month at {at}").format(day=schedule.day, at=at)
    return _("Every day at {at}").format(at=at)


@admin.register(Schedule, site=site)
class ScheduleAdmin(BookAdmin):
    owners_only = True
    columns = (
        choice(_("Report"), "report"),
        Column(_("When"), _when),
        choice(_("State"), "state"),
        Column(_("Next"), lambda each: each.next_due if each.state == Schedule.State.ON else None, "next_due"),
        field(_("In chat"), "by_chat"),
        field(_("Email"), "email"),
    )
    day_path = "next_due"
    choice_filters = ("state",)
    search_fields = ("report", "email")

    def heading(self, record: Schedule) -> str:
        return record.get_report_display()
