"""Finding invoices, and what stands of them."""

from collections import Counter
from datetime import date

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from billing.models import Invoice, InvoiceLine
from billing.payments import Payment
from khata.models import Account, Party
from khata.selectors import of_party
from store.errors import Refused
from store.models import Member, Shop, Voucher
from store.selectors.catalogue import referenced_id


def standing_invoices(shop: Shop) -> QuerySet[Invoice]:
    """Sales and credit notes that were not cancelled. Weigh their amounts by `sign`."""
    return Invoice.objects.filter(shop=shop, voucher__reversal=None)


def standing_lines(shop: Shop) -> QuerySet[InvoiceLine]:
    # Few invoices are cancelled, so listing those beats joining every line to its voucher.
    reversals = shop.vouchers.filter(kind=Voucher.Kind.REVERSAL).values("reverses")
    return InvoiceLine.objects.filter(shop=shop).exclude(invoice__in=Invoice.objects.filter(voucher__in=reversals))


def the_invoice(shop: Shop, number: str) -> Invoice:
    """By its full number or, for a sale, its last digits in the latest year that has them."""
    invoices = Invoice.objects.filter(shop=shop)
    digits = number.strip(" #")
    if (pk := referenced_id(number)) is not None:
        invoices = invoices.filter(pk=pk)
    elif digits.isdecimal() and len(digits) < 8:
        invoices = invoices.filter(original=None, number__endswith=f"/{int(digits):06}")
    else:
        invoices = invoices.filter(number=number.strip().upper())
    if found := invoices.order_by("-pk").first():
        return found
    raise Refused(_("There is no invoice “{number}”.").format(number=number))


def latest_invoices(
    member: Member, *, party: Party | None = None, name: str = "", day: date | None = None
) -> QuerySet[Invoice]:
    """Newest first: a customer's, a day's, or with neither, this member's own."""
    invoices = Invoice.objects.filter(shop=member.shop_id).order_by("-day", "-pk")
    if party:
        invoices = invoices.filter(of_party(party))
    if name:
        invoices = invoices.filter(buyer_name__iexact=name)
    if day:
        invoices = invoices.filter(day=day)
    if not (party or name or day) and invoices.filter(voucher__member=member).exists():
        invoices = invoices.filter(voucher__member=member)
    return invoices


def payments_of(invoice: Invoice) -> list[Payment]:
    """How it was paid or, for a credit note, refunded. An advance taken with it is left out."""
    transfers = invoice.voucher.transfers.select_related("source", "target").order_by("pk")
    return [
        Payment(posted.mode, posted.amount_paise, posted.reference)
        for posted in transfers
        if Account.Kind.SALES in (posted.source.kind, posted.target.kind)
    ]


def standing_notes(invoice: Invoice) -> QuerySet[Invoice]:
    return invoice.credit_notes.filter(voucher__reversal=None).order_by("pk")


def returned_lines(invoice: Invoice) -> list[InvoiceLine]:
    return list(InvoiceLine.objects.filter(invoice__in=standing_notes(invoice)))


def returnable(invoice: Invoice) -> dict[InvoiceLine, int]:
    """Each line that the customer still has some of, and how much."""
    back: Counter[int | None] = Counter()
    for line in returned_lines(invoice):
        back[line.original_id] += line.quantity_milli
    lines = invoice.lines.select_related("product")
    return {line: left for line in lines if (left := line.quantity_milli - back[line.pk])}
