"""What a bill comes to. The open bill's card and the invoice both take their figures from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from billing.models import Bill, BillLine
from store import gst
from store.compiled import compiled
from store.models import Shop
from store.money import divide, spread


@dataclass(frozen=True)
class PricedLine:
    line: BillLine
    rate_bp: int | None  # the product's, whether or not this shop charges it
    split: gst.Split


@dataclass(frozen=True)
class Quote:
    lines: Sequence[PricedLine]
    subtotal_paise: int
    discount_paise: int
    split: gst.Split
    round_off_paise: int
    place_of_supply: str

    @property
    def total_paise(self) -> int:
        return self.split.gross + self.round_off_paise


@compiled
def lines_of(bill: Bill) -> QuerySet[BillLine]:
    return BillLine.objects.filter(bill=bill).select_related("product").prefetch_related("product__rates")


def quote(bill: Bill, shop: Shop, day: date, lines: Sequence[BillLine] | None = None) -> Quote:
    lines = lines_of(bill) if lines is None else lines
    amounts = [line.net_paise for line in lines]
    subtotal = sum(amounts)
    discount = bill.discount_paise + divide(subtotal * bill.discount_bp, 10000)
    place = bill.buyer_state or bill.buyer_gstin[:2] or shop.state
    priced = []
    for line, amount, share in zip(lines, amounts, spread(min(discount, subtotal), amounts), strict=True):
        rate = line.product.rate_on(day)
        printed = (line.printed_paise or line.listed_paise) if line.product.taxed_on_mrp else None
        charged = (rate or 0) if shop.charges_gst else 0
        parts = gst.split(amount - share, charged, interstate=place != shop.state, printed=printed)
        priced.append(PricedLine(line, rate, parts))
    whole = sum((line.split for line in priced), gst.Split(0))
    mrps = [line.printed_paise for line in lines]
    ceiling = None if None in mrps else sum(filter(None, mrps))
    return Quote(priced, subtotal, discount, whole, gst.round_off(whole.gross, ceiling=ceiling), place)
