"""Finishing a bill: the one place where a sale reaches the books."""

from collections import Counter

from django.utils.translation import gettext as _

from billing.errors import CustomerUnknown, InsufficientStock, RateUnknown, Short
from billing.models import Bill, Invoice, InvoiceLine
from billing.payments import Settlement, settle
from billing.pricing import PricedLine, Quote
from billing.selectors.bills import tenders_of
from billing.selectors.invoices import seller_details
from billing.services.drafts import Draft, changing, draft_of
from billing.services.review import review_prices
from billing.services.tallies import tally
from khata.models import Account, Mode
from khata.selectors import balance
from khata.services.entries import approve_credit
from khata.services.transfers import transfer
from store import gst
from store.books import Actor, next_number, open_books, write_voucher
from store.errors import Refused
from store.models import Batch, Movement, Product, Shop, Voucher
from store.money import rupees, worth
from store.services.movements import Moves, cost_taken, moving
from store.services.prices import check_mrp

BUYER_DETAILS_FROM_PAISE = 50_000_00


def finish_bill(actor: Actor, bill: Bill) -> Invoice:
    """Finishing twice gives the same invoice."""
    with open_books(actor):
        if not draft_of(bill) and (done := Invoice.objects.filter(bill=bill).first()):
            return done
        with changing(actor, bill) as draft:
            invoice = _post(actor, draft)
            bill.status = Bill.Status.FINISHED
        return invoice


def _post(actor: Actor, draft: Draft) -> Invoice:
    shop, bill, priced, shelf = actor.shop, draft.bill, draft.quote(), draft.shelf
    if not priced.lines:
        raise Refused(_("There is nothing on this bill yet."))
    review_prices(actor, bill, priced, shelf)
    _check_lawful(shop, bill, priced)
    found = _found_stock(actor, draft)
    settlement = settle(tenders_of(bill, shop), priced.total_paise, keep_change=bill.keep_change)

    summary = " · ".join(filter(None, [_("Sale of {total}").format(total=rupees(priced.total_paise)), bill.name]))
    voucher = write_voucher(actor, Voucher.Kind.SALE, summary, note=bill.note)
    _post_payments(actor, voucher, bill, settlement)
    invoice = _issue(voucher, bill, priced, settlement)
    with moving(voucher) as moves:
        for product, milli in found.items():
            cost = worth(product.cost_paise, milli)
            shelf[product.pk].append(moves.shelve(product, Movement.Reason.FOUND, milli, cost))
        sold = [_sell(invoice, each, shelf[each.line.product_id], moves) for each in priced.lines]
    tally(invoice, InvoiceLine.objects.bulk_create(sold), settlement.payments)
    return invoice


def _issue(voucher: Voucher, bill: Bill, priced: Quote, settlement: Settlement) -> Invoice:
    shop = voucher.shop
    invoice = Invoice(
        shop=shop,
        day=voucher.day,
        voucher=voucher,
        bill=bill,
        number=next_number(voucher, "INV"),
        title=_title(shop, bill, priced),
        **seller_details(shop),
        party=bill.party,
        buyer_name=bill.name,
        buyer_address=bill.buyer_address,
        buyer_gstin=bill.buyer_gstin,
        place_of_supply=priced.place_of_supply,
        round_off_paise=priced.round_off_paise,
        total_paise=priced.total_paise,
        change_paise=settlement.change_paise,
    )
    invoice.split = priced.split
    invoice.save()
    return invoice


def _check_lawful(shop: Shop, bill: Bill, priced: Quote) -> None:
    if shop.scheme == Shop.Scheme.COMPOSITION and priced.place_of_supply != shop.state:
        raise Refused(_("A composition shop cannot sell to another state."))
    if not shop.charges_gst:
        return
    for each in priced.lines:
        if each.rate_bp is None:
            raise RateUnknown(each.line.product)
    if bill.buyer_gstin and not bill.name:
        raise Refused(_("An invoice with the buyer's GSTIN also needs their name."))
    taxable = sum(each.split.taxable for each in priced.lines if each.rate_bp)
    if taxable >= BUYER_DETAILS_FROM_PAISE and not (bill.name and bill.buyer_address):
        problem = _("From {limit} of taxable goods, the invoice needs the buyer's name and address.")
        raise Refused(problem.format(limit=rupees(BUYER_DETAILS_FROM_PAISE)))


