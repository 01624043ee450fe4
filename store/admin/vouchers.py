from django.apps import apps
from django.contrib import admin
from django.db.models import Model, Q
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from store.admin.base import BookAdmin, admin_of
from store.admin.columns import Column, Link, Table, choice, field, link, page_link
from store.admin.site import site
from store.models import Member, Voucher
from store.selectors.vouchers import seen_by


def voucher_tables(request: HttpRequest, voucher: Voucher, *, leaving_out: type[Model] | None = None) -> list[Table]:
    """All that a voucher posted, and the message behind it."""
    pages = [admin_of(model) for model in apps.get_models() if site.is_registered(model) and model is not leaving_out]
    return [page.as_table(request, **lookup) for page in pages if (lookup := page.of_voucher(voucher))]


def undo_link(voucher: Voucher) -> list[Link]:
    return [] if voucher.reverses_id or voucher.is_reversed else [page_link(_("Undo"), "undo", voucher.pk)]


@admin.register(Voucher, site=site)
class VoucherAdmin(BookAdmin):
    columns = (
        field(_("Entry"), "summary"),
        choice(_("Kind"), "kind"),
        field(_("When"), "created_at"),
        field(_("By"), "member__name"),
        Column(_("Status"), lambda voucher: _("Undone") if voucher.is_reversed else _("Posted")),
    )
    facts = (
        field(_("Through"), "via"),
        field(_("Shift"), "shift"),
        field(_("Note"), "note"),
        link(_("Undoes"), "reverses"),
        link(_("Undone by"), "reversal"),
    )
    joins = ("member", "reversal")
    day_path = "day"
    choice_filters = ("kind",)
    linked_by = ("update_id",)
    search_fields = ("summary", "note")
    product_path = "movements__product"

    def for_staff(self, member: Member) -> Q:
        return seen_by(member)

    def forms_for(self, record: Voucher) -> list[Link]:
        return undo_link(record)

    def tables(self, request: HttpRequest, record: Voucher) -> list[Table]:
        return voucher_tables(request, record)
