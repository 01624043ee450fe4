from datetime import date

import pytest

from billing.reports.pack import quarter_of
from billing.services.lines import Wanted
from billing.services.returns import Back, take_back
from billing.services.undo import undo
from store.services.products import Details, describe_product
from tests.counter import approving, milli, sell
from tests.pack.reading import KARNATAKA_GSTIN, LOCAL_GSTIN, Opened, goods, on

HSN = (
    "HSN|Description|UQC|Total Quantity|Total Value|Rate|Taxable Value|Integrated Tax Amount|Central Tax Amount|"
    "State/UT Tax Amount|Cess Amount"
)
TEMPLATE = {
    "b2b,sez,de": "GSTIN/UIN of Recipient|Receiver Name|Invoice Number|Invoice date|Invoice Value|Place Of Supply|"
    "Reverse Charge|Applicable % of Tax Rate|Invoice Type|E-Commerce GSTIN|Rate|Taxable Value|Cess Amount",
    "b2cl": "Invoice Number|Invoice date|Invoice Value|Place Of Supply|Applicable % of Tax Rate|Rate|Taxable Value|"
    "Cess Amount|E-Commerce GSTIN",
    "b2cs": "Type|Place Of Supply|Applicable % of Tax Rate|Rate|Taxable Value|Cess Amount|E-Commerce GSTIN",
    "cdnr": "GSTIN/UIN of Recipient|Receiver Name|Note Number|Note Date|Note Type|Place Of Supply|Reverse Charge|"
    "Note Supply Type|Note Value|Applicable % of Tax Rate|Rate|Taxable Value|Cess Amount",
    "cdnur": "UR Type|Note Number|Note Date|Note Type|Place Of Supply|Note Value|Applicable % of Tax Rate|Rate|"
    "Taxable Value|Cess Amount",
    "exemp": "Description|Nil Rated Supplies|Exempted(other than nil rated/non GST supply)|Non-GST Supplies",
    "hsn(b2b)": HSN,
    "hsn(b2c)": HSN,
    "docs": "Nature of Document|Sr. No. From|Sr. No. To|Total Number|Cancelled",
}
INV, CN = "INV/2627/000001", "CN/2627/000001"
TAXES = ("Rate", "Taxable Value", "Central Tax Amount", "State/UT Tax Amount")
AFAR = {"name": "Mess", "address": "Hubli", "state": "29", "pay": ["upi"]}


@pytest.fixture
def soap(november):
    return goods(november, "Bath soap", 105, hsn="3401")


@pytest.fixture
def bar(november):
    return goods(november, "Laundry bar", 118, gst=18, hsn="3401")


@pytest.fixture
def rice(november):
    return goods(november, "Loose rice", 50, gst=0, hsn="1006", unit="kg")


def test_a_month_with_no_sales_has_the_templates_sheets_and_a_nil_return(owner):
    files = Opened(owner)
    assert {name: "|".join(files.header(name)) for name in TEMPLATE} == TEMPLATE
    assert files.book.sheetnames[0] == "Summary"
    assert files.json == {"gstin": "27ABCDE1234F1Z0", "fp": "122026", "version": "GST3.2.4", "hash": "hash"}
    assert files.pack.findings[0] == "There were no sales."


def test_two_rates_on_a_bill_are_two_rows_with_equal_halves(december, bar):
    sell(december, (goods(december, "Noodles", 14, hsn="1902"), 1), (bar, 1))
    files = Opened(december)
    assert files.rows("b2cs") == [
        ("OE", "27-Maharashtra", None, 5, 13.34, 0, None),
        ("OE", "27-Maharashtra", None, 18, 100, 0, None),
    ]
    here = {"sply_ty": "INTRA", "typ": "OE", "pos": "27", "csamt": 0}
    assert files.json["b2cs"] == [
        here | {"rt": 5, "txval": 13.34, "camt": 0.33, "samt": 0.33},
        here | {"rt": 18, "txval": 100, "camt": 9, "samt": 9},
    ]


