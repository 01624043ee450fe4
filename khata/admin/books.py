from collections.abc import Sequence

from django.contrib import admin
from django.db.models import BigIntegerField, Func, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from khata.models import Account, Party, Transfer
from khata.selectors import resolve_party, statement
from store.admin.base import OF_VOUCHER, BookAdmin, admin_of
from store.admin.columns import Column, Link, Table, amount, choice, field, link_to, money, page_link
from store.admin.site import site
from store.models import Member, Shop
from store.money import rupees

STATEMENT_LINES = 100


def people_meant(shop: Shop, words: str) -> Sequence[int]:
    found = resolve_party(shop, words)
    return () if found.verdict == "none" else found.ids


def _standing(paise: int) -> str:
    if not paise:
        return str(_("Settled"))
    return (_("Owes {amount}") if paise > 0 else _("Is owed {amount}")).format(amount=rupees(abs(paise)))


def _balance() -> Subquery:
    """`khata.selectors.balance`, inside the list's own query so that it can sort."""
    party = OuterRef(OuterRef("pk"))
    accounts = Account.objects.filter(party__in=Party.objects.filter(Q(pk=party) | Q(merged_into=party)))
    return Subquery(accounts.values(total=Func("balance_paise", function="SUM", output_field=BigIntegerField())))


STATEMENT = (
    Column(_("Entry"), lambda line: link_to(line.voucher)),
    field(_("When"), "voucher__created_at"),
    Column(_("You gave"), lambda line: amount(line.change_paise) if line.change_paise > 0 else None),
    Column(_("You got"), lambda line: amount(-line.change_paise) if line.change_paise < 0 else None),
    Column(_("Balance"), lambda line: _standing(line.balance_paise)),
)


@admin.register(Party, site=site)
class PartyAdmin(BookAdmin):
    columns = (
        field(_("Name"), "name"),
        Column(_("Balance"), lambda party: _standing(party.balance_paise), "balance_paise"),
        choice(_("Kind"), "kind"),
        field(_("Phone"), "phone"),
        money(_("Credit limit"), "credit_limit_paise"),
    )
    facts = (
        Column(_("Also called"), lambda party: ", ".join(party.nicknames)),
        field(_("GSTIN"), "gstin"),
        field(_("Address"), "address"),
    )
    ordering = ("name",)
    choice_filters = ("kind",)
    search_fields = ("name", "phone")
    also_meant = {"pk": people_meant}

    def for_staff(self, member: Member) -> Q:
        return Q(kind=Party.Kind.CUSTOMER)  # a supplier's account would give the costs away

    def list_forms(self, member: Member) -> list[Link]:
        return [page_link(_("Record a payment"), "payment")]

    def forms_for(self, record: Party) -> list[Link]:
        return [
            page_link(_("Record a payment"), "payment", party=record.pk, way="gave" if record.is_supplier else "got")
        ]

    def documents_for(self, record: Party) -> list[Link]:
        return [page_link(_("Statement PDF"), "statement", record.pk)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Party]:
        present = super().get_queryset(request).filter(merged_into=None)
        return present.annotate(balance_paise=_balance())

    def tables(self, request: HttpRequest, record: Party) -> list[Table]:
        lines = statement(record, latest=STATEMENT_LINES + 1)[::-1]
        more_url = admin_of(Transfer).list_url(party=record.pk) if len(lines) > STATEMENT_LINES else ""
        return [Table(_("Statement"), STATEMENT, lines[:STATEMENT_LINES], more_url)]


def khata_link(party: Party | None) -> str | None:
    """A merged duplicate has no page of its own."""
    return link_to(party.survivor) if party else None


@admin.register(Transfer, site=site)
class TransferAdmin(BookAdmin):
    shop_path = "voucher__shop"
    columns = (
        money(_("Amount"), "amount_paise"),
        Column(_("From"), lambda transfer: transfer.source),
        Column(_("To"), lambda transfer: transfer.target),
        *OF_VOUCHER,
    )
    facts = (Column(_("Khata"), lambda transfer: khata_link(transfer.party)), field(_("Reference"), "reference"))
    joins = ("voucher", "source__party", "target__party")
    day_path = "voucher__day"
    choice_filters = ("voucher__kind",)
    linked_by = ("voucher", "party")
    linked_ordering = ("-day", "-pk")
    search_fields = ("voucher__summary", "party__name", "reference")
    also_meant = {"party": people_meant}

    def for_staff(self, member: Member) -> Q:
        buying = Q(source__kind=Account.Kind.PURCHASES) | Q(target__kind=Account.Kind.PURCHASES)
        return ~buying & ~Q(party__kind=Party.Kind.SUPPLIER)

    def heading(self, record: Transfer) -> str:
        return f"{record.source} → {record.target}"
