"""One cell at a time: numbers as numbers, and text that never runs as a formula."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from billing.documents.pack.figures import Cell, Column, Kind, Row

INK, TINT, RULE, GREY = "#1F3A4D", "#EAF0F4", "#C9D3DA", "#5B6770"
STYLES: dict[str, dict[str, Any]] = {
    "body": {},
    "ruled": {"bottom": 1, "bottom_color": RULE},
    "title": {"bold": True, "font_size": 15, "font_color": INK},
    "section": {"bold": True, "font_size": 12, "font_color": INK},
    "remark": {"font_color": GREY},
    "note": {"text_wrap": True, "valign": "top"},
    "header": {"bold": True, "font_color": "white", "bg_color": INK, "text_wrap": True},
    "total": {"bold": True, "bg_color": TINT},
}
SCALES: dict[Kind, int] = {"money": 100, "quantity": 1000, "rate": 100, "count": 1}
LAKH, CRORE = 1_00_000, 1_00_00_000


class Cells:
    def __init__(self, book: Workbook, *, for_upload: bool = False) -> None:
        """Sheets `for_upload` are read by a program, so their numbers have two decimals and no commas."""
        self.book, self.for_upload = book, for_upload
        self._formats: dict[tuple[str, str, bool], Format] = {}

    def format(self, style: str, pattern: str = "@", *, right: bool = False) -> Format:
        key = (style, pattern, right)
        if key not in self._formats:
            place = {"valign": "vcenter"} | ({"align": "right"} if right else {"align": "left", "indent": 1})
            self._formats[key] = self.book.add_format({"num_format": pattern} | place | STYLES[style])
        return self._formats[key]

    def write_row(self, sheet: Worksheet, at: int, columns: Sequence[Column], row: Row, style: str = "body") -> None:
        for across, (column, cell) in enumerate(zip(columns, row, strict=False)):
            self.write(sheet, at, across, cell, style, column.kind)

    def write(self, sheet: Worksheet, at: int, across: int, cell: Cell, style: str, kind: Kind = "text") -> None:
        if isinstance(cell, int):
            number = cell / SCALES[kind]
            sheet.write_number(at, across, number, self.format(style, self._pattern(kind, number), right=True))
        elif isinstance(cell, date):
            sheet.write_datetime(at, across, cell, self.format(style, "dd-mmm-yyyy"))
        elif cell:
            # XlsxWriter takes text that ends like its own rich-text markup for XML, and does not escape it.
            text = f"{cell} " if cell.endswith("</r>") else cell
            sheet.write_string(at, across, text, self.format(style, right=kind in SCALES))
        elif style != "body":
            sheet.write_blank(at, across, None, self.format(style))

    def _pattern(self, kind: Kind, number: float) -> str:
        if kind == "rate":
            return "General"
        if self.for_upload:
            return "0" if kind == "count" else "0.00"
        if kind == "money":
            return _indian(number) + ".00"
        return _indian(number) + ("" if number.is_integer() else ".000")


def _indian(number: float) -> str:
    """A spreadsheet groups by the reader's locale, so the commas of lakhs and crores are written in.

    The pattern is chosen for each cell: under one with conditions, LibreOffice drops the minus sign.
    """
    if abs(number) >= CRORE:
        return r"##\,##\,##\,##0"
    return r"##\,##\,##0" if abs(number) >= LAKH else "#,##0"
