"""The journals, read a few hundred vouchers at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.utils.translation import gettext as _

from billing.models import DayClose, Invoice, InvoiceLine, Purchase
from khata.models import Account, Transfer
from store.models import Movement, Shop, Voucher
from store.selectors.ids import among

AT_A_TIME = 500


@dataclass
class Posting:
    """A voucher and everything that it heads."""

    voucher: Voucher
    movements: list[Movement] = field(default_factory=list)
    transfers: list[Transfer] = field(default_factory=list)
    invoice: Invoice | None = None
    lines: list[InvoiceLine] = field(default_factory=list)
    purchase: Purchase | None = None
    close: DayClose | None = None
    undone: Posting | None = None

    def __str__(self) -> str:
        if self.invoice:
            return self.invoice.number
        voucher = self.voucher
        return _("Entry {number} of {day}, “{entry}”").format(number=voucher.pk, day=voucher.day, entry=voucher.summary)

    def into(self, kind: str) -> int:
        """What it brought into this kind of account, less what it took out."""
        return sum(
            posted.amount_paise * ((posted.target.kind == kind) - (posted.source.kind == kind))
            for posted in self.transfers
        )


def postings(shop: Shop) -> Iterator[Posting]:
    """In the order they were made."""
    vouchers = shop.vouchers.order_by("pk").iterator(chunk_size=AT_A_TIME)
    while some := list(islice(vouchers, AT_A_TIME)):
        undone = _gather(list(Voucher.objects.filter(pk__in=[each.reverses_id for each in some if each.reverses_id])))
        for posting in _gather(some).values():
            posting.undone = undone.get(posting.voucher.reverses_id or 0)
            yield posting


def _gather(vouchers: Sequence[Voucher]) -> dict[int, Posting]:
    found = {voucher.pk: Posting(voucher) for voucher in vouchers}
    ids = among(list(found))
    for movement in _quickly(Movement.objects.filter(voucher__in=ids).order_by("pk")):
        found[movement.voucher_id].movements.append(movement)
    transfers = list(_quickly(Transfer.objects.filter(voucher__in=ids).order_by("pk")))
    accounts = Account.objects.in_bulk({side for posted in transfers for side in (posted.source_id, posted.target_id)})
    for posted in transfers:
        posted.source, posted.target = accounts[posted.source_id], accounts[posted.target_id]
        found[posted.voucher_id].transfers.append(posted)
    by_invoice = {}
    for invoice in _quickly(Invoice.objects.filter(voucher__in=ids)):
        by_invoice[invoice.pk] = found[invoice.voucher_id]
        by_invoice[invoice.pk].invoice = invoice
    for line in _quickly(InvoiceLine.objects.filter(invoice__in=among(list(by_invoice)))):
        by_invoice[line.invoice_id].lines.append(line)
    for purchase in Purchase.objects.filter(voucher__in=ids).prefetch_related("lines"):
        found[purchase.voucher_id].purchase = purchase
    for close in DayClose.objects.filter(voucher__in=ids):
        found[close.voucher_id].close = close
    return found


def _quickly[Row: Model](rows: QuerySet[Row]) -> Iterator[Row]:
    """Models made as unpickling makes them. Their constructor would be the audit's largest cost."""
    model = rows.model
    for values in rows.values():
        row = model.__new__(model)
        row.__dict__.update(values, _state=ModelState())
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
        yield row
