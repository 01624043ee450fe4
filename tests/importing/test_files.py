"""The same list, saved in different ways, and files that must be refused."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from store.errors import Refused
from store.importing import sheets
from tests.importing.conftest import rows_told, workbook

ROWS = [["Item", "Unit", "Price", "Stock"], ["Café Mix", "pcs", 1250.5, 12], ["Sugar", "kg", 44, 2.5]]
TEXT = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp1252"),
        TEXT.replace(",", "\t").encode("utf-16"),
        TEXT.replace(",", "|").replace("\n", "\r"),
        "sep=;\r\n" + TEXT.replace(",", ";").replace(".", ","),
        "Sharma Stores, Pune\nStock list\n\n" + TEXT.replace("\nSugar", "\n,,,\nSugar") + "Total,,,14.5\nThank you\n",
        TEXT.replace("Item,Unit,Price,Stock", "ITEM NAME*, uom ,Selling Price (Rs.),Stock in hand"),
        TEXT.replace("Item,Unit,Price,Stock", "सामान,Unit (kg/pcs),भाव,स्टॉक"),
        TEXT.replace("\nSugar", "\nItem,Unit,Price,Stock\nLOOSE GOODS,,,\nSugar"),
        workbook(Notes=[["Made in May"]], Items=[["Stock list"], [], *([None, *row] for row in ROWS)]),
        (Path(__file__).parent / "list.xls").read_bytes(),
    ],
    ids=lambda content: "",
)
def test_a_list_reads_the_same_however_it_was_saved(bring, shelf, content):
    bring(content)
    assert shelf("name", "unit", "price_paise", "stock_milli") == [
        ("Café Mix", "piece", 125050, 12000),
        ("Sugar", "kg", 4400, 2500),
    ]


def test_rows_are_reported_by_the_number_a_spreadsheet_shows(bring):
    plan = bring(workbook(Items=[[], ["Title"], ["Name", "Price"], ["Tea", 10], [], [None, 5], ["Grand Total", 15]]))
    assert (rows_told(plan, "no name"), rows_told(plan, "a total")) == ([6], [7])


def test_a_row_that_was_cut_short_is_reported(bring):
    assert rows_told(bring(TEXT + "Ghee,kg,5"), "Fewer cells") == [4]


def test_a_workbook_with_two_lists_needs_the_sheet_named(bring, shelf):
    content = workbook(May=ROWS, June=[ROWS[0], ROWS[2]])
    with pytest.raises(Refused, match=r"Several sheets.*May, June"):
        bring(content)
    bring(content, sheet_name="june")
    assert shelf("name") == ["Sugar"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("name,price\n", "no products"),
        ("Tea,10\nSugar,44\n", "No column holds names"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a CSV"),
        (workbook(Items=ROWS)[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"\1" * 900, "damaged"),
        ('name,price\nTea,10\n"Sugar,44\nSalt,20\n', "Row 3 has a quotation mark"),
        ("name,price\nGhee,1,250\n", "Row 2 has more cells"),
        ("name,price,stock\nTea,10,5\nGhee,1,250,\n", "Row 3 has more cells"),
        ("name,price\n" + "x" * 2000 + ",5\n", "Row 2 has over 1000 letters"),
        ("name,price\n" + "Tea,10\n" * 60_000, "too large"),
    ],
    ids=lambda value: "",
)
def test_a_broken_file_is_refused_with_its_cause(bring, shelf, content, message):
    with pytest.raises(Refused, match=message):
        bring(content)
    assert shelf("name") == []


def test_a_file_over_the_size_limit_is_refused(bring):
    with pytest.raises(Refused, match="too large"):
        bring(b"x" * (sheets.MAX_MEGABYTES * 2**20 + 1))


def test_a_workbook_that_unpacks_to_far_more_is_refused(bring):
    file = io.BytesIO(workbook(Items=ROWS))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/more.xml", "w") as part,
    ):
        for _ in range(sheets.MAX_UNPACKED_MEGABYTES + 1):
            part.write(b" " * 2**20)
    with pytest.raises(Refused, match="too large"):
        bring(file.getvalue())


def test_a_workbook_with_a_cell_in_the_far_corner_is_refused(bring):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(Items=ROWS))), io.BytesIO()
    book.active["XFD1048576"] = "x"
    book.save(file)
    with pytest.raises(Refused, match="too large"):
        bring(file.getvalue())
