"""The A4 invoice's table of goods: only the columns that this bill needs, each as wide as its figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from billing.models import InvoiceLine
from store import gst, units
from store.money import figure

# Millimetres for one digit, and for a cell's padding, in the two type sizes of paper.css.
ROOMY, CROWDED = (1.72, 3.6), (1.48, 1.8)
AIRY_MM, MOST_FOR_FIGURES_MM = 112, 132  # of the page's 182; the item's name has the rest


@dataclass(frozen=True)
class GoodsTable:
    headings: list[tuple[str, int | None]]  # with widths in millimetres; the item's name takes the rest
    rows: list[tuple[str, str, list[str]]]  # serial number, name, figures
    crowded: bool


def quantity_with_unit(line: InvoiceLine) -> str:
    said = units.quantity(line.quantity_milli, line.unit)
    return _("{count} pc").format(count=said) if line.unit == units.PIECE else said


def goods_table(lines: Sequence[InvoiceLine], *, taxed: bool, registered: bool) -> GoodsTable:
    columns = {"#": [str(number) for number in range(1, len(lines) + 1)]}
    if registered and any(line.hsn for line in lines):
        columns[_("HSN")] = [line.hsn for line in lines]
    columns[_("Qty")] = [quantity_with_unit(line) for line in lines]
    if any(line.mrp_paise for line in lines):
        columns[_("MRP")] = [figure(line.mrp_paise) if line.mrp_paise else "" for line in lines]
    columns[_("Rate")] = [figure(line.price_paise) + units.per(line.unit) for line in lines]
    if any(line.discount_paise for line in lines):
        columns[_("Discount")] = [figure(line.discount_paise) if line.discount_paise else "" for line in lines]
    if taxed:
        columns[_("Taxable")] = [figure(line.taxable_paise) if line.rate_bp else "" for line in lines]
        columns[_("GST")] = [_rate(line) for line in lines]
    columns[_("Amount")] = [figure(line.amount_paise) for line in lines]

    letters = [max(map(len, [heading, *cells])) for heading, cells in columns.items()]
    crowded = sum(_widths(letters, *ROOMY)) > MOST_FOR_FIGURES_MM
    widths = _widths(letters, *(CROWDED if crowded else ROOMY))
    air = max(AIRY_MM - sum(widths), 0) // len(widths)
    headings: list[tuple[str, int | None]] = [
        (heading, width if heading == "#" else width + air) for heading, width in zip(columns, widths, strict=True)
    ]
    headings.insert(1, (_("Item"), None))
    rows = [(number, line.name, cells) for line, number, *cells in zip(lines, *columns.values(), strict=True)]
    return GoodsTable(headings, rows, crowded)


def _rate(line: InvoiceLine) -> str:
    if not line.rate_bp:
        return _("Exempt")
    return f"{gst.percent(line.rate_bp)}%{'*' if line.taxed_on_mrp else ''}"


def _widths(letters: Sequence[int], digit_mm: float, padding_mm: float) -> list[int]:
    return [round(count * digit_mm + padding_mm) for count in letters]
