"""Each invoice against its lines, its money and its goods."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from billing.models import Bill, BillLine, Invoice, InvoiceLine
from khata.models import Account
from store import gst
from store.models import Movement, Product, Shop, Voucher
from store.money import divide, rupees, worth
from store.services.movements import cost_taken
from store.units import ONE, PIECE, quantity


def check_bills(shop: Shop) -> Iterator[str]:
    finished = Bill.Status.FINISHED
    for pk in shop.bills.filter(status=finished, invoice=None).values_list("pk", flat=True).iterator():
        yield _("Bill {number} is finished, but has no invoice.").format(number=pk)
    unfinished = shop.bills.exclude(status=finished).filter(invoice__isnull=False)
    for number in unfinished.values_list("invoice__number", flat=True).iterator():
        yield _("{number}: its bill is not marked as finished.").format(number=number)


def check_invoice(posting: Posting) -> Iterator[str]:
    """What holds for sales and credit notes alike, and then the arithmetic of a sale."""
    if not (invoice := posting.invoice):
        return
    sign = -1 if posting.voucher.kind == Voucher.Kind.RETURN else 1
    dated = [(each.day, each.sign) for each in posting.lines] + [(invoice.day, invoice.sign)]
    if set(dated) != {(posting.voucher.day, sign)} or (sign < 0) != bool(invoice.original_id):
        yield _("its date or direction differs from that of its entry or its lines.")
    whole = sum((line.split for line in posting.lines), gst.Split(0))
    if not posting.lines:
        yield _("it has no lines.")
    elif invoice.split != whole:
        yield _("it shows {shown}, but its lines come to {due}.").format(
            shown=in_words(invoice.split), due=in_words(whole)
        )
    if (paid := -sign * posting.into(Account.Kind.SALES)) != invoice.total_paise:
        yield _("its total is {total}, but its payments come to {paid}.").format(
            total=rupees(invoice.total_paise), paid=rupees(paid)
        )
    yield from _check_goods(posting, sign)
    if sign > 0:
        yield from _check_round_off(invoice, posting.lines)
        yield from _check_costs(posting)
        for line in posting.lines:
            yield from _check_amount(line)
            yield from _check_tax(invoice, line)


def in_words(split: gst.Split) -> str:
    heads = {"CGST": split.cgst, "SGST": split.sgst, "IGST": split.igst}
    return " + ".join([rupees(split.taxable), *(f"{head} {rupees(paise)}" for head, paise in heads.items() if paise)])


def _check_goods(posting: Posting, sign: int) -> Iterator[str]:
    billed: Counter[int] = Counter()
    moved: Counter[int] = Counter()
    for line in posting.lines:
        billed[line.product_id] += line.quantity_milli
        if line.unit == PIECE and line.quantity_milli % ONE:
            yield _("it has part of a packet of {name}.").format(name=line.name)
    for movement in posting.movements:
        if movement.reason in (Movement.Reason.SOLD, Movement.Reason.RETURNED):
            moved[movement.product_id] -= sign * movement.quantity_milli
    for pk in sorted(billed.keys() | moved.keys()):
        if billed[pk] != moved[pk]:
            product = Product.objects.get(pk=pk)
            yield _("it has {billed} of {name}, but the stock moved by {moved}.").format(
                billed=quantity(billed[pk], product.unit), name=product.name, moved=quantity(moved[pk], product.unit)
            )


def _check_round_off(invoice: Invoice, lines: list[InvoiceLine]) -> Iterator[str]:
    printed = [worth(line.mrp_paise, line.quantity_milli) for line in lines]
    due = gst.round_off(invoice.split.gross, ceiling=None if None in printed else sum(filter(None, printed)))
    if invoice.round_off_paise != due:
        yield _("its round-off is {shown}, but should be {due}.").format(
            shown=rupees(invoice.round_off_paise), due=rupees(due)
        )


def _check_costs(posting: Posting) -> Iterator[str]:
    by_product = defaultdict(list)
    for line in posting.lines:
        by_product[line.product_id].append(line)
    taken = defaultdict(list)
    for movement in posting.movements:
        if movement.reason == Movement.Reason.SOLD:
            taken[movement.product_id].append(movement)
    for pk, lines in by_product.items():
        if (cost := cost_taken(taken[pk])) is not None:
            due = gst.split(cost, lines[0].rate_bp or 0, interstate=True).taxable
            # Each of a product's lines rounds the tax out of its own cost.
            if abs(sum(line.cost_paise or 0 for line in lines) - due) > (len(lines) if len(lines) > 1 else 0):
                yield _("the cost of {name} is not that of the stock that left.").format(name=lines[0].name)


def _check_amount(line: InvoiceLine) -> Iterator[str]:
    full, price, milli = line.amount_paise + line.discount_paise, line.price_paise, line.quantity_milli
    # "₹20 of jeera" rounds the weight to a gram, and "3 for ₹50" rounds the price to a paisa.
    fits = milli and (
        full == worth(price, milli)
        or price == divide(full * ONE, milli)
        or (price and milli == divide(full * ONE, price))
    )
    if not fits or line.discount_paise < 0:
        yield _("{quantity} of {name} at {price}, less {discount}, is not {amount}.").format(
            quantity=quantity(milli, line.unit),
            name=line.name,
            price=rupees(price),
            discount=rupees(line.discount_paise),
            amount=rupees(line.amount_paise),
        )
    if line.mrp_paise is not None and price > line.mrp_paise:
        yield _("{name} was sold above its MRP.").format(name=line.name)


def _check_tax(invoice: Invoice, line: InvoiceLine) -> Iterator[str]:
    if (line.rate_bp is None) == (invoice.scheme == Shop.Scheme.REGULAR):
        yield _("the GST rate on {name} does not suit the shop's scheme.").format(name=line.name)
        return
    dues = [
        gst.split(line.amount_paise, line.rate_bp or 0, interstate=invoice.is_interstate, printed=printed)
        for printed in _printed_prices(invoice, line)
    ]
    if line.split not in dues:
        yield _("{name} shows {shown}, but at {rate}% it is {due}.").format(
            name=line.name, shown=in_words(line.split), rate=gst.percent(line.rate_bp or 0), due=in_words(dues[0])
        )


def _printed_prices(invoice: Invoice, line: InvoiceLine) -> list[int | None]:
    """What tobacco may have been taxed on. With no MRP it is the shelf price, which only the bill kept."""
    if not (line.taxed_on_mrp and line.rate_bp):
        return [None]
    if line.mrp_paise:
        return [worth(line.mrp_paise, line.quantity_milli)]
    drafts = BillLine.objects.filter(bill=invoice.bill_id, product=line.product_id, quantity_milli=line.quantity_milli)
    return [draft.listed_paise for draft in drafts] or [worth(line.price_paise, line.quantity_milli)]
