"""Sales over any set of invoices, net of credit notes and without cancelled ones."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from billing.models import Invoice, InvoiceLine
from billing.reports.periods import Period
from billing.selectors.invoices import standing_invoices, standing_lines
from khata.models import Account, Mode, Party, Transfer
from khata.selectors import of_party
from store.models import Product, Shop


@dataclass(frozen=True)
class ItemSales:
    product_id: int
    name: str
    unit: str
    quantity_milli: int
    amount_paise: int
    margin_paise: int  # on the sales whose cost is known
    uncosted_paise: int  # the sales whose cost is not


@dataclass(frozen=True)
class Sales:
    bills: int
    total_paise: int
    returns_paise: int
    tax_paise: int
    margin_paise: int
    uncosted_paise: int
    by_mode: dict[str, int]  # every Mode, adding up to the total
    items: list[ItemSales]  # largest first


def signed(field: str | F, *, only: Q | None = None) -> Coalesce:
    """A sum in which credit notes count against sales."""
    return Coalesce(Sum(F("sign") * (F(field) if isinstance(field, str) else field), filter=only), 0)


def invoices_in(shop: Shop, period: Period) -> QuerySet[Invoice]:
    return standing_invoices(shop).filter(day__range=(period.first, period.last))


def lines_in(shop: Shop, period: Period) -> QuerySet[InvoiceLine]:
    return standing_lines(shop).filter(day__range=(period.first, period.last))


def sales_in(shop: Shop, period: Period, customer: Party | None = None) -> Sales:
    invoices, lines = invoices_in(shop, period), lines_in(shop, period)
    if customer:
        invoices = invoices.filter(of_party(customer))
        lines = InvoiceLine.objects.filter(invoice__in=invoices)
    return summarise(invoices, lines)


def total_in(shop: Shop, period: Period) -> int:
    return invoices_in(shop, period).aggregate(total=signed("total_paise"))["total"]


def summarise(invoices: QuerySet[Invoice], lines: QuerySet[InvoiceLine]) -> Sales:
    totals = invoices.aggregate(
        bills=Count("pk", filter=Q(sign=1)),
        total=signed("total_paise"),
        returns=signed("total_paise", only=Q(sign=-1)),
        tax=signed("cgst_paise") + signed("sgst_paise") + signed("igst_paise"),
    )
    items = item_sales(lines)
    return Sales(
        bills=totals["bills"],
        total_paise=totals["total"],
        returns_paise=-totals["returns"],
        tax_paise=totals["tax"],
        margin_paise=sum(item.margin_paise for item in items),
        uncosted_paise=sum(item.uncosted_paise for item in items),
        by_mode=_by_mode(invoices),
        items=items,
    )


def item_sales(lines: QuerySet[InvoiceLine]) -> list[ItemSales]:
    costed = Q(cost_paise__isnull=False)
    rows = list(
        lines.order_by()
        .values_list("product_id")
        .annotate(
            milli=signed("quantity_milli"),
            amount=signed("amount_paise"),
            margin=signed("taxable_paise", only=costed) - signed("cost_paise"),
            uncosted=signed("amount_paise", only=~costed),
        )
        .order_by("-amount", "product_id")
    )
    products = Product.objects.only("name", "unit").in_bulk([row[0] for row in rows])
    return [ItemSales(pk, products[pk].name, products[pk].unit, *figures) for pk, *figures in rows]


def _by_mode(invoices: QuerySet[Invoice]) -> dict[str, int]:
    paid = dict.fromkeys(Mode.values, 0)
    transfers = Transfer.objects.filter(voucher__in=invoices.values("voucher"))
    for source, target, amount in transfers.values_list("source__kind", "target__kind").annotate(Sum("amount_paise")):
        if Account.Kind.SALES in (source, target):
            other, sign = (target, 1) if source == Account.Kind.SALES else (source, -1)
            paid[other if other in paid else Mode.KHATA.value] += sign * amount
    return paid
