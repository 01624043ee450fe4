"""Finding bills, and the stock that open ones hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from billing.models import Bill, BillLine
from billing.payments import Tender
from store.compiled import compiled
from store.errors import Candidate, Refused, Unclear
from store.models import Product, Shop
from store.resolver import People, Person
from store.selectors.catalogue import referenced_id


def open_bills(shop: Shop) -> QuerySet[Bill]:
    """Open bills with something on them."""
    has_lines = Exists(BillLine.objects.filter(bill=OuterRef("pk")))
    return Bill.objects.filter(has_lines, shop=shop, status=Bill.Status.OPEN).order_by("token")


@compiled
def unfinished(shop: Shop) -> QuerySet[Bill]:
    """Every open bill, even an empty one. They are few."""
    return Bill.objects.filter(shop=shop, status=Bill.Status.OPEN).order_by("token")


@compiled
def _numbered(shop: Shop, pk: int) -> QuerySet[Bill]:
    return Bill.objects.filter(shop=shop, pk=pk)


def the_bill(shop: Shop, said: str, last: Bill | None) -> Bill:
    """By its number or its customer's name: an open one or, failing that, the `last` one worked on."""
    if (pk := referenced_id(said)) is not None:
        found = _numbered.first(shop, pk)
    else:
        token = said.casefold().removeprefix("bill").strip(" #")
        found = _pick(unfinished(shop), said, token) or (_pick([last], said, token) if last else None)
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
    """What open bills hold of each of one shop's products, by MRP."""
    holds: dict[int, Counter[int | None]] = defaultdict(Counter)
    if not (products := list(products)):
        return holds
    wanted, own = {product.pk for product in products}, leaving_out and leaving_out.pk
    for bill_id, product_id, mrp, milli, found_milli in _on_open_bills(products[0].shop_id):
        if product_id in wanted and bill_id != own:
            holds[product_id][mrp] += milli - found_milli
    return holds


@compiled
def _on_open_bills(shop_id: int) -> QuerySet[BillLine, tuple[int, int, int | None, int, int]]:
    """Asked for some products, SQLite reads every line that they ever had. Open bills are few."""
    lines = BillLine.objects.filter(bill__in=Bill.objects.filter(shop=shop_id, status=Bill.Status.OPEN))
    return lines.order_by().values_list("bill", "product", "mrp_paise", "quantity_milli", "found_milli")


def tenders_of(bill: Bill, shop: Shop) -> list[Tender]:
    return [Tender(**tender) for tender in bill.tenders] or [Tender(shop.default_payment)]
