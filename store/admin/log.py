"""Who changed what through the admin, in Django's own log."""

from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from store.admin.base import BookAdmin
from store.admin.columns import Column, field
from store.admin.site import site
from store.books import Actor


def log_change(actor: Actor, record: Model, heading: str, details: str, *, key: str) -> None:
    """Call it in the change's own transaction. The last line is the key that `logged` finds it by."""
    assert actor.member.user_id
    LogEntry.objects.create(
        user_id=actor.member.user_id,
        content_type=ContentType.objects.get_for_model(record),
        object_id=str(record.pk),
        object_repr=heading[:200],
        action_flag=CHANGE,
        change_message=f"{details}\n{key}",
    )


def logged(actor: Actor, key: str) -> LogEntry | None:
    return LogEntry.objects.filter(user__member=actor.member, change_message__endswith=f"\n{key}").first()


def details_of(message: str) -> str:
    return message.rpartition("\n")[0]


def _record(entry: LogEntry) -> str | None:
    url = entry.get_admin_url()
    return format_html('<a class="k-link" href="{}">{}</a>', url, _("Open")) if url else None


@admin.register(LogEntry, site=site)
class LogAdmin(BookAdmin):
    shop_path = "user__member__shop"
    owners_only = True
    columns = (
        field(_("Change"), "object_repr"),
        Column(_("Details"), lambda entry: details_of(entry.change_message)),
        field(_("By"), "user__member__name"),
        field(_("When"), "action_time"),
        Column(_("Record"), _record),
    )
    joins = ("user__member", "content_type")
    day_path = "action_time"
    search_fields = ("object_repr", "change_message", "user__member__name")

    def heading(self, record: LogEntry) -> str:
        return record.object_repr
