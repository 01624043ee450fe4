"""Short ways to stock a shop and sell from it, through the services."""

from dataclasses import replace
from decimal import Decimal

from billing.payments import Tender
from billing.services.bills import set_buyer, set_discount, set_payment, start_bill
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from store.errors import NeedsApproval
from store.services.prices import Prices
from store.services.products import add_product
from store.services.stock import Arrival, receive_stock


def paise(rupees):
    return None if rupees is None else int(Decimal(str(rupees)) * 100)


def milli(quantity):
    return int(Decimal(str(quantity)) * 1000)


def stocked(actor, name, price, *, gst=5, stock=100, mrp=None, cost=None, unit="piece"):
    prices = Prices(paise(price), paise(mrp), paise(cost))
    product = add_product(actor, name=name, unit=unit, prices=prices, rate_bp=paise(gst))
    if stock:
        receive_stock(actor, [Arrival(product, milli(stock))])
    return product


def stock_of(product):
    product.refresh_from_db()
    return Decimal(product.stock_milli) / 1000


def open_bill(actor, *lines, off=0, pay=None, **buyer):
    """A line is a (product, quantity) pair or a Wanted; a payment is a mode or a (mode, rupees) pair."""
    bill = start_bill(actor)
    for line in lines:
        add_line(actor, bill, line if isinstance(line, Wanted) else Wanted(line[0], milli(line[1])))
    if off:
        set_discount(actor, bill, paise=paise(off))
    if buyer:
        set_buyer(actor, bill, **buyer)
    if pay:
        set_payment(actor, bill, [Tender(p) if isinstance(p, str) else Tender(p[0], paise(p[1])) for p in pay])
    return bill


def sell(actor, *lines, **terms):
    return finish_bill(actor, open_bill(actor, *lines, **terms))


def approving(actor, service, *args, **kwargs):
    """Say yes to each question that the service asks."""
    while True:
        try:
            return service(actor, *args, **kwargs)
        except NeedsApproval as question:
            assert question.concern not in actor.granted
            actor = replace(actor, granted=actor.granted | {question.concern})


def parts(row):
    """Taxable, CGST, SGST and IGST, in rupees."""
    return tuple(amount / 100 for amount in (row.taxable_paise, row.cgst_paise, row.sgst_paise, row.igst_paise))
