import json
import pickle
import subprocess
import sys
from datetime import date
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.reports.pack import pack_figures
from billing.reports.periods import Period
from billing.services.purchases import Terms, take_delivery
from khata.services.parties import open_khata
from store.errors import Refused
from store.services.shops import set_details
from store.services.stock import Arrival
from tests.counter import milli, sell
from tests.pack.reading import DECEMBER, LOCAL_GSTIN, Opened, goods


@pytest.mark.parametrize("name", ["=1+1", "{=SUM(A1:A2)}", "@home", "<r><t>Tea & Co</t></r>", "mailto:ram", "रमेश"])
def test_a_name_stays_text_on_every_sheet(december, name):
    set_details(december, name=name)
    buyer = open_khata(december, name=name)
    sell(december, (goods(december, name, 105, hsn="3401"), 1), party=buyer, gstin=LOCAL_GSTIN, pay=["khata"])
    files = Opened(december)
    places = {"b2b,sez,de": "Receiver Name", "hsn(b2b)": "Description", "Debtors": "Customer"}
    assert {files.rows(sheet, heading)[0][0].strip() for sheet, heading in places.items()} == {name}
    archive = ZipFile(BytesIO(files.bytes))
    sheets = b"".join(archive.read(part) for part in archive.namelist() if "worksheets/" in part)
    assert b"<f" not in sheets.replace(b"<filter", b"")
    assert b"<hyperlink" not in sheets


def test_lists_keep_their_header_in_view_and_only_the_portals_sheets_lack_commas(december):
    sell(december, (goods(december, "Ghee tin", 10_500, hsn="0405"), 12), name="Mess", address="Pune", pay=["upi"])
    book = Opened(december).book
    assert book["Sales register"].freeze_panes == book["b2cs"].freeze_panes == "A5"
    value, _igst, cgst = book["Sales register"][5][6:9]
    assert (value.number_format, cgst.number_format) == (r"##\,##\,##0.00", "#,##0.00")
    assert (book["b2cs"]["E5"].value, book["b2cs"]["E5"].number_format) == (120000, "0.00")


def test_a_month_so_far_is_not_for_filing_and_the_portal_is_said_to_be_untried(owner):
    findings = pack_figures(owner.shop, Period(date(2027, 1, 1), date(2027, 1, 15))).findings
    assert "not for filing" in findings[2]
    assert "follows the published layout and has not been tried" in findings[3]


def test_a_period_across_two_quarters_is_refused(owner):
    with pytest.raises(Refused, match="a month or a quarter"):
        pack_figures(owner.shop, Period(date(2026, 12, 1), date(2027, 1, 1)))


def test_more_bills_and_purchases_take_no_more_queries(december):
    soap, counts = goods(december, "Bath soap", 105, hsn="3401"), []
    for round_number in range(1, 4):
        sell(december, (soap, 1), party=open_khata(december, name=f"Buyer {round_number}"), pay=["khata"])
        supplier = open_khata(december, name=f"Agency {round_number}", kind="supplier")
        take_delivery(december, [Arrival(soap, milli(round_number), 50_00)], Terms(supplier=supplier, mode="cash"))
        with CaptureQueriesContext(connection) as queries:
            pack_figures(december.shop, DECEMBER)
        counts.append(len(queries))
    assert len(set(counts)) == 1


def test_a_child_process_renders_a_pack_without_django(december):
    sell(december, (goods(december, "Bath soap", 105, hsn="3401"), 1))
    child = (
        "import pickle, sys; from billing.documents.pack import render_workbook;"
        "made = render_workbook(pickle.load(sys.stdin.buffer)); print(made[:2], 'django' in sys.modules)"
    )
    pack = pickle.dumps(pack_figures(december.shop, DECEMBER))
    assert subprocess.check_output([sys.executable, "-c", child], input=pack).split() == [b"b'PK'", b"False"]


@pytest.mark.parametrize(
    ("options", "span"),
    [
        ([], "2026-12"),
        (["--month", "2026-11"], "2026-11"),
        (["--quarter", "2026-11"], "2026-10-to-2026-12"),
        (["--month", "2027-01"], "2027-01-01-to-2027-01-15"),
    ],
)
def test_the_command_writes_both_files(owner, tmp_path, options, span):
    said = StringIO()
    call_command("pack", tmp_path / "new", *options, stdout=said)
    workbook, gstr1 = sorted((tmp_path / "new").iterdir())
    assert (workbook.name, gstr1.name) == (f"accounts-{span}.xlsx", f"gstr1-{span}.json")
    assert json.loads(gstr1.read_bytes())["gstin"] == owner.shop.gstin
    assert str(workbook) in said.getvalue()


@pytest.mark.parametrize(
    ("month", "problem"),
    [("2026-13", "not a month"), ("", "not a month"), ("2027-02", "has not begun"), ("0001-01", "this century")],
)
def test_the_command_refuses_a_wrong_month_and_writes_nothing(owner, tmp_path, month, problem):
    with pytest.raises(CommandError, match=problem):
        call_command("pack", tmp_path / "new", "--month", month)
    assert not (tmp_path / "new").exists()
