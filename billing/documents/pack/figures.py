"""What a pack holds, already worded and translated. Money is in paise, quantities in thousandths."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from store.gst import Split

Cell = str | int | date | None
Row = tuple[Cell, ...]
Kind = Literal["text", "date", "count", "money", "quantity", "rate"]


class Column(NamedTuple):
    heading: str
    kind: Kind = "text"  # how its whole numbers are read; words may stand in any column
    summed: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    remark: str = ""

    def total(self, at: int) -> int:
        return sum(cell for row in self.rows if isinstance(cell := row[at], int))

    def totals(self, label: str) -> Row:
        """Empty where no column is summed."""
        sums = [self.total(at) if column.summed else None for at, column in enumerate(self.columns)]
        return (label, *sums[1:]) if any(column.summed for column in self.columns) else ()


@dataclass(frozen=True)
class Page:
    """A sheet for reading: a few small tables, then notes."""

    name: str
    tables: Sequence[Table]
    notes: Sequence[str]


@dataclass(frozen=True)
class Listed:
    """An invoice or credit note that GSTR-1 lists by itself. Its amounts are positive."""

    number: str
    day: date
    buyer_gstin: str
    buyer_name: str
    place: str
    total_paise: int
    by_rate: dict[int, Split]


class CounterSales(NamedTuple):
    place: str
    rate_bp: int
    interstate: bool
    split: Split


class HsnRow(NamedTuple):
    code: str  # empty where the goods have none
    description: str
    unit: str
    rate_bp: int
    quantity_milli: int
    split: Split


@dataclass
class Series:
    """An unbroken run of document numbers."""

    is_credit_note: bool
    first: str
    last: str
    count: int = 0
    cancelled: int = 0


class Supply(NamedTuple):
    interstate: bool
    registered: bool


@dataclass(frozen=True)
class Gstr1:
    """Each field is named for its table. Those not listed by document are net of credit notes."""

    gstin: str
    month: date  # any day of the return's last month
    b2b: list[Listed]
    b2cl: list[Listed]
    b2cs: list[CounterSales]
    cdnr: list[Listed]
    cdnur: list[Listed]
    exemp: dict[Supply, int]
    hsn_b2b: list[HsnRow]
    hsn_b2c: list[HsnRow]
    docs: list[Series]


@dataclass(frozen=True)
class Pack:
    span: str  # for file names: 2026-12, 2026-10-to-2026-12 or 2027-01-01-to-2027-01-15
    heading: str  # the shop and the period
    findings: list[str]
    total_label: str
    pages: list[Page]  # the summary first
    registers: list[Table]
    gstr1: Gstr1 | None

    @property
    def workbook_name(self) -> str:
        return f"accounts-{self.span}.xlsx"

    @property
    def gstr1_name(self) -> str:
        return f"gstr1-{self.span}.json"
