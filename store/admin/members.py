from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from store.admin.base import BookAdmin
from store.admin.columns import Column, choice, field
from store.admin.site import site
from store.models import Member


@admin.register(Member, site=site)
class MemberAdmin(BookAdmin):
    owners_only = True
    columns = (
        field(_("Name"), "name"),
        choice(_("Role"), "role"),
        Column(_("Works from"), lambda member: _("Telegram") if member.telegram_id else _("The shop's computer")),
        field(_("Joined"), "joined_at"),
        Column(_("Status"), lambda member: _("Active") if member.active else _("Removed"), "active"),
    )
    facts = (field(_("Username"), "user__username"), field(_("Last signed in"), "user__last_login"))
    ordering = ("-active", "pk")
    day_path = "joined_at"
    choice_filters = ("role", "active")
    search_fields = ("name",)