def _found_stock(actor: Actor, draft: Draft) -> dict[Product, int]:
    """Check the stock again, and say how much of each product must be recorded as found."""
    wanted: Counter[Product] = Counter()
    vouched: Counter[Product] = Counter()
    for line in draft.lines:
        wanted[line.product] += line.quantity_milli
        vouched[line.product] += line.found_milli
    found, shortages = {}, []
    for product, milli in wanted.items():
        on_shelf = sum(batch.quantity_milli for batch in draft.shelf[product.pk])
        if milli - vouched[product] > on_shelf:
            shortages.append(Short(product, milli, on_shelf, expired_milli=product.stock_milli - on_shelf))
        # A delivery entered since "I have it" may already cover the line.
        free = max(on_shelf - draft.held_elsewhere[product.pk].total(), 0) if vouched[product] else on_shelf
        if missing := max(milli - on_shelf, min(vouched[product], milli - free), 0):
            found[product] = missing
    if shortages and (shortage := InsufficientStock(shortages)).concern not in actor.granted:
        raise shortage
    return found


def _post_payments(actor: Actor, voucher: Voucher, bill: Bill, settlement: Settlement) -> None:
    party = bill.party.survivor if bill.party else None
    for paid in settlement.payments:
        if paid.mode != Mode.KHATA:
            transfer(voucher, Account.Kind.SALES, paid.mode, paid.amount_paise, party=party, reference=paid.reference)
        elif party:
            approve_credit(actor, party, balance(party) + paid.amount_paise)
            transfer(voucher, Account.Kind.SALES, party, paid.amount_paise)
        else:
            raise CustomerUnknown
    if advance := settlement.advance:
        if not party:
            raise CustomerUnknown
        transfer(voucher, party, advance.mode, advance.amount_paise, reference=advance.reference)


def _title(shop: Shop, bill: Bill, priced: Quote) -> str:
    if shop.scheme == Shop.Scheme.UNREGISTERED:
        return Invoice.Title.BILL
    taxed = [bool(each.rate_bp) and shop.charges_gst for each in priced.lines]
    if not any(taxed):
        return Invoice.Title.BILL_OF_SUPPLY
    # Rule 46A allows the combined title only for an unregistered buyer.
    return Invoice.Title.TAX_INVOICE if all(taxed) or bill.buyer_gstin else Invoice.Title.MIXED


def _sell(invoice: Invoice, priced: PricedLine, batches: list[Batch], moves: Moves) -> InvoiceLine:
    line, product = priced.line, priced.line.product
    its_own_first = sorted(batches, key=lambda batch: batch.mrp_paise != line.mrp_paise)
    movements = moves.take(its_own_first, Movement.Reason.SOLD, line.quantity_milli)
    for movement in movements:
        # An MRP may have been corrected while the bill was open.
        check_mrp(product.name, line.sold_at_paise, movement.batch.mrp_paise)
    rate = priced.rate_bp if invoice.shop.charges_gst else None
    cost = cost_taken(movements)
    if cost is None:
        cost = worth(product.cost_paise, line.quantity_milli)
    sold = InvoiceLine(
        shop=invoice.shop,
        day=invoice.day,
        invoice=invoice,
        product=product,
        name=product.name,
        hsn=product.hsn,
        unit=product.unit,
        quantity_milli=line.quantity_milli,
        price_paise=line.sold_at_paise,
        mrp_paise=line.mrp_paise,
        discount_paise=line.full_paise - priced.split.gross,
        amount_paise=priced.split.gross,
        rate_bp=rate,
        exempt=None if priced.rate_bp is None else priced.rate_bp == 0,
        taxed_on_mrp=product.taxed_on_mrp,
        cost_paise=None if cost is None else gst.split(cost, rate or 0, interstate=True).taxable,
    )
    sold.split = priced.split
    return sold
