"""Finding invoices, and what stands of them."""

from collections import Counter
from datetime import date

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from billing.models import Invoice, InvoiceLine
from billing.payments import Payment
from khata.models import Account, Party
from khata.selectors import of_party, transfers_in
from store.errors import Refused
from store.models import Member, NumberSeries, Shop, Voucher
from store.selectors.catalogue import referenced_id
from store.selectors.vouchers import stands


def standing_invoices(shop: Shop) -> QuerySet[Invoice]:
    """Sales and credit notes that were not cancelled. Weigh their amounts by `sign`."""
    return Invoice.objects.filter(stands(), shop=shop)


def the_invoice(shop: Shop, number: str) -> Invoice:
    """By its full number or, for a sale, its last digits in the latest year that has them."""
    invoices = Invoice.objects.filter(shop=shop)
    digits = number.strip(" #")
    if (pk := referenced_id(number)) is not None:
        invoices = invoices.filter(pk=pk)
    elif digits.isdecimal() and len(digits) < 8:
        years = NumberSeries.objects.filter(shop=shop, prefix="INV").values_list("year", flat=True)
        invoices = invoices.filter(number__in=[f"INV/{year}/{int(digits):06}" for year in years])
    else:
        invoices = invoices.filter(number=number.strip().upper())
    if found := invoices.order_by("-pk").first():
        return found
    raise Refused(_("There is no invoice “{number}”.").format(number=number))


def latest_invoices(
    member: Member, *, party: Party | None = None, name: str = "", day: date | None = None
) -> QuerySet[Invoice]:
    """Newest first: a customer's, a day's, or with neither, this member's own."""
    invoices = Invoice.objects.filter(of_party(party) if party else Q(shop=member.shop_id)).order_by("-day", "-pk")
    if name:
        invoices = invoices.filter(buyer_name__iexact=name)
    if day:
        invoices = invoices.filter(day=day)
    # Asked of the invoices, this would read the whole history to reach a new member's first.
    if not (party or name or day) and Voucher.objects.filter(member=member, invoice__isnull=False).exists():
        invoices = invoices.filter(voucher__member=member)
    return invoices


def seller_details(shop: Shop) -> dict[str, str]:
    """What an invoice copies from the shop as it is issued."""
    return {
        "scheme": shop.scheme,
        "seller_name": str(shop),
        "seller_address": shop.address,
        "seller_phone": shop.phone,
        "seller_gstin": shop.gstin,
        "seller_state": shop.state,
    }


def payments_of(invoice: Invoice) -> list[Payment]:
    """How it was paid or, for a credit note, refunded. An advance taken with it is left out."""
    return [
        Payment(posted.mode, posted.amount_paise, posted.reference)
        for posted in transfers_in(invoice.voucher)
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
