"""What invoices and their lines add up to, in the figures that the tallies keep."""

from collections import Counter, defaultdict
from datetime import date
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import BigIntegerField, Case, Count, F, Q, QuerySet, Sum, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from billing.models import Invoice, InvoiceLine, ProductTally
from khata.models import Account, Mode, Transfer

# Rows of a product's id and then the figures of `ProductTally`, in their order; and those figures added up by id.
type Figures = "QuerySet[Any, tuple[Any, ...]]"
Sold = dict[int, tuple[int, ...]]

# No limit in effect. It keeps PostgreSQL from starting parallel workers, which cost more here than they save.
UNSPLIT = f"LIMIT {2**63 - 1}"


def signed(field: str | Combinable, *, only: Q | None = None) -> Coalesce:
    """A sum in which credit notes count against sales."""
    return Coalesce(Sum(F("sign") * (F(field) if isinstance(field, str) else field), filter=only), 0)


def takings_by_day(invoices: QuerySet[Invoice]) -> dict[date, Counter[str]]:
    """The figures of `DayTally`, by name."""
    days: dict[date, Counter[str]] = defaultdict(Counter)
    for day, bills, total, returns, tax in invoices.values_list("day").annotate(
        bills=Count("pk", filter=Q(sign=1)),
        total=signed("total_paise"),
        returns=signed("total_paise", only=Q(sign=-1)),
        tax=signed(F("cgst_paise") + F("sgst_paise") + F("igst_paise")),
    ):
        days[day].update(bills=bills, total_paise=total, returns_paise=-returns, tax_paise=tax)
    transfers = Transfer.objects.filter(voucher__in=invoices.values("voucher"))
    flows = transfers.values_list("day", "source__kind", "target__kind").annotate(Sum("amount_paise"))
    for day, source, target, amount in flows:
        if Account.Kind.SALES in (source, target):
            other, sign = (target, 1) if source == Account.Kind.SALES else (source, -1)
            days[day][f"{Mode.KHATA if other == Account.Kind.PARTY else other}_paise"] += sign * amount
    return days


def line_figures(lines: QuerySet[InvoiceLine], times: int = 1) -> Figures:
    """Each line as a row of `ProductTally`."""
    figures: dict[str, Combinable] = {
        "milli": F("quantity_milli"),
        "amount": F("amount_paise"),
        "margin": Coalesce(F("taxable_paise") - F("cost_paise"), 0),
        "uncosted": Case(When(cost_paise=None, then="amount_paise"), default=0, output_field=BigIntegerField()),
    }
    weighed = {name: figure * (F("sign") * times) for name, figure in figures.items()}
    return lines.order_by().annotate(**weighed).values_list("product", *figures)


def by_product(*parts: Figures) -> Sold:
    """Plain SQL around the parts, since Django cannot group a union."""
    inner, values = zip(*(part.query.sql_with_params() for part in parts), strict=True)
    sums = ", ".join(f"CAST(SUM({name}) AS BIGINT)" for name in ProductTally.FIGURES)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH parts (product, {', '.join(ProductTally.FIGURES)}) AS ({' UNION ALL '.join(inner)} {UNSPLIT}) "
            f"SELECT product, {sums} FROM parts GROUP BY product",
            list(chain(*values)),
        )
        return {row[0]: row[1:] for row in cursor.fetchall()}
