"""Goods coming back: credit notes at the original price, discount and rate."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Sum
from django.utils.translation import gettext as _

from billing.errors import CustomerUnknown
from billing.models import Invoice, InvoiceLine
from billing.selectors.invoices import payments_of, returnable, returned_lines, standing_notes
from billing.services.tallies import tally
from khata.models import Account, Mode, Party
from khata.services.transfers import transfer
from store import gst, units
from store.books import Actor, next_number, open_books, write_voucher
from store.checks import check_quantity
from store.errors import Refused
from store.models import Batch, Movement, Product, Voucher
from store.money import divide, rupees, worth
from store.services.movements import moving

_SNAPSHOT = (
    "scheme", "seller_name", "seller_address", "seller_phone", "seller_gstin", "seller_state", "party_id",
    "buyer_name", "buyer_address", "buyer_gstin", "place_of_supply",
)  # fmt: skip
_LINE_SNAPSHOT = ("product_id", "name", "hsn", "unit", "price_paise", "mrp_paise", "rate_bp", "exempt", "taxed_on_mrp")


@dataclass(frozen=True)
class Back:
    product: Product
    quantity_milli: int | None = None  # none: all that is left of it
    damaged: bool = False


def take_back(
    actor: Actor,
    invoice: Invoice,
    goods: Sequence[Back] | None,
    *,
    refund: str = "",
    party: Party | None = None,
    reason: str = "",
) -> Invoice:
    """Issue a credit note for `goods`, or for all that is left. By default money goes back the way it came."""
    with open_books(actor) as shop:
        invoice = Invoice.objects.get(pk=invoice.pk, shop=shop)
        if invoice.original_id or invoice.is_cancelled:
            raise Refused(_("{number} is not a sale that stands.").format(number=invoice.number))
        left = returnable(invoice)
        parts = _match_lines(invoice, left, goods)
        note = Invoice(shop=shop, day=actor.today, sign=-1, original=invoice, title=Invoice.Title.CREDIT_NOTE)
        for field in _SNAPSHOT:
            setattr(note, field, getattr(invoice, field))
        earlier: dict[int | None, list[InvoiceLine]] = defaultdict(list)
        for line in returned_lines(invoice):
            earlier[line.original_id].append(line)
        lines = []
        for sold, milli, _damaged in parts:
            lines.append(_credit_line(note, sold, milli, earlier[sold.pk]))
            earlier[sold.pk].append(lines[-1])
        _total(note, invoice, lines, everything=not any(left.values()))

        summary = _("Return of {total} on {number}").format(total=rupees(note.total_paise), number=invoice.number)
        concern = [(sold.pk, milli, damaged) for sold, milli, damaged in parts]
        actor.staff_must_ask(f"return:{concern}:{refund}", f"{summary}?")
        note.voucher = write_voucher(actor, Voucher.Kind.RETURN, summary, note=reason)
        note.number = next_number(note.voucher, "CN")
        _refund(note, invoice, refund, party or invoice.party)
        note.save()
        tally(note, InvoiceLine.objects.bulk_create(lines), payments_of(note))
        for sold, milli, damaged in parts:
            _put_back(note.voucher, invoice, sold, milli, damaged=damaged)
        return note


def _match_lines(
    invoice: Invoice, left: dict[InvoiceLine, int], goods: Sequence[Back] | None
) -> list[tuple[InvoiceLine, int, bool]]:
    """Which sold lines come back, and how much of each. Counts them off `left`."""
    if not left:
        raise Refused(_("Everything on {number} has already come back.").format(number=invoice.number))
    parts = []
    for back in goods or [Back(product) for product in dict.fromkeys(line.product for line in left)]:
        product = back.product
        lines = [line for line in left if line.product_id == product.pk]
        most = sum(left[line] for line in lines)
        milli = most if back.quantity_milli is None else check_quantity(back.quantity_milli, product.unit, product.name)
        if not most or milli > most:
            problem = _("Only {most} of {name} can come back on {number}.")
            most_said = units.quantity(most, product.unit)
            raise Refused(problem.format(most=most_said, name=product.name, number=invoice.number))
        for line in lines:
            if part := min(milli, left[line]):
                parts.append((line, part, back.damaged))
                left[line] -= part
                milli -= part
    return parts


def _credit_line(note: Invoice, sold: InvoiceLine, milli: int, earlier: Sequence[InvoiceLine]) -> InvoiceLine:
    """Work out everything returned so far, less the earlier notes, so that the last one lands on the original."""
    so_far = milli + sum(line.quantity_milli for line in earlier)

    def share(field: str) -> int:
        return divide(getattr(sold, field) * so_far, sold.quantity_milli) - sum(getattr(e, field) for e in earlier)

    line = InvoiceLine(shop=note.shop, day=note.day, sign=-1, invoice=note, original=sold, quantity_milli=milli)
    for field in _LINE_SNAPSHOT:
        setattr(line, field, getattr(sold, field))
    line.amount_paise, line.discount_paise = share("amount_paise"), share("discount_paise")
    line.cost_paise = None if sold.cost_paise is None else share("cost_paise")
    if note.day > gst.last_day_for_credit(sold.day):
        line.split, line.rate_bp = gst.Split(line.amount_paise), None
        return line
    if so_far == sold.quantity_milli:
        whole = sold.split
    else:
        printed = worth(sold.mrp_paise or sold.price_paise, so_far) if sold.taxed_on_mrp else None
        gross = divide(sold.amount_paise * so_far, sold.quantity_milli)
        whole = gst.split(gross, sold.rate_bp or 0, interstate=note.is_interstate, printed=printed)
    line.split = whole - sum((each.split for each in earlier), gst.Split(0))
    return line


def _total(note: Invoice, invoice: Invoice, lines: Sequence[InvoiceLine], *, everything: bool) -> None:
    """Round what has come back so far, so that all the refunds add up to what was paid."""
    note.split = sum((line.split for line in lines), gst.Split(0))
    earlier = list(standing_notes(invoice))
    so_far = note.split.gross + sum(each.split.gross for each in earlier)
    due = invoice.total_paise if everything else min(so_far + gst.round_off(so_far), invoice.total_paise)
    note.total_paise = due - sum(each.total_paise for each in earlier)
    note.round_off_paise = note.total_paise - note.split.gross


def _refund(note: Invoice, invoice: Invoice, mode: str, party: Party | None) -> None:
    party = party.survivor if party else None
    ways: Counter[str] = Counter()
    if mode:
        ways[mode] = note.total_paise
    else:
        for each in (invoice, *standing_notes(invoice)):
            for paid in payments_of(each):
                ways[paid.mode] += each.sign * paid.amount_paise
    left = note.total_paise
    # Khata first: money that was never paid is not handed back.
    for way in sorted(+ways, key=lambda way: way != Mode.KHATA):
        if part := min(left, ways[way]):
            if way == Mode.KHATA and not party:
                raise CustomerUnknown
            source = party if party and way == Mode.KHATA else way
            transfer(note.voucher, source, Account.Kind.SALES, part, party=party)
            left -= part


def _put_back(voucher: Voucher, invoice: Invoice, sold: InvoiceLine, milli: int, *, damaged: bool) -> None:
    """Into the batches it left, so that each pack keeps its MRP, expiry and cost."""
    vouchers = [invoice.voucher_id, *standing_notes(invoice).values_list("voucher", flat=True)]
    movements = Movement.objects.filter(
        voucher__in=vouchers, product=sold.product_id, reason__in=[Movement.Reason.SOLD, Movement.Reason.RETURNED]
    )
    still_out = movements.values_list("batch").annotate(milli=-Sum("quantity_milli"), cost=-Sum("cost_paise"))
    out = {pk: (gone, cost) for pk, gone, cost in still_out if gone}
    batches = sorted(Batch.objects.filter(pk__in=out), key=lambda each: (each.mrp_paise != sold.mrp_paise, each.pk))
    with moving(voucher) as moves:
        for batch in batches:
            gone, cost = out[batch.pk]
            if part := min(milli, gone):
                share = None if cost is None else divide(cost * part, gone)
                moves.move(batch, Movement.Reason.RETURNED, part, share)
                if damaged:
                    moves.move(batch, Movement.Reason.DAMAGED, -part, None if share is None else -share)
                milli -= part
