from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from billing.models import DayClose
from khata.models import Mode
from store.admin.base import BookAdmin
from store.admin.columns import Column, Table, amount, field, link, money
from store.admin.site import site

BY_MODE = (Column(_("Mode"), lambda pair: Mode(pair[0]).label), Column(_("Amount"), lambda pair: amount(pair[1])))


def _sales(close: DayClose, name: str) -> str | None:
    return amount(close.figures["sales"][name])


def _difference(close: DayClose) -> str | None:
    return None if close.counted_paise is None else amount(close.difference_paise)


@admin.register(DayClose, site=site)
class DayCloseAdmin(BookAdmin):
    shop_path = "voucher__shop"
    read_by_id = True
    columns = (
        field(_("Closed"), "voucher__created_at"),
        Column(_("Sales"), lambda close: _sales(close, "total_paise")),
        money(_("Cash expected"), "expected_paise"),
        money(_("Cash counted"), "counted_paise"),
        Column(_("Difference"), _difference),
        field(_("By"), "voucher__member__name"),
    )
    facts = (
        Column(_("Bills"), lambda close: close.figures["sales"]["bills"]),
        Column(_("GST"), lambda close: amount(close.figures["sales"]["tax_paise"] or None)),
        Column(_("Margin where the cost is known"), lambda close: _sales(close, "margin_paise"), owners_only=True),
        Column(_("Opening cash"), lambda close: amount(close.figures["opening_paise"])),
        Column(_("Khata given"), lambda close: amount(close.figures["khata_given_paise"])),
        Column(_("Khata collected"), lambda close: amount(close.figures["khata_collected_paise"])),
        Column(_("Expenses"), lambda close: amount(close.figures["expenses_paise"])),
        link(_("Voucher"), "voucher"),
        link(_("Undone by"), "voucher__reversal"),
    )
    joins = ("voucher__member",)
    day_path = "voucher__day"
    linked_by = ("voucher",)

    def heading(self, record: DayClose) -> str:
        return record.voucher.summary

    def tables(self, request: HttpRequest, record: DayClose) -> list[Table]:
        paid = record.figures["sales"]["by_mode"]
        return [Table(_("Sales by payment"), BY_MODE, [(mode, paid[mode]) for mode in Mode.values if mode in paid])]
