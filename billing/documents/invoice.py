"""An invoice or credit note as HTML, with the names and figures it was issued with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from billing.documents.columns import goods_table, quantity_with_unit
from billing.documents.letterhead import Seller, in_words, letterhead, page_html, scan_to_pay, state_named
from billing.documents.sample import sample_sale
from billing.models import Invoice, InvoiceLine
from billing.payments import Payment
from billing.selectors.invoices import payments_of
from khata.models import Mode
from khata.selectors import accounts_of, balance, standing_transfers, total
from store import gst
from store.models import Shop
from store.money import worth


@dataclass(frozen=True)
class Head:
    """One tax head of an amount."""

    name: str
    paise: int
    rate_bp: int = 0


@dataclass(frozen=True)
class RateRow:
    rate_bp: int
    split: gst.Split
    heads: list[Head]


def invoice_html(invoice: Invoice, *, receipt: bool = False) -> str:
    """On A4 or, as a `receipt`, on an 80 mm roll."""
    payments = payments_of(invoice)
    scan = scan_to_pay(invoice.shop, _still_due(invoice, payments), invoice.number)
    context = _context(invoice, list(invoice.lines.all()), payments, receipt=receipt) | {"scan": scan}
    return page_html("receipt" if receipt else "invoice", context)


def preview_html(shop: Shop) -> str:
    """A made-up sale on the shop's paper. It writes nothing, takes no number and asks for no money."""
    invoice, lines = sample_sale(shop)
    context = _context(invoice, lines, [Payment(Mode.CASH, invoice.total_paise)], receipt=False)
    return page_html("invoice", context | {"sample": True})


def _context(
    invoice: Invoice, lines: list[InvoiceLine], payments: list[Payment], *, receipt: bool
) -> dict[str, object]:
    taxed = any(line.rate_bp for line in lines)
    registered = invoice.scheme != Shop.Scheme.UNREGISTERED
    payments = _as_handed_over(payments, invoice.change_paise)
    live_sale = not invoice.original_id and not invoice.is_cancelled
    discount = sum(line.discount_paise for line in lines)
    taxable = sum(line.taxable_paise for line in lines if line.rate_bp)
    seller = Seller(
        invoice.seller_name, invoice.seller_address, invoice.seller_phone, invoice.seller_gstin, invoice.seller_state
    )
    return {
        **letterhead(invoice.shop, seller),
        "invoice": invoice,
        "lines": [(line, quantity_with_unit(line)) for line in lines],
        "goods": None if receipt else goods_table(lines, taxed=taxed, registered=registered),
        "taxed": taxed,
        "registered": registered,
        "composition": invoice.scheme == Shop.Scheme.COMPOSITION,
        "place_of_supply": state_named(invoice.place_of_supply),
        "rates": _by_rate(invoice, lines) if taxed else [],
        "heads": _heads(invoice, invoice.split) if taxed else [],
        "taxable_paise": taxable,
        "exempt_paise": invoice.taxable_paise - taxable,
        "before_discount_paise": invoice.split.gross + discount,
        "discount_paise": discount,
        "words": in_words(invoice.total_paise),
        "payments": [(Mode(paid.mode), paid) for paid in payments],
        "saved_paise": _saved(lines) if live_sale else 0,
        "taxed_on_mrp": any(line.taxed_on_mrp and line.rate_bp for line in lines),
    }


def _still_due(invoice: Invoice, payments: list[Payment]) -> int:
    """What it put on khata, less its returns and what has been paid since. Payments clear the oldest dues first."""
    on_khata = sum(paid.amount_paise for paid in payments if paid.mode == Mode.KHATA)
    if not on_khata or not invoice.party or invoice.original_id or invoice.is_cancelled:
        return 0
    party = invoice.party.survivor
    accounts = accounts_of(party)
    later = standing_transfers().filter(voucher__gt=invoice.voucher_id, day__gte=invoice.day)
    returned = later.filter(source__in=accounts, voucher__invoice__original=invoice)
    # Goods returned from a later bill come off that bill, not off this one.
    returned_later = later.filter(source__in=accounts, voucher__invoice__original__gt=invoice.pk)
    newer_dues = max(total(later.filter(target__in=accounts)) - total(returned_later), 0)
    return min(on_khata - total(returned), balance(party) - newer_dues)


def _as_handed_over(payments: list[Payment], change_paise: int) -> list[Payment]:
    """The books keep cash net of change; the customer remembers the note they gave."""
    if not change_paise:
        return payments
    for at, paid in enumerate(payments):
        if paid.mode == Mode.CASH:
            return [*payments[:at], replace(paid, amount_paise=paid.amount_paise + change_paise), *payments[at + 1 :]]
    return [*payments, Payment(Mode.CASH, change_paise)]


def _heads(invoice: Invoice, split: gst.Split, rate_bp: int = 0) -> list[Head]:
    if invoice.is_interstate:
        return [Head("IGST", split.igst, rate_bp)]
    state_tax = gst.state_tax_name(invoice.seller_state)
    return [Head("CGST", split.cgst, rate_bp // 2), Head(state_tax, split.sgst, rate_bp // 2)]


def _by_rate(invoice: Invoice, lines: Sequence[InvoiceLine]) -> list[RateRow]:
    sums: dict[int, gst.Split] = defaultdict(lambda: gst.Split(0))
    for line in lines:
        if line.rate_bp:
            sums[line.rate_bp] += line.split
    return [RateRow(rate, sums[rate], _heads(invoice, sums[rate], rate)) for rate in sorted(sums)]


def _saved(lines: Sequence[InvoiceLine]) -> int:
    return sum(max((worth(line.mrp_paise, line.quantity_milli) or 0) - line.amount_paise, 0) for line in lines)
