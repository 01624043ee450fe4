"""The pack as a workbook: the pages to read, the GSTR-1 sheets, then the registers."""

from io import BytesIO
from itertools import zip_longest
from tempfile import TemporaryDirectory
from textwrap import wrap

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from billing.documents.pack.cells import INK, Cells
from billing.documents.pack.figures import Cell, Pack, Page, Table
from billing.documents.pack.gstr1_sheets import gstr1_tables

HEADER_ROW = 3  # the fourth, where the offline tool looks for it
LINE_POINTS = 15
WIDEST, PADDING, PAGE_LETTERS = 60, 4, 100
A4 = 9
GSTR1_TAB = "#C77700"


def render_workbook(pack: Pack) -> bytes:
    file = BytesIO()
    # Each finished row goes to a scratch file, so the writer's memory does not grow with the sheet.
    with TemporaryDirectory() as scratch, Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book:
        book.set_properties({"title": pack.heading})
        cells, upload = Cells(book), Cells(book, for_upload=True)
        for page in pack.pages:
            _write_page(cells, pack, page)
        for table in gstr1_tables(pack.gstr1) if pack.gstr1 else ():
            _write_list(upload, pack, table, f"GSTR-1 · {table.name}").set_tab_color(GSTR1_TAB)
        for table in pack.registers:
            _write_list(cells, pack, table, table.name)
    return file.getvalue()


def _start_sheet(cells: Cells, name: str, title: str, remark: str, widths: list[int]) -> Worksheet:
    sheet = cells.book.add_worksheet(name)
    sheet.set_paper(A4)
    sheet.fit_to_pages(1, 0)
    sheet.set_footer("&L&A&R&P / &N")
    sheet.ignore_errors({"number_stored_as_text": "A1:Z1048576"})  # HSN codes and phone numbers
    for across, width in enumerate(widths):
        sheet.set_column(across, across, width)
    sheet.set_row(0, 26)
    cells.write(sheet, 0, 0, title, "title")
    cells.write(sheet, 1, 0, remark, "remark")
    return sheet


def _write_list(cells: Cells, pack: Pack, table: Table, title: str) -> Worksheet:
    """The totals stand above the header, so they stay in view with it."""
    widths = _widths(table, pack.total_label)
    sheet = _start_sheet(cells, table.name, title, " · ".join(filter(None, [pack.heading, table.remark])), widths)
    sheet.set_landscape()
    sheet.freeze_panes(HEADER_ROW + 1, 0)
    sheet.repeat_rows(HEADER_ROW)
    if not cells.for_upload:
        sheet.autofilter(HEADER_ROW, 0, HEADER_ROW + len(table.rows), len(table.columns) - 1)
    cells.write_row(sheet, HEADER_ROW - 1, table.columns, table.totals(pack.total_label), "total")
    _write_header(cells, sheet, HEADER_ROW, table, widths)
    for at, row in enumerate(table.rows, start=HEADER_ROW + 1):
        cells.write_row(sheet, at, table.columns, row)
    return sheet


def _write_page(cells: Cells, pack: Pack, page: Page) -> None:
    each_table = (_widths(table, pack.total_label) for table in page.tables)
    widths = [max(column) for column in zip_longest(*each_table, fillvalue=0)]
    widths[0] += max(PAGE_LETTERS - sum(widths), 0)
    sheet = _start_sheet(cells, page.name, page.name, pack.heading, widths)
    sheet.hide_gridlines(2)
    sheet.set_tab_color(INK)
    at = HEADER_ROW
    for table in page.tables:
        sheet.set_row(at, 22)
        cells.write(sheet, at, 0, table.name, "section")
        _write_header(cells, sheet, at + 1, table, widths)
        at += 2
        for row in table.rows:
            cells.write_row(sheet, at, table.columns, row, "ruled")
            at += 1
        if totals := table.totals(pack.total_label):
            cells.write_row(sheet, at, table.columns, totals, "total")
            at += 1
        at += 1
    for row_at, note in enumerate(page.notes, start=at):
        # A merged cell does not grow to fit its text.
        sheet.set_row(row_at, LINE_POINTS * len(wrap(note, sum(widths))) + 6)
        sheet.merge_range(row_at, 0, row_at, len(widths) - 1, "", cells.format("note"))
        cells.write(sheet, row_at, 0, note, "note")


def _write_header(cells: Cells, sheet: Worksheet, at: int, table: Table, widths: list[int]) -> None:
    headings = tuple(column.heading for column in table.columns)
    lines = max(len(wrap(heading, width - PADDING)) for heading, width in zip(headings, widths, strict=False))
    sheet.set_row(at, LINE_POINTS * lines + 6)
    cells.write_row(sheet, at, table.columns, headings, "header")


def _widths(table: Table, total_label: str) -> list[int]:
    """In letters: room for every cell, and for the heading on about two lines."""
    totals = table.totals(total_label)
    widths = []
    for at, column in enumerate(table.columns):
        heading = max(*map(len, column.heading.split()), len(column.heading) * 2 // 3, min(len(column.heading), 16))
        longest = max((_letters(row[at]) for row in table.rows), default=0)
        widths.append(min(max(heading, longest, _letters(totals[at]) if totals else 0) + PADDING, WIDEST))
    return widths


def _letters(cell: Cell) -> int:
    if isinstance(cell, int):
        return len(str(cell)) * 4 // 3 + 1  # with its commas and point
    return len(str(cell or "")) * 9 // 8  # capitals and digits are wider than the average letter
