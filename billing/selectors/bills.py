"""Finding bills, and the stock that open ones hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from billing.models import Bill, BillLine
from billing.payments import Tender
from store.errors import Candidate, Refused, Unclear
from store.models import Product, Shop
from store.resolver import People, Person
from store.selectors.catalogue import referenced_id


def open_bills(shop: Shop) -> QuerySet[Bill]:
    """Open bills with something on them."""
    has_lines = Exists(BillLine.objects.filter(bill=OuterRef("pk")))
    return shop.bills.filter(has_lines, status=Bill.Status.OPEN).order_by("token")


def the_bill(shop: Shop, said: str, last: Bill | None) -> Bill:
    """By its number or its customer's name: an open one or, failing that, the `last` one worked on."""
    if (pk := referenced_id(said)) is not None:
        found = shop.bills.filter(pk=pk).first()
    else:
        token = said.casefold().removeprefix("bill").strip(" #")
        bills = list(shop.bills.filter(status=Bill.Status.OPEN))
        found = _pick(bills, said, token) or (_pick([last], said, token) if last else None)
    if not found:
        raise Refused(_("There is no open bill “{said}”.").format(said=said))
    return found


def _pick(bills: list[Bill], said: str, token: str) -> Bill | None:
    if token.isdecimal():
        return next((bill for bill in bills if token == str(bill.token)), None)
    named = {bill.pk: bill for bill in bills if bill.name}
    resolution = People([Person(pk, bill.name) for pk, bill in named.items()]).find(said)
    if resolution.verdict == "ask":
        candidates = [Candidate(str(named[pk]), named[pk].reference) for pk in resolution.ids]
        raise Unclear(_("Which bill?"), said=said, candidates=candidates)
    return named[resolution.ids[0]] if resolution.verdict == "match" else None


def held(products: Iterable[Product], *, leaving_out: Bill | None = None) -> dict[int, Counter[int | None]]:
    """What open bills hold of each product, by MRP."""
    products = list(products)
    bills = Bill.objects.filter(shop_id__in={product.shop_id for product in products}, status=Bill.Status.OPEN)
    lines = BillLine.objects.filter(bill__in=bills.exclude(pk=leaving_out.pk) if leaving_out else bills)
    holds: dict[int, Counter[int | None]] = defaultdict(Counter)
    for line in lines.filter(product__in=products):
        holds[line.product_id][line.mrp_paise] += line.quantity_milli - line.found_milli
    return holds


def tenders_of(bill: Bill, shop: Shop) -> list[Tender]:
    return [Tender(**tender) for tender in bill.tenders] or [Tender(shop.default_payment)]
