"""What each file of the export holds. Headings and codes are for programs, so they are never translated."""

from collections.abc import Callable

from django.db.models import Case, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce

from billing.export.columns import Column, Table, day, moment, percent, quantity, rupees, text, whole, yes_or_no
from billing.models import DayClose, Invoice, InvoiceLine, Purchase, PurchaseLine
from khata.models import Transfer
from khata.selectors import balances, parties
from store.books import Actor
from store.importing.formulas import defuse
from store.models import Batch, Movement, PriceChange, TaxRate
from store.money import to_rupees


def _products(actor: Actor) -> Table:
    rates = TaxRate.objects.filter(product=OuterRef("pk"), starts_on__lte=actor.today).order_by("-starts_on")
    columns = {
        "name": text("name"),
        "unit": text("unit"),
        "price": rupees("price_paise"),
        "mrp": rupees("mrp_paise"),
        "cost": rupees("cost_paise"),
        "gst_rate": percent(Subquery(rates.values("rate_bp")[:1])),
        "hsn": text("hsn"),
        "barcode": text("barcode"),
        "stock": quantity("stock_milli"),
        "reorder_level": quantity("reorder_milli"),
        "carton_size": quantity("carton_milli"),
        "taxed_on_mrp": yes_or_no("taxed_on_mrp"),
        "status": text(Case(When(archived=True, then=Value("archived")), default=Value("active"))),
    }
    return Table(actor.shop.products.all(), columns)


def _parties(actor: Actor) -> Table:
    owed = balances(actor.shop)
    columns: dict[str, Column] = {
        "name": text("name"),
        "kind": text("kind"),
        "phone": text("phone"),
        "balance": ("pk", lambda pk: to_rupees(owed[pk])),
        "gstin": text("gstin"),
        "address": text("address"),
        "state": text("state"),
        "credit_limit": rupees("credit_limit_paise"),
        "nicknames": ("nicknames", lambda names: defuse(", ".join(names))),
        "language": text("language"),
        "promised_on": day("promised_on"),
    }
    return Table(parties(actor.shop), columns)


def _status(voucher: str, *, sign: str = "sign", usual: str = "issued", negative: str = "credit_note") -> Column:
    cancelled = When(**{f"{voucher}__reversal__isnull": False}, then=Value("cancelled"))
    return text(Case(cancelled, When(**{sign: -1}, then=Value(negative)), default=Value(usual)))


def _signed(*names: str) -> dict[str, Column]:
    """Negative on a credit note, so that a column sums to the net."""
    return {name: rupees(F(f"{name}_paise") * F("sign")) for name in names}


def _invoices(actor: Actor) -> Table:
    columns = {
        "number": text("number"),
        "date": day("day"),
        "status": _status("voucher"),
        "party": text("buyer_name"),
        **_signed("taxable", "cgst", "sgst", "igst", "round_off", "total"),
        "title": text("title"),
        "party_gstin": text("buyer_gstin"),
        "place_of_supply": text("place_of_supply"),
        "against": text("original__number"),
        "voucher": whole("voucher"),
    }
    return Table(Invoice.objects.filter(shop=actor.shop), columns)


def _invoice_lines(actor: Actor) -> Table:
    columns = {
        "number": text("invoice__number"),
        "product": text("name"),
        "quantity": quantity(F("quantity_milli") * F("sign")),
        "gst_rate": percent("rate_bp"),
        **_signed("taxable", "cgst", "sgst", "igst", "amount"),
        "date": day("day"),
        "status": _status("invoice__voucher"),
        "unit": text("unit"),
        "hsn": text("hsn"),
        "price": rupees("price_paise"),
        "mrp": rupees("mrp_paise"),
        **_signed("discount", "cost"),
    }
    return Table(InvoiceLine.objects.filter(shop=actor.shop), columns)


def _posting() -> dict[str, Column]:
    return {"voucher": whole("voucher"), "date": day("voucher__day")}


def _movements(actor: Actor) -> Table:
    columns = {
        **_posting(),
        "product": text("product__name"),
        "batch": whole("batch"),
        "reason": text("reason"),
        "quantity": quantity("quantity_milli"),
        "cost": rupees("cost_paise"),
    }
    return Table(Movement.objects.filter(voucher__shop=actor.shop), columns)


