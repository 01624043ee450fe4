"""A khata statement as HTML. The customer or supplier may be sent it, so it holds their entries and nothing else."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from billing.documents.letterhead import Seller, in_words, letterhead, page_html, scan_to_pay
from billing.models import InvoiceLine, PurchaseLine
from billing.reports.ageing import ageing, bucket_names
from khata.models import Mode, Party
from khata.selectors import KhataLine, balance, statement
from store import units
from store.errors import Refused
from store.models import Voucher
from store.money import rupees
from store.snapshot import snapshot

FEWEST_DAYS = 30
MOST_ENTRIES, MOST_GOODS = 900, 15
# Why dues were written off or an entry undone is the shop's own business; a delivery's note repeats its number.
_NOTES_LEFT_OUT = (Voucher.Kind.WAIVER, Voucher.Kind.REVERSAL, Voucher.Kind.DELIVERY)


@dataclass(frozen=True)
class Entry:
    """Amounts count towards the dues: what a customer owes the shop, or what the shop owes a supplier."""

    day: date
    what: str
    goods: str
    note: str
    change_paise: int
    balance_paise: int


@dataclass(frozen=True)
class Paper:
    """The invoice, credit note or supplier's bill behind a voucher."""

    kind: str
    number: str | None
    total_paise: int | None


@snapshot()
def statement_html(party: Party, *, since: date | None = None) -> str:
    """With no `since`, from when the khata was last clear, and for at least 30 days."""
    party = Party.objects.select_related("shop").get(pk=party.merged_into_id or party.pk)
    shop, today, sign = party.shop, timezone.localdate(), -1 if party.is_supplier else 1
    if since and since > today:
        raise Refused(_("A statement cannot start on a day that is yet to come."))
    lines = statement(party, latest=MOST_ENTRIES + 1, since=since or date.min)
    since = since or min(_last_clear(lines, sign) or today, today - timedelta(days=FEWEST_DAYS))
    lines = [line for line in lines if line.voucher.day >= since]
    if cut_short := len(lines) > MOST_ENTRIES:
        lines = lines[1:]
        since = lines[0].voucher.day
    entries, due = _entries(lines, sign), sign * balance(party)
    added = sum(entry.change_paise for entry in entries if entry.change_paise > 0)
    cleared = -sum(entry.change_paise for entry in entries if entry.change_paise < 0)
    ages = next((dues.buckets for dues in ageing(shop, today, party.kind, only=party).parties), None)
    context = {
        **letterhead(shop, Seller(str(shop), shop.address, shop.phone, shop.gstin, shop.state)),
        "party": party,
        "since": since,
        "today": today,
        "entries": entries,
        "most_entries": MOST_ENTRIES if cut_short else None,
        "brought_forward_paise": due - added + cleared,
        "added_paise": added,
        "cleared_paise": cleared,
        "due_paise": due,
        "words": in_words(abs(due)),
        "ages": list(zip(bucket_names(), ages, strict=True)) if ages else [],
        "scan": None if party.is_supplier else scan_to_pay(shop, due, _("Khata")),
    }
    return page_html("statement", context)


def _last_clear(lines: list[KhataLine], sign: int) -> date | None:
    """The day on which the present dues began to build, if there are any."""
    began = None
    for line in reversed(lines):
        if sign * line.balance_paise <= 0:
            break
        began = line.voucher.day
    return began


def _entries(lines: list[KhataLine], sign: int) -> list[Entry]:
    vouchers = Voucher.objects.filter(pk__in={line.voucher.reverses_id or line.voucher.pk for line in lines})
    behind = vouchers.values_list(
        "pk",
        "kind",
        Coalesce("invoice__number", "purchase__number"),
        Coalesce("invoice__total_paise", "purchase__total_paise"),
    )
    papers = {pk: Paper(*facts) for pk, *facts in behind}
    goods = _goods(vouchers)
    return [
        Entry(
            day=line.voucher.day,
            what=_what(line, papers[line.voucher.reverses_id or line.voucher.pk]),
            goods=goods.get(line.voucher.pk, "") if line.mode == Mode.KHATA else "",
            note="" if line.voucher.kind in _NOTES_LEFT_OUT else line.voucher.note,
            change_paise=sign * line.change_paise,
            balance_paise=sign * line.balance_paise,
        )
        for line in lines
    ]


def _what(line: KhataLine, paper: Paper) -> str:
    """Worded afresh: a voucher's own summary is written for the shop."""
    undone = bool(line.voucher.reverses_id)
    if line.mode != Mode.KHATA:
        received = (line.change_paise < 0) != undone
        what = (_("Payment received ({mode})") if received else _("Paid to you ({mode})")).format(mode=line.mode.label)
        if paper.number:
            what += f" · {paper.number}"
    else:
        names: dict[str, str] = {
            Voucher.Kind.SALE: _("Bill"),
            Voucher.Kind.RETURN: _("Goods returned"),
            Voucher.Kind.CREDIT: _("Taken on credit"),
            Voucher.Kind.DELIVERY: _("Your bill"),
            Voucher.Kind.SENT_BACK: _("Goods sent back"),
            Voucher.Kind.OPENING: _("Opening balance"),
        }
        what = f"{names.get(paper.kind) or Voucher.Kind(paper.kind).label} {paper.number or ''}".strip()
        if paper.total_paise and paper.total_paise != abs(line.change_paise):
            what = _("{bill} (part of {total})").format(bill=what, total=rupees(paper.total_paise))
    return _("Cancelled: {entry}").format(entry=what) if undone else what


def _goods(vouchers: QuerySet[Voucher]) -> dict[int, str]:
    sold = InvoiceLine.objects.filter(invoice__voucher__in=vouchers)
    bought = PurchaseLine.objects.filter(purchase__voucher__in=vouchers)
    named: dict[int, list[str]] = defaultdict(list)
    for voucher, name, milli, unit in (
        *sold.values_list("invoice__voucher", "name", "quantity_milli", "unit"),
        *bought.values_list("purchase__voucher", "product__name", "quantity_milli", "product__unit"),
    ):
        named[voucher].append(name + f" × {units.quantity(milli, unit)}".replace(" ", "\N{NO-BREAK SPACE}"))
    return {voucher: _listed(names) for voucher, names in named.items()}


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:MOST_GOODS])
    more = len(names) - MOST_GOODS
    return _("{goods} and {count} more").format(goods=shown, count=more) if more > 0 else shown