def test_a_hundred_one_rupee_lines_report_the_tax_booked_and_its_gap(december):
    toffee = goods(december, "Toffee", 1, hsn="1704")
    for _ in range(100):
        sell(december, (toffee, 1))
    files = Opened(december)
    assert files.rows("hsn(b2c)", *TAXES) == [(5, 96, 2, 2)]
    assert files.line("GSTR-3B", "(a)") == [96, 0, 2, 2]
    assert files.line("GSTR-3B", "5%") == [96, 4, 4.8, -0.8]


def test_exempt_lines_are_not_taxable_sales(december, rice):
    sell(december, (rice, 2), (goods(december, "Basmati pack", 105, hsn="1006"), 1))
    files = Opened(december)
    assert files.rows("b2cs", "Rate", "Taxable Value") == [(5, 100)]
    assert files.rows("exemp")[3] == ("Intra-State supplies to unregistered persons", 0, 100, 0)
    assert files.json["nil"] == {"inv": [{"sply_ty": "INTRAB2C", "expt_amt": 100, "nil_amt": 0, "ngsup_amt": 0}]}
    assert files.rows("hsn(b2c)")[0] == ("1006", "Loose rice", "KGS-KILOGRAMS", 2, 100, 0, 100, 0, 0, 0, 0)
    assert files.line("GSTR-3B", "(c)") == [100]


def test_one_hsn_at_two_rates_is_two_rows(december, soap, bar):
    sell(december, (soap, 1), (bar, 1))
    files = Opened(december)
    assert files.rows("hsn(b2c)", "HSN", *TAXES) == [("3401", 5, 100, 2.5, 2.5), ("3401", 18, 100, 9, 9)]
    goods_sold = {"num": 2, "hsn_sc": "3401", "desc": "Laundry bar", "uqc": "PCS", "qty": 1, "rt": 18}
    assert files.json["hsn"]["hsn_b2c"][1] == goods_sold | {"txval": 100, "iamt": 0, "camt": 9, "samt": 9, "csamt": 0}


def test_a_buyer_with_a_gstin_is_listed_by_invoice_and_rate_with_their_credit_note(december, soap, bar, rice):
    invoice = sell(december, (soap, 2), (bar, 1), (rice, 1), name="Hotel", gstin=LOCAL_GSTIN)
    take_back(december, invoice, [Back(soap, milli(1))])
    files = Opened(december)
    head = (LOCAL_GSTIN, "Hotel", INV, "05-Dec-2026", 378, "27-Maharashtra", "N", None, "Regular B2B", None)
    assert files.rows("b2b,sez,de") == [(*head, 5, 200, 0), (*head, 18, 100, 0)]
    assert files.rows("cdnr") == [
        (LOCAL_GSTIN, "Hotel", CN, "05-Dec-2026", "C", "27-Maharashtra", "N", "Regular B2B", 105, None, 5, 100, 0)
    ]
    assert files.rows("exemp")[1] == ("Intra-State supplies to registered persons", 0, 50, 0)
    assert files.rows("b2cs") == files.rows("hsn(b2c)") == []
    item = {"num": 501, "itm_det": {"rt": 5, "txval": 100, "camt": 2.5, "samt": 2.5, "csamt": 0}}
    usual = {"pos": "27", "rchrg": "N", "inv_typ": "R"}
    note = {"ntty": "C", "nt_num": CN, "nt_dt": "05-12-2026", "val": 105, "itms": [item]}
    assert files.json["cdnr"] == [{"ctin": LOCAL_GSTIN, "nt": [note | usual]}]
    [sale] = files.json["b2b"][0]["inv"]
    assert [each["num"] for each in sale.pop("itms")] == [501, 1801]
    assert sale == {"inum": INV, "idt": "05-12-2026", "val": 378} | usual


def test_only_a_sale_above_a_lakh_to_another_state_is_b2cl_and_its_return_follows_it(december, soap):
    ghee = goods(december, "Ghee tin", 10_000, hsn="0405")
    large = sell(december, (ghee, 10), (soap, 1), **AFAR)
    sell(december, (ghee, 10), **AFAR)
    sell(december, (ghee, 21), **AFAR | {"state": "27"})
    sell(december, (soap, 1), name="Hotel", gstin=KARNATAKA_GSTIN)
    take_back(december, large, [Back(soap)])
    files = Opened(december)
    assert files.rows("b2cl") == [(INV, "05-Dec-2026", 100105, "29-Karnataka", None, 5, 95338.10, 0, None)]
    assert files.rows("cdnur") == [("B2CL", CN, "05-Dec-2026", "C", "29-Karnataka", 105, None, 5, 100, 0)]
    assert files.rows("b2cs", "Place Of Supply", "Taxable Value") == [
        ("27-Maharashtra", 200000),
        ("29-Karnataka", 95238.10),
    ]
    assert files.json["cdnur"][0]["itms"][0]["itm_det"] == {"rt": 5, "txval": 100, "iamt": 5, "csamt": 0}
    assert files.lines("GSTR-3B", "29-Karnataka") == [[190476.20, 9523.80]]


