"""Undo, written once: a voucher that mirrors another and keeps who, when and why."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from billing.models import Invoice
from billing.selectors.entries import latest_entry
from billing.selectors.invoices import standing_notes
from billing.services.returns import take_back
from billing.services.tallies import untally
from khata.services.transfers import reverse_transfers
from store.books import A_FEW_MINUTES, Actor, open_books, write_voucher
from store.errors import Refused
from store.models import Shop, Voucher
from store.services.movements import reverse_movements
from store.services.prices import reverse_price_changes


def undo(actor: Actor, voucher: Voucher, *, reason: str = "") -> Voucher:
    """Returns the reversal or, for a sale that can no longer be voided, its credit note's voucher."""
    with open_books(actor) as shop:
        voucher = shop.vouchers.select_related("reversal", "invoice").get(pk=voucher.pk)
        if voucher.is_reversed:
            raise Refused(_("“{entry}” is already undone.").format(entry=voucher.summary))
        if voucher.reverses_id:
            raise Refused(_("An undo cannot be undone. Enter it again instead."))
        invoice: Invoice | None = getattr(voucher, "invoice", None)
        closed = voucher.shift < shop.shift or voucher.day < actor.today
        _approve(actor, voucher)
        if invoice and not invoice.original and (closed or standing_notes(invoice).exists()):
            return take_back(actor, invoice, None, reason=reason).voucher
        if invoice and invoice.original and (closed or standing_notes(invoice.original).last() != invoice):
            problem = _("{number} can no longer be cancelled. Make a new bill for those goods instead.")
            raise Refused(problem.format(number=invoice.number))

        if voucher.kind == Voucher.Kind.CLOSE:
            _reopen(shop, voucher)

        summary = _("Undo of {entry}").format(entry=voucher.summary)
        reversal = write_voucher(actor, Voucher.Kind.REVERSAL, summary, note=reason, reverses=voucher)
        reverse_movements(voucher, reversal)
        reverse_transfers(voucher, reversal)
        reverse_price_changes(voucher, reversal)
        if invoice:
            untally(invoice)
        return reversal


def _reopen(shop: Shop, close: Voucher) -> None:
    if shop.vouchers.filter(shift__gt=close.shift).exists():
        raise Refused(_("The next drawer has begun, so that close stands. To correct the count, close again."))
    shop.shift = close.shift
    shop.save(update_fields=["shift"])


def _approve(actor: Actor, voucher: Voucher) -> None:
    own = voucher.member_id == actor.member.pk
    if voucher.kind in (Voucher.Kind.CLOSE, Voucher.Kind.OPENING):
        actor.must_own(_("undo that"))
    if actor.member.is_owner:
        if own and latest_entry(actor.member) == voucher:
            return
    elif own and actor.now - voucher.created_at < A_FEW_MINUTES:
        return
    question = _("Undo “{entry}”, entered by {who} on {day}?")
    facts = {"entry": voucher.summary, "who": voucher.member.name, "day": date_format(voucher.day, "j M")}
    actor.must_have_owner_confirm(f"undo:{voucher.pk}", question.format(**facts))
