"""Cash, dues and stock as they stood on a past day, worked back from today through the journals."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from operator import sub

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce, Lower
from django.utils.translation import gettext as _

from billing.documents.pack.figures import Column, Row, Table
from billing.reports.periods import Period
from khata.models import Account, Party, Transfer
from khata.selectors import account_balance, balances, net, parties
from store.models import Batch, Movement, Shop
from store.selectors.shelves import in_stock


@dataclass(frozen=True)
class CashBook:
    table: Table
    opening_paise: int
    closing_paise: int
    overdrawn_on: date | None  # the first day that ended with less than no cash


@dataclass(frozen=True)
class Dues:
    table: Table
    due_paise: int
    advance_paise: int


@dataclass(frozen=True)
class ClosingStock:
    table: Table
    cost_paise: int | None  # of the stock whose cost is known; none where there is only the other kind
    uncosted_products: int


def cash_book(shop: Shop, period: Period) -> CashBook:
    drawer = list(shop.accounts.filter(kind=Account.Kind.CASH).values_list("pk", flat=True))
    since = Transfer.objects.filter(Q(source__in=drawer) | Q(target__in=drawer), day__gte=period.first)
    opening = balance = account_balance(shop, Account.Kind.CASH) - net(since, Account.Kind.CASH)
    accounts = {
        account.pk: str(account.party.survivor) if account.party else str(account)
        for account in shop.accounts.select_related("party__merged_into")
    }
    transfers = since.filter(day__lte=period.last).order_by("day", "pk")
    number = Coalesce("voucher__invoice__number", "voucher__reverses__invoice__number", "voucher__purchase__number")
    entries = transfers.values_list("day", "voucher__summary", number, "source", "target", "amount_paise")
    rows: list[Row] = [(period.first, _("Opening balance"), None, None, None, None, opening)]
    day_ends = {}
    for day, summary, document, source, target, amount in entries.iterator():
        if target in drawer:
            balance += amount
            rows.append((day, summary, document, accounts[source], amount, None, balance))
        else:
            balance -= amount
            rows.append((day, summary, document, accounts[target], None, amount, balance))
        day_ends[day] = balance
    rows.append((period.last, _("Closing balance"), None, None, None, None, balance))
    columns = [
        Column(_("Date"), "date"),
        *map(Column, [_("Entry"), _("Number"), _("Account")]),
        Column(_("Received"), "money", summed=True),
        Column(_("Paid"), "money", summed=True),
        Column(_("Balance"), "money"),
    ]
    overdrawn_on = next((day for day, left in day_ends.items() if left < 0), None)
    return CashBook(Table(_("Cash book"), columns, rows), opening, balance, overdrawn_on)


def dues_on(shop: Shop, day: date, kind: str) -> Dues:
    """A merged duplicate's entries count under the khata that it joined."""
    owed = balances(shop)
    is_supplier = kind == Party.Kind.SUPPLIER
    accounts = shop.accounts.filter(party__kind=kind)
    for side, sign in (("target", 1), ("source", -1)):
        transfers = Transfer.objects.filter(day__gt=day, **{f"{side}__in": accounts})
        who = Coalesce(f"{side}__party__merged_into", f"{side}__party")
        for party_id, amount in transfers.values_list(who).annotate(Sum("amount_paise")):
            owed[party_id] -= sign * amount
    people = parties(shop, kind).order_by(Lower("name")).values_list("pk", "name", "phone", "gstin")
    rows: list[Row] = [
        (name, phone, gstin, max(due, 0) or None, max(-due, 0) or None)
        for pk, name, phone, gstin in people
        if (due := -owed[pk] if is_supplier else owed[pk])
    ]
    if is_supplier:
        name, who_is, headings = _("Creditors"), _("Supplier"), (_("The shop owes"), _("Advance paid"))
    else:
        name, who_is, headings = _("Debtors"), _("Customer"), (_("Owes the shop"), _("Advance held"))
    columns = [*map(Column, [who_is, _("Phone"), "GSTIN"]), *(Column(each, "money", True) for each in headings)]
    table = Table(name, columns, rows, _("As of the last day"))
    return Dues(table, table.total(3), table.total(4))


def _by_product(rows: QuerySet[Batch] | QuerySet[Movement]) -> dict[int, list[int]]:
    """Quantity, known cost, and the quantity whose cost is unknown."""
    sums = rows.values_list("product").annotate(
        milli=Sum("quantity_milli"),
        cost=Sum("cost_paise", default=0),
        uncosted=Sum("quantity_milli", filter=Q(cost_paise=None), default=0),
    )
    return defaultdict(lambda: [0, 0, 0], {pk: figures for pk, *figures in sums})


def stock_on(shop: Shop, day: date) -> ClosingStock:
    now = _by_product(in_stock(shop))
    later = _by_product(Movement.objects.filter(voucher__shop=shop, voucher__day__gt=day))
    by_product = {
        pk: list(map(sub, now[pk], later[pk], strict=True))
        for pk in now.keys() | later.keys()
        if now[pk][0] != later[pk][0]
    }
    unknown = _("unknown")
    rows: list[Row] = []
    for pk, *product in shop.products.order_by(Lower("name")).values_list("pk", "name", "hsn", "unit"):
        if pk in by_product:
            milli, cost, uncosted = by_product[pk]
            rows.append((*product, milli, unknown if uncosted == milli else cost, uncosted or None))
    columns = [
        *map(Column, [_("Product"), "HSN", _("Unit")]),
        Column(_("Quantity"), "quantity"),
        Column(_("Known cost"), "money", summed=True),
        Column(_("Quantity of unknown cost"), "quantity"),
    ]
    table = Table(_("Closing stock"), columns, rows, _("As of the last day, at cost with GST"))
    uncosted_products = sum(1 for _milli, _cost, uncosted in by_product.values() if uncosted)
    return ClosingStock(table, table.total(4) or (None if uncosted_products else 0), uncosted_products)
