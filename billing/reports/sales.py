"""Sales, net of credit notes and without cancelled invoices. A period's come from the tallies where they can."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import QuerySet, Sum

from billing.models import DayTally, Invoice, InvoiceLine, ProductTally
from billing.reports.periods import Period, month_of
from billing.reports.sums import Sold, by_product, line_figures, takings_by_day
from billing.selectors.invoices import standing_invoices
from khata.models import Mode, Party
from khata.selectors import of_party
from store.models import Product, Shop, Voucher
from store.selectors.ids import among
from store.selectors.vouchers import stands

TOP_ITEMS = 5
A_DAY = timedelta(days=1)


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


def invoices_in(shop: Shop, period: Period) -> QuerySet[Invoice]:
    return standing_invoices(shop).filter(day__range=(period.first, period.last))


def lines_in(shop: Shop, period: Period) -> QuerySet[InvoiceLine]:
    return lines_between(shop, period.first, period.last)


def lines_between(shop: Shop, first: date, last: date = date.max) -> QuerySet[InvoiceLine]:
    # Few invoices are cancelled, so listing those beats joining every line to its voucher.
    undos = shop.vouchers.filter(kind=Voucher.Kind.REVERSAL, day__gte=first)
    cancelled = Invoice.objects.filter(voucher__in=undos.values("reverses"))
    return InvoiceLine.objects.filter(shop=shop, day__range=(first, last)).exclude(invoice__in=cancelled)


def days_in(shop: Shop, period: Period) -> QuerySet[DayTally]:
    return DayTally.objects.filter(shop=shop, day__range=(period.first, period.last))


def total_in(shop: Shop, period: Period) -> int:
    return days_in(shop, period).aggregate(total=Sum("total_paise", default=0))["total"]


def sales_in(shop: Shop, period: Period, *, top: int | None = None) -> Sales:
    """With `top`, only that many items are listed."""
    sums = days_in(shop, period).aggregate(*(Sum(name) for name in DayTally.FIGURES))
    return _sales({name: sums[f"{name}__sum"] or 0 for name in DayTally.FIGURES}, _sold_in(shop, period), top)


def sales_to(customer: Party, period: Period) -> Sales:
    theirs = Invoice.objects.filter(of_party(customer), day__range=(period.first, period.last))
    return sales_on(theirs.filter(stands()))


def sales_on(invoices: QuerySet[Invoice], *, top: int | None = None) -> Sales:
    takings: Counter[str] = Counter()
    for figures in takings_by_day(invoices).values():
        takings.update(figures)
    return _sales(takings, by_product(line_figures(InvoiceLine.objects.filter(invoice__in=invoices))), top)


def sales_of(product: Product, period: Period) -> ItemSales | None:
    lines = product.invoice_lines.filter(stands("invoice__voucher"), day__range=(period.first, period.last))
    return next(iter(_items(by_product(line_figures(lines)))), None)


def _sold_in(shop: Shop, period: Period) -> Sold:
    """Each month that is mostly in the period comes from its tallies. Lines then add or take off the odd days."""
    months, parts, day = [], [], period.first
    while day <= period.last:
        month = month_of(day)
        inside = Period(day, min(month.last, period.last))
        if 2 * inside.days > month.days:
            months.append(month.first)
            for first, last in (month.first, inside.first - A_DAY), (inside.last + A_DAY, month.last):
                if first <= last:
                    parts.append(line_figures(lines_between(shop, first, last), -1))
        else:
            parts.append(line_figures(lines_in(shop, inside)))
        day = month.last + A_DAY
    if months:
        tallies = ProductTally.objects.filter(shop=shop, month__range=(months[0], months[-1]))
        parts.append(tallies.values_list("product", *ProductTally.FIGURES))
    return by_product(*parts)


def _sales(takings: Mapping[str, int], sold: Sold, top: int | None) -> Sales:
    return Sales(
        bills=takings["bills"],
        total_paise=takings["total_paise"],
        returns_paise=takings["returns_paise"],
        tax_paise=takings["tax_paise"],
        margin_paise=sum(margin for _milli, _amount, margin, _uncosted in sold.values()),
        uncosted_paise=sum(uncosted for _milli, _amount, _margin, uncosted in sold.values()),
        by_mode={mode: takings[f"{mode}_paise"] for mode in Mode.values},
        items=_items(sold, top),
    )


def _items(sold: Sold, top: int | None = None) -> list[ItemSales]:
    """Without those that come to nothing, as when all that sold came back."""
    ranked = [pk for _amount, pk in sorted((-figures[1], pk) for pk, figures in sold.items() if any(figures))[:top]]
    named = {row[0]: row for row in Product.objects.filter(pk__in=among(ranked)).values_list("pk", "name", "unit")}
    return [ItemSales(*named[pk], *sold[pk]) for pk in ranked]
