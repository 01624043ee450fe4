"""Each credit note against the sale that it takes back."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from billing.models import Invoice, InvoiceLine
from store import gst
from store.money import divide, rupees, worth
from store.units import quantity

# A note's round-off is the step between two rounded running totals, each up to 99 paise down or 50 up.
MAX_ROUND_OFF_PAISE = 149


def check_credit_note(posting: Posting) -> Iterator[str]:
    note = posting.invoice
    if not note or not (sale := note.original):
        return
    # Those that stood when this one was issued.
    earlier = list(
        sale.credit_notes.filter(
            Q(voucher__reversal=None) | Q(voucher__reversal__pk__gt=note.voucher_id), voucher__lt=note.voucher_id
        )
    )
    if sale.original_id or (sale.is_cancelled and not note.is_cancelled):
        yield _("it takes back {number}, which is not a sale that stands.").format(number=sale.number)
    if (refunded := sum(each.total_paise for each in (*earlier, note))) > sale.total_paise:
        yield _("it brings the refunds on {number} to {refunded}, which is more than was paid.").format(
            number=sale.number, refunded=rupees(refunded)
        )
    if abs(note.round_off_paise) > MAX_ROUND_OFF_PAISE or note.total_paise % 100:
        yield _("its round-off of {shown} is not a rounding to the rupee.").format(shown=rupees(note.round_off_paise))

    sold_lines = sale.lines.in_bulk()
    back: dict[int | None, list[InvoiceLine]] = defaultdict(list)
    for line in InvoiceLine.objects.filter(invoice__in=earlier):
        back[line.original_id].append(line)
    for line in posting.lines:
        sold = sold_lines.get(line.original_id)
        if not sold or (sold.product_id, sold.price_paise) != (line.product_id, line.price_paise):
            yield _("{name} is not on {number} at that price.").format(name=line.name, number=sale.number)
        else:
            back[sold.pk].append(line)
            yield from _check_line(note, sold, back[sold.pk])


def _check_line(note: Invoice, sold: InvoiceLine, back: list[InvoiceLine]) -> Iterator[str]:
    """All that has come back of one sold line, ending with this note's, must be a fair share of it."""
    milli = sum(line.quantity_milli for line in back)
    if not 0 < milli <= sold.quantity_milli:
        yield _("{back} of {name} has come back, but {sold} was sold.").format(
            back=quantity(milli, sold.unit), name=sold.name, sold=quantity(sold.quantity_milli, sold.unit)
        )
        return
    credited = sum((line.split for line in back), gst.Split(0))
    share = divide(sold.amount_paise * milli, sold.quantity_milli)
    if credited.gross != share:
        yield _("{credited} is credited for {name}, but that much of it sold for {share}.").format(
            credited=rupees(credited.gross), name=sold.name, share=rupees(share)
        )
        return
    if note.day > gst.last_day_for_credit(sold.day):
        right = back[-1].rate_bp is None and back[-1].split == gst.Split(back[-1].amount_paise)
    else:
        printed = worth(sold.mrp_paise or sold.price_paise, milli) if sold.taxed_on_mrp else None
        part = gst.split(share, sold.rate_bp or 0, interstate=note.is_interstate, printed=printed)
        right = back[-1].rate_bp == sold.rate_bp and credited == (sold.split if milli == sold.quantity_milli else part)
    if not right:
        yield _("the tax taken back on {name} is not its share of the tax charged.").format(name=sold.name)