def _batches(actor: Actor) -> Table:
    columns = {
        "batch": whole("pk"),
        "product": text("product__name"),
        "quantity": quantity("quantity_milli"),
        "cost": rupees("cost_paise"),
        "price": rupees("price_paise"),
        "mrp": rupees("mrp_paise"),
        "expires": day("expires_on"),
    }
    return Table(Batch.objects.filter(product__shop=actor.shop), columns)


def _who(party: str) -> Column:
    """A merged duplicate goes by the name that parties.csv has."""
    return text(Coalesce(f"{party}__merged_into__name", f"{party}__name"))


def _purchases(actor: Actor) -> Table:
    columns = {
        **_posting(),
        "number": text("number"),
        "status": _status("voucher", usual="received", negative="sent_back"),
        "supplier": _who("supplier"),
        "supplier_gstin": text(Coalesce("supplier__merged_into__gstin", "supplier__gstin")),
        **_signed("total"),
    }
    return Table(Purchase.objects.filter(shop=actor.shop), columns)


def _purchase_lines(actor: Actor) -> Table:
    sign = F("purchase__sign")
    columns = {
        "voucher": whole("purchase__voucher"),
        "date": day("purchase__voucher__day"),
        "number": text("purchase__number"),
        "status": _status("purchase__voucher", sign="purchase__sign", usual="received", negative="sent_back"),
        "product": text("product__name"),
        "unit": text("product__unit"),
        "quantity": quantity(F("quantity_milli") * sign),
        "free": quantity(F("free_milli") * sign),
        "gst_rate": percent("rate_bp"),
        "amount": rupees(F("amount_paise") * sign),
    }
    return Table(PurchaseLine.objects.filter(purchase__shop=actor.shop), columns)


def _transfers(actor: Actor) -> Table:
    columns = {
        **_posting(),
        "from_account": text("source__kind"),
        "from_party": _who("source__party"),
        "to_account": text("target__kind"),
        "to_party": _who("target__party"),
        "amount": rupees("amount_paise"),
        "party": _who("party"),
        "reference": text("reference"),
    }
    return Table(Transfer.objects.filter(voucher__shop=actor.shop), columns)


def _vouchers(actor: Actor) -> Table:
    columns = {
        "voucher": whole("pk"),
        "date": day("day"),
        "time": moment("created_at"),
        "kind": text("kind"),
        "summary": text("summary"),
        "note": text("note"),
        "member": text("member__name"),
        "via": text("via"),
        "shift": whole("shift"),
        "reverses": whole("reverses"),
        "reversed_by": whole("reversal"),
    }
    return Table(actor.shop.vouchers.all(), columns)


def _day_closes(actor: Actor) -> Table:
    columns = {
        **_posting(),
        "shift": whole("voucher__shift"),
        "expected": rupees("expected_paise"),
        "counted": rupees("counted_paise"),
        "difference": rupees(F("counted_paise") - F("expected_paise")),
        "reversed_by": whole("voucher__reversal"),
    }
    return Table(DayClose.objects.filter(voucher__shop=actor.shop), columns)


def _aliases(actor: Actor) -> Table:
    return Table(actor.shop.aliases.all(), {"phrase": text("phrase"), "product": text("product__name")})


def _price_changes(actor: Actor) -> Table:
    columns = {**_posting(), "product": text("product__name")}
    for name in ("price", "mrp", "cost"):
        columns |= {f"{name}_{when}": rupees(f"{when}__{name}_paise") for when in ("before", "after")}
    return Table(PriceChange.objects.filter(voucher__shop=actor.shop), columns)


def _gst_rates(actor: Actor) -> Table:
    columns = {"product": text("product__name"), "gst_rate": percent("rate_bp"), "starts": day("starts_on")}
    return Table(TaxRate.objects.filter(product__shop=actor.shop), columns)


TABLES: dict[str, Callable[[Actor], Table]] = {
    "products.csv": _products,
    "parties.csv": _parties,
    "invoices.csv": _invoices,
    "invoice_lines.csv": _invoice_lines,
    "purchases.csv": _purchases,
    "purchase_lines.csv": _purchase_lines,
    "stock_movements.csv": _movements,
    "batches.csv": _batches,
    "transfers.csv": _transfers,
    "vouchers.csv": _vouchers,
    "day_closes.csv": _day_closes,
    "aliases.csv": _aliases,
    "price_changes.csv": _price_changes,
    "gst_rates.csv": _gst_rates,
}