def test_a_counter_return_is_netted_in_its_own_month_even_below_zero(november, december, soap):
    take_back(december, sell(november, (soap, 3)), [Back(soap, milli(2))])
    files = Opened(december)
    assert files.rows("b2cs", "Rate", "Taxable Value") == [(5, -200)]
    assert files.rows("hsn(b2c)", "Total Quantity", *TAXES) == [(-2, 5, -200, -5, -5)]
    assert files.rows("cdnr") == files.rows("cdnur") == []
    quarter = Opened(december, quarter_of(date(2026, 11, 3)))
    assert (quarter.json["fp"], quarter.json["b2cs"][0]["txval"]) == ("122026", 100)


def test_cancelled_documents_are_counted_in_docs_and_nowhere_else(december, soap):
    kept = sell(december, (soap, 1))
    approving(december, undo, sell(december, (soap, 5), name="Hotel", gstin=LOCAL_GSTIN).voucher)
    approving(december, undo, take_back(december, kept, None).voucher)
    files = Opened(december)
    assert files.rows("docs") == [
        ("Invoices for outward supply", INV, "INV/2627/000002", 2, 1),
        ("Credit Note", CN, CN, 1, 1),
    ]
    run = {"num": 1, "from": CN, "to": CN, "totnum": 1, "cancel": 1, "net_issue": 0}
    assert files.json["doc_issue"]["doc_det"][1] == {"doc_num": 5, "docs": [run]}
    assert (files.rows("b2b,sez,de"), files.rows("b2cs", "Taxable Value")) == ([], [(100,)])
    assert files.rows("Sales register", "Total", "Remark")[:2] == [(105, None), (None, "Cancelled")]


def test_a_refund_after_the_november_deadline_reduces_no_tax_and_is_not_exempt(owner, december):
    march = on(owner, "2026-03-31")
    take_back(december, sell(march, (goods(march, "Bath soap", 105, hsn="3401"), 1)), None)
    files = Opened(december)
    assert set(files.json) == {"gstin", "fp", "version", "hash", "doc_issue"}
    assert files.line("Summary", "Credit notes too late") == [-105, -105, 0, 0, 0]
    assert "₹105 was refunded after the 30 November deadline" in files.words()


def test_tobacco_sold_below_its_printed_price_keeps_the_tax_on_that_price(december):
    pack = goods(december, "Cigarettes", 200, mrp=200, gst=40, hsn="2402", taxed_on_mrp=True)
    sell(december, Wanted(pack, milli(1), rate_paise=190_00))
    files = Opened(december)
    assert files.rows("hsn(b2c)", *TAXES) == [(40, 132.86, 28.57, 28.57)]
    assert files.line("GSTR-3B", "40%") == [132.86, 57.14, 53.14, 4]
    assert "printed price: ₹57.14 on a taxable value of ₹132.86" in files.words("GSTR-3B")


def test_goods_with_no_hsn_are_named_and_reported_once_they_have_one(december):
    mixture = goods(december, "House mixture", 105, hsn="")
    sell(december, (mixture, 1))
    files = Opened(december)
    assert files.rows("hsn(b2c)", "HSN", "Taxable Value") == [(None, 100)]
    assert files.rows("Missing HSN") == [("House mixture", 100)]
    assert "hsn" not in files.json
    assert files.pack.findings[2].startswith("₹100 of goods have no HSN")

    describe_product(december, mixture, Details(hsn="2106"))
    files = Opened(december)
    assert files.json["hsn"]["hsn_b2c"][0]["hsn_sc"] == "2106"
    assert "Missing HSN" not in files.book
    assert "reported under the code saved since" in files.words()
