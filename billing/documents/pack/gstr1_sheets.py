"""GSTR-1 in the layout of the offline tool's workbook, template V2.2."""

from collections.abc import Iterator

from babel.dates import format_date

from billing.documents.pack.figures import Column, Gstr1, HsnRow, Listed, Row, Table
from billing.documents.pack.gstr1_codes import NATURES, SUPPLIES, UQC, place_name, to_two_decimals

_BUYER = [Column("GSTIN/UIN of Recipient"), Column("Receiver Name")]
_INVOICE = [Column("Invoice Number"), Column("Invoice date"), Column("Invoice Value", "money")]
_NOTE = [Column("Note Number"), Column("Note Date"), Column("Note Type")]
_NOTE_VALUE = Column("Note Value", "money")
_PLACE, _REVERSE = Column("Place Of Supply"), Column("Reverse Charge")
_SHARE, _SHOPFRONT = Column("Applicable % of Tax Rate"), Column("E-Commerce GSTIN")
_RATE, _TAXABLE = Column("Rate", "rate"), Column("Taxable Value", "money", summed=True)
_CESS = Column("Cess Amount", "money", summed=True)
_VALUE = [_RATE, _TAXABLE, _CESS]
_REGULAR = "Regular B2B"


def gstr1_tables(gstr1: Gstr1) -> list[Table]:
    return [
        Table(
            "b2b,sez,de",
            [*_BUYER, *_INVOICE, _PLACE, _REVERSE, _SHARE, Column("Invoice Type"), _SHOPFRONT, *_VALUE],
            [
                (each.buyer_gstin, each.buyer_name, *head, each.total_paise, place, "N", None, _REGULAR, None, *value)
                for each, head, place, value in _by_rate(gstr1.b2b)
            ],
        ),
        Table(
            "b2cl",
            [*_INVOICE, _PLACE, _SHARE, *_VALUE, _SHOPFRONT],
            [(*head, each.total_paise, place, None, *value, None) for each, head, place, value in _by_rate(gstr1.b2cl)],
        ),
        Table(
            "b2cs",
            [Column("Type"), _PLACE, _SHARE, *_VALUE, _SHOPFRONT],
            [("OE", place_name(row.place), None, row.rate_bp, row.split.taxable, 0, None) for row in gstr1.b2cs],
        ),
        Table(
            "cdnr",
            [*_BUYER, *_NOTE, _PLACE, _REVERSE, Column("Note Supply Type"), _NOTE_VALUE, _SHARE, *_VALUE],
            [
                (each.buyer_gstin, each.buyer_name, *head, "C", place, "N", _REGULAR, each.total_paise, None, *value)
                for each, head, place, value in _by_rate(gstr1.cdnr)
            ],
        ),
        Table(
            "cdnur",
            [Column("UR Type"), *_NOTE, _PLACE, _NOTE_VALUE, _SHARE, *_VALUE],
            [
                ("B2CL", *head, "C", place, each.total_paise, None, *value)
                for each, head, place, value in _by_rate(gstr1.cdnur)
            ],
        ),
        Table(
            "exemp",
            [
                Column("Description"),
                *_sums("Nil Rated Supplies", "Exempted(other than nil rated/non GST supply)", "Non-GST Supplies"),
            ],
            [(words, 0, gstr1.exemp.get(supply, 0), 0) for supply, (_code, words) in SUPPLIES.items()],
        ),
        _hsn("hsn(b2b)", gstr1.hsn_b2b),
        _hsn("hsn(b2c)", gstr1.hsn_b2c),
        Table(
            "docs",
            [
                *map(Column, ["Nature of Document", "Sr. No. From", "Sr. No. To"]),
                Column("Total Number", "count", summed=True),
                Column("Cancelled", "count", summed=True),
            ],
            [(NATURES[run.is_credit_note][1], run.first, run.last, run.count, run.cancelled) for run in gstr1.docs],
        ),
    ]


def _by_rate(documents: list[Listed]) -> Iterator[tuple[Listed, Row, str, Row]]:
    """For each rate of each document: itself, its number and date, its place, and its rate, value and cess."""
    for each in documents:
        head = (each.number, format_date(each.day, "dd-MMM-yyyy", locale="en"))
        for rate, split in sorted(each.by_rate.items()):
            yield each, head, place_name(each.place), (rate, split.taxable, 0)


def _sums(*headings: str) -> list[Column]:
    return [Column(heading, "money", summed=True) for heading in headings]


def _hsn(sheet: str, rows: list[HsnRow]) -> Table:
    goods = [*map(Column, ["HSN", "Description", "UQC"]), Column("Total Quantity", "quantity")]
    heads = _sums("Integrated Tax Amount", "Central Tax Amount", "State/UT Tax Amount")
    return Table(
        sheet,
        [*goods, *_sums("Total Value"), _RATE, _TAXABLE, *heads, _CESS],
        [
            (code, name, UQC[unit], to_two_decimals(milli), of.gross, rate, of.taxable, of.igst, of.cgst, of.sgst, 0)
            for code, name, unit, rate, milli, of in rows
        ],
    )
