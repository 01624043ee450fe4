"""The figures for GSTR-3B and CMP-08."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from billing.documents.pack.figures import Column, Gstr1, Page, Row, Table
from billing.documents.pack.gstr1_codes import place_name
from billing.reports.pack.issued import NOTHING, Filing, Issued
from store import gst
from store.gst import Split
from store.money import divide, rupees

COMPOSITION_BP = 100  # a trader's, on taxable turnover


class Taxed(NamedTuple):
    """One taxed row of GSTR-1. Negative for a credit note."""

    table: str
    place: str
    rate_bp: int
    split: Split


@dataclass(frozen=True)
class Turnover:
    """A composition shop's sales, net of credit notes."""

    taxable_paise: int
    exempt_paise: int
    unknown_paise: int

    @property
    def total_paise(self) -> int:
        return self.taxable_paise + self.exempt_paise + self.unknown_paise

    @property
    def levy(self) -> Split:
        return _forward(self.taxable_paise, COMPOSITION_BP)

    @property
    def doubt(self) -> str:
        if not self.unknown_paise:
            return ""
        more = _forward(self.taxable_paise + self.unknown_paise, COMPOSITION_BP).tax - self.levy.tax
        said = _(
            "{amount} of sales had no GST rate saved, so may be taxable or exempt; if taxable, add {tax} to the tax."
        )
        return said.format(amount=rupees(self.unknown_paise), tax=rupees(more))


def turnover_of(issued: Issued) -> Turnover:
    by_status: Counter[bool | None] = Counter()
    for line in issued.lines(Filing.CMP08):
        by_status[line.exempt] += line.split.gross
    return Turnover(by_status[False], by_status[True], by_status[None])


def taxed_rows(gstr1: Gstr1) -> Iterator[Taxed]:
    for table, documents in (("b2b", gstr1.b2b), ("b2cl", gstr1.b2cl)):
        yield from (Taxed(table, each.place, *item) for each in documents for item in each.by_rate.items())
    yield from (Taxed("b2cs", row.place, row.rate_bp, row.split) for row in gstr1.b2cs)
    for table, notes in (("cdnr", gstr1.cdnr), ("cdnur", gstr1.cdnur)):
        for note in notes:
            yield from (Taxed(table, note.place, rate, NOTHING - split) for rate, split in note.by_rate.items())


def added(rows: Iterable[Taxed]) -> Split:
    return sum((row.split for row in rows), NOTHING)


def head_columns(*, summed: bool = False) -> list[Column]:
    return [Column(name, "money", summed) for name in (_("Integrated tax"), _("Central tax"), _("State/UT tax"))]


def heads(split: Split) -> Row:
    return split.igst, split.cgst, split.sgst


def gstr3b_page(gstr1: Gstr1, on_mrp: Split) -> Page:
    rows = list(taxed_rows(gstr1))
    taxed, exempt = added(rows), sum(gstr1.exemp.values())
    outward = Table(
        _("3.1 Outward supplies, net of credit notes"),
        [Column(_("Nature of supplies")), Column(_("Taxable value"), "money"), *head_columns()],
        [
            (_("(a) Outward taxable supplies"), taxed.taxable, *heads(taxed)),
            (_("(c) Nil rated and exempted supplies"), exempt, None, None, None),
        ],
    )
    notes = [
        _(
            "This is the tax on sales, not the tax to pay. Input credit comes from GSTR-2B, and selling exempt goods "
            "reverses part of it. The books record no zero-rated, reverse-charge or non-GST supplies, and no cess."
        ),
        _(
            "Prices include GST, so each bill's tax is rounded line by line. The offline tool works the tax out again "
            "from each row's taxable value, and gets a slightly different figure. The JSON carries the booked tax."
        ),
    ]
    if on_mrp != NOTHING:
        said = _(
            "Tobacco and pan masala are taxed on their printed price: {tax} on a taxable value of {value}. "
            "Whatever sold below that price widens the gap, and the booked tax is the one due."
        )
        notes.append(said.format(tax=rupees(on_mrp.tax), value=rupees(on_mrp.taxable)))
    return Page("GSTR-3B", [outward, _to_other_states(gstr1, rows), _gap(gstr1, rows)], notes)


def cmp08_page(turnover: Turnover) -> Page:
    levy = turnover.levy
    form = Table(
        _("3. Summary of self-assessed liability"),
        [Column(_("Description")), Column(_("Value"), "money"), *head_columns()],
        [
            (_("1. Outward supplies, including exempt"), turnover.total_paise, *heads(levy)),
            (_("3. Tax payable"), None, *heads(levy)),
        ],
    )
    parts = Table(
        _("Turnover, net of credit notes"),
        [Column(_("Goods")), Column(_("Value"), "money", summed=True)],
        [
            (_("Taxable, at 0.5% + 0.5%"), turnover.taxable_paise),
            (_("Exempt"), turnover.exempt_paise),
            (_("Not known to be taxable or exempt"), turnover.unknown_paise),
        ],
    )
    scope = _("CMP-08 is filed for a whole quarter. The books record no reverse-charge purchases (2) or interest (4).")
    return Page("CMP-08", [form, parts], list(filter(None, [turnover.doubt, scope])))


def _to_other_states(gstr1: Gstr1, rows: list[Taxed]) -> Table:
    by_place: dict[str, list[Taxed]] = defaultdict(list)
    for row in rows:
        if row.table not in ("b2b", "cdnr") and row.place != gstr1.gstin[:2]:
            by_place[row.place].append(row)
    sums = {place_name(place): added(by_place[place]) for place in sorted(by_place)}
    return Table(
        _("3.2 Of 3.1(a), inter-state supplies to unregistered persons"),
        [Column(_("Place of supply")), Column(_("Taxable value"), "money", True), head_columns(summed=True)[0]],
        [(place, split.taxable, split.igst) for place, split in sums.items()],
    )


def _gap(gstr1: Gstr1, rows: list[Taxed]) -> Table:
    booked: dict[int, Split] = defaultdict(lambda: NOTHING)
    computed: Counter[int] = Counter()
    for _table, place, rate, split in rows:
        booked[rate] += split
        computed[rate] += _forward(split.taxable, rate, interstate=place != gstr1.gstin[:2]).tax
    headings = (_("Taxable value"), _("Booked tax"), _("Offline tool's tax"), _("Gap"))
    return Table(
        _("Booked tax beside the offline tool's"),
        [Column(_("Rate")), *(Column(heading, "money", summed=True) for heading in headings)],
        [
            (f"{gst.percent(rate)}%", split.taxable, split.tax, computed[rate], split.tax - computed[rate])
            for rate, split in sorted(booked.items())
        ],
    )


def _forward(taxable: int, rate_bp: int, *, interstate: bool = False) -> Split:
    """Tax added on top of a value. A refund rounds as its sale did."""
    if taxable < 0:
        return NOTHING - _forward(-taxable, rate_bp, interstate=interstate)
    if interstate:
        return Split(taxable, igst=divide(taxable * rate_bp, 10000))
    half = divide(taxable * rate_bp, 2 * 10000)
    return Split(taxable, half, half)
