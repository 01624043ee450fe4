"""The only writer of the tallies. Callers hold the shop's lock, in the transaction that posts the invoice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import connection

from billing.models import DayTally, Invoice, InvoiceLine, ProductTally
from billing.payments import Payment
from billing.selectors.invoices import payments_of


def tally(invoice: Invoice, lines: Iterable[InvoiceLine], payments: Iterable[Payment], *, times: int = 1) -> None:
    """Count a sale or credit note in."""
    takings = Counter(total_paise=invoice.total_paise, tax_paise=invoice.split.tax)
    takings.update({"bills": 1} if invoice.sign > 0 else {"returns_paise": -invoice.total_paise})
    for paid in payments:
        takings[f"{paid.mode}_paise"] += paid.amount_paise
    sold: dict[tuple[int | str, ...], Counter[str]] = defaultdict(Counter)
    for line in lines:
        figures = sold[invoice.shop_id, str(invoice.day.replace(day=1)), line.product_id]
        figures.update(quantity_milli=line.quantity_milli, amount_paise=line.amount_paise)
        if line.cost_paise is None:
            figures["uncosted_paise"] += line.amount_paise
        else:
            figures["margin_paise"] += line.taxable_paise - line.cost_paise
    _add(DayTally, ("shop_id", "day"), {(invoice.shop_id, str(invoice.day)): takings}, times * invoice.sign)
    _add(ProductTally, ("shop_id", "month", "product_id"), sold, times * invoice.sign)


def untally(invoice: Invoice) -> None:
    """Count a cancelled one out again."""
    tally(invoice, invoice.lines.all(), payments_of(invoice), times=-1)


def _add(
    model: type[DayTally | ProductTally],
    key: Sequence[str],
    rows: Mapping[tuple[int | str, ...], Counter[str]],
    times: int,
) -> None:
    """Plain SQL, the same on both databases: Django's upsert can replace a figure, but not add to it."""
    table, columns = model._meta.db_table, [*key, *model.FIGURES]
    blanks = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in model.FIGURES)
    values = [each for row, figures in rows.items() for each in (*row, *(times * figures[n] for n in model.FIGURES))]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES {blanks} "
            f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {sums}",
            values,
        )
