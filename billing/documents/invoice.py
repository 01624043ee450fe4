"""An invoice or credit note as HTML, from its snapshot alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import segno
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from num2words import num2words

from billing.documents.columns import goods_table, quantity_with_unit
from billing.models import Invoice, InvoiceLine
from billing.payments import Payment
from billing.selectors.invoices import payments_of
from khata.models import Mode
from store import gst
from store.models import Shop
from store.services.movements import worth
from store.upi import upi_link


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
    lines = list(invoice.lines.all())
    taxed = any(line.rate_bp for line in lines)
    registered = invoice.scheme != Shop.Scheme.UNREGISTERED
    payments = _as_handed_over(payments_of(invoice), invoice.change_paise)
    live_sale = not invoice.original_id and not invoice.is_cancelled
    on_khata = sum(paid.amount_paise for paid in payments if paid.mode == Mode.KHATA)
    discount = sum(line.discount_paise for line in lines)
    taxable = sum(line.taxable_paise for line in lines if line.rate_bp)
    context = {
        "invoice": invoice,
        "lines": [(line, quantity_with_unit(line)) for line in lines],
        "goods": None if receipt else goods_table(lines, taxed=taxed, registered=registered),
        "taxed": taxed,
        "registered": registered,
        "composition": invoice.scheme == Shop.Scheme.COMPOSITION,
        "seller_state": _state(invoice.seller_state),
        "place_of_supply": _state(invoice.place_of_supply),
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
        "on_khata_paise": on_khata,
        "upi_id": invoice.shop.upi_id,
        "qr": _qr(invoice, on_khata) if live_sale and on_khata and invoice.shop.upi_id else "",
    }
    return render_to_string("documents/receipt.html" if receipt else "documents/invoice.html", context)


def in_words(paise: int) -> str:
    """One Lakh One Rupees Only."""
    whole, part = divmod(paise, 100)
    if part:
        return _("{rupees} Rupees and {paise} Paise Only").format(rupees=_spelt(whole), paise=_spelt(part))
    return _("One Rupee Only") if whole == 1 else _("{rupees} Rupees Only").format(rupees=_spelt(whole))


def _spelt(number: int) -> str:
    return num2words(number, lang="en_IN").replace(",", "").replace(" and ", " ").replace("-", " ").title()


def _qr(invoice: Invoice, paise: int) -> str:
    # A long name in an Indian script takes nine bytes a letter, and would make the code too fine to scan.
    link = upi_link(invoice.shop.upi_id, invoice.seller_name[:25].strip(), paise, invoice.number)
    return segno.make_qr(link).svg_inline(omitsize=True, border=2)


def _state(code: str) -> str:
    return f"{gst.STATES[code]} ({code})" if code else ""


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
