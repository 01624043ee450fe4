from billing.services.returns import take_back
from store.services.shops import set_details
from tests.counter import sell, stocked
from tests.pack.reading import LOCAL_GSTIN, Opened, goods, on


def test_a_composition_shop_pays_on_taxable_turnover_and_files_no_gstr1(december):
    set_details(december, scheme="composition")
    sell(december, (stocked(december, "Ghee tin", 10_000), 60), pay=["upi"])
    sell(december, (stocked(december, "Wheat sack", 10_000, gst=0), 40), pay=["upi"])
    files = Opened(december)
    assert files.line("CMP-08", "1.") == [10_00_000, 0, 3000, 3000]
    assert files.json is None
    assert not {"b2cs", "GSTR-3B"} & set(files.book.sheetnames)
    assert files.pack.findings[1] == "Composition tax is ₹6,000."


def test_composition_sales_with_no_rate_are_neither_taxable_nor_exempt(december):
    set_details(december, scheme="composition")
    sell(december, (stocked(december, "Mystery box", 500, gst=None), 2))
    files = Opened(december)
    assert [files.line("CMP-08", label) for label in ("Taxable", "Exempt", "Not known")] == [[0], [0], [1000]]
    assert "₹1,000 of sales had no GST rate" in files.pack.findings[2]
    assert "add ₹10 to the tax" in files.words("CMP-08")


def test_a_late_refund_does_not_reduce_composition_tax(owner, november, december):
    march = on(owner, "2026-03-31")
    set_details(march, scheme="composition")
    ghee = stocked(march, "Ghee tin", 1000)
    old, recent = sell(march, (ghee, 1)), sell(november, (ghee, 2))
    sell(december, (ghee, 5))
    take_back(december, old, None)
    take_back(december, recent, None)
    assert Opened(december).line("CMP-08", "1.") == [3000, 0, 15, 15]


def test_an_unregistered_shop_gets_registers_and_no_gst_sheets(outsider, december):
    sell(december, (stocked(december, "Ghee tin", 1000), 1))
    keeper = on(outsider, "2026-12-05")
    sell(keeper, (stocked(keeper, "Bath soap", 105), 1))
    files = Opened(keeper)
    registers = ["Sales register", "Purchase register", "Cash book", "Debtors", "Creditors", "Closing stock"]
    assert files.book.sheetnames == ["Summary", *registers]
    assert files.json is None
    assert files.rows("Sales register", "Total") == [(105,)]
    assert files.rows("Closing stock", "Product") == [("Bath soap",)]
    assert files.line("Summary", "Closing cash") == [105]


def test_each_bill_counts_under_the_scheme_it_was_issued_in(december, january):
    soap = goods(december, "Bath soap", 105, hsn="3401")
    for scheme, count in (("regular", 1), ("composition", 2), ("regular", 4), ("unregistered", 8)):
        set_details(december, scheme=scheme)
        sell(december, (soap, count))
    files = Opened(january)
    assert files.json["gstin"] == "27ABCDE1234F1Z0"
    assert files.rows("b2cs", "Taxable Value") == [(500,)]
    assert files.rows("docs", "Sr. No. From", "Total Number") == [("INV/2627/000001", 1), ("INV/2627/000003", 1)]
    assert files.line("CMP-08", "1.") == [210, 0, 1.05, 1.05]
    assert files.line("Summary", "While unregistered")[0] == 840
    assert [line[0] for line in files.lines("Summary", "Total")] == [1575, 1575]


def test_bills_under_an_earlier_gstin_stay_out_of_the_new_ones_return(december):
    soap = goods(december, "Bath soap", 105, hsn="3401")
    sell(december, (soap, 1))
    set_details(december, gstin=LOCAL_GSTIN)
    sell(december, (soap, 2))
    files = Opened(december)
    assert (files.json["gstin"], files.json["b2cs"][0]["txval"]) == (LOCAL_GSTIN, 200)
    assert files.line("Summary", "Under another GSTIN")[0] == 105
    assert "issued under 27ABCDE1234F1Z0" in files.pack.findings[2]
