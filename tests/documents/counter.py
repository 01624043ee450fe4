"""Trading through the real services, on any day."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from django.utils import timezone

from billing.payments import Tender
from billing.services.bills import set_buyer, set_discount, set_payment, start_bill
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from store.services.prices import Prices
from store.services.products import Details, add_product
from store.services.stock import Arrival, receive_stock


def ago(actor, days, hour=10, minute=0):
    day = timezone.localdate() - timedelta(days=days)
    return replace(actor, at=datetime.combine(day, time(hour, minute), timezone.get_default_timezone()))


def stocked(actor, name, price, count=100, *, cost=None, mrp=None, rate=500, unit="piece", expires_on=None, **details):
    """Prices are in paise, and the count in whole units."""
    prices = Prices(price_paise=price, mrp_paise=mrp, cost_paise=cost)
    product = add_product(actor, name=name, unit=unit, prices=prices, rate_bp=rate, details=Details(**details))
    if count:
        receive_stock(actor, [Arrival(product, count * 1000, expires_on=expires_on)])
    return product


def sell(actor, goods, *tenders, discount=0, **buyer):
    bill = start_bill(actor)
    for product, count in goods.items():
        add_line(actor, bill, Wanted(product, round(count * 1000)))
    if buyer:
        set_buyer(actor, bill, **buyer)
    if discount:
        set_discount(actor, bill, paise=discount)
    set_payment(actor, bill, tenders or [Tender("cash")])
    return finish_bill(actor, bill)
