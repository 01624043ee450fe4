import csv
import io
import threading
import zipfile
from dataclasses import replace
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, strategies

from billing.export import export_shop, export_zip
from billing.payments import Tender
from billing.services.bills import set_buyer, set_payment, start_bill
from billing.services.closing import close_day
from billing.services.lines import Wanted, add_line
from billing.services.purchases import Terms, send_back, take_delivery
from billing.services.returns import Back, take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.importing import apply, read_sheet
from khata.services.entries import give_credit, open_balance
from khata.services.parties import PartyDetails, open_khata
from store.errors import Refused
from store.importing.formulas import defuse, restore
from store.importing.product_list import read_products
from store.importing.products import import_products
from store.services.prices import Prices, set_prices
from store.services.products import Details, add_product, set_alias
from store.services.stock import Arrival, receive_stock


def stock(owner, name, milli=50_000, unit="piece", **details):
    prices = Prices(2150, 2500, 1500)
    product = add_product(owner, name=name, unit=unit, prices=prices, rate_bp=500, details=Details(**details))
    receive_stock(owner, [Arrival(product, milli)])
    return product


def sell(owner, product, milli, party=None):
    bill = start_bill(owner)
    add_line(owner, bill, Wanted(product, milli))
    if party:
        set_buyer(owner, bill, party=party)
        set_payment(owner, bill, [Tender("khata")])
    return finish_bill(owner, bill)


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [row[name] for row in read(path)]


def test_the_files_begin_with_the_published_columns(owner, tmp_path):
    export_shop(owner, tmp_path)
    for name, header in {
        "products": b"name,unit,price,mrp,cost,gst_rate,hsn,barcode,stock,",
        "parties": b"name,kind,phone,balance,",
        "invoices": b"number,date,status,party,taxable,cgst,sgst,igst,round_off,total,",
        "invoice_lines": b"number,product,quantity,gst_rate,taxable,cgst,sgst,igst,amount,",
    }.items():
        assert (tmp_path / f"{name}.csv").read_bytes().startswith(header)


def test_rows_that_are_not_cancelled_sum_to_the_net(owner, tmp_path):
    tea, ramesh = stock(owner, "Tea"), open_khata(owner, name="Ramesh")
    sale = sell(owner, tea, 4000, ramesh)
    take_back(owner, sale, [Back(tea, 2000)])
    chatting = replace(owner, via="terminal")
    undo(chatting, take_back(chatting, sale, [Back(tea, 1000)]).voucher)
    undo(chatting, sell(chatting, tea, 1000).voucher)
    export_shop(owner, tmp_path)
    invoices, lines = read(tmp_path / "invoices.csv"), read(tmp_path / "invoice_lines.csv")
    assert [(row["status"], row["party"], row["total"]) for row in invoices] == [
        ("issued", "Ramesh", "86.00"),
        ("credit_note", "Ramesh", "-43.00"),
        ("cancelled", "Ramesh", "-22.00"),
        ("cancelled", "", "22.00"),
    ]
    assert [(row["quantity"], row["gst_rate"], row["cgst"]) for row in lines if row["status"] != "cancelled"] == [
        ("4", "5", "2.05"),
        ("-2", "5", "-1.02"),
    ]
    assert invoices[0]["date"] == owner.today.isoformat()
    assert column(tmp_path / "parties.csv", "balance") == ["43.00"]
    assert sum(map(Decimal, column(tmp_path / "stock_movements.csv", "quantity"))) == 48


def test_the_rest_of_the_books_are_there_and_unknowns_are_empty(owner, tmp_path):
    tea = add_product(owner, name="Tea")
    set_prices(owner, tea, Prices(price_paise=1000))
    set_alias(owner, "chai", tea)
    give_credit(owner, open_khata(owner, name="Ramesh"), 50000)
    close_day(owner)
    export_shop(owner, tmp_path)
    assert list(read(tmp_path / "products.csv")[0].values())[:9] == ["Tea", "piece", "10.00", "", "", "", "", "", "0"]
    assert read(tmp_path / "aliases.csv") == [{"phrase": "chai", "product": "Tea"}]
    assert [(row["to_party"], row["amount"]) for row in read(tmp_path / "transfers.csv")] == [("Ramesh", "500.00")]
    assert [(row["price_before"], row["price_after"]) for row in read(tmp_path / "price_changes.csv")] == [
        ("", "10.00")
    ]
    assert [(row["expected"], row["difference"]) for row in read(tmp_path / "day_closes.csv")] == [("0.00", "")]
    assert column(tmp_path / "vouchers.csv", "kind") == ["price", "credit", "close"]


def test_our_export_imports_back_the_same(owner, outsider, tmp_path):
    for name in ["=SUM(1,2)", "'=Tea", "'Quoted' Jam", "-5 Mint", 'Nail 2" ; big', "Total", "चीनी", "NA", "SOAP:"]:
        stock(owner, name)
    stock(owner, "Rice from the 25kg sack", 12_000, "kg", hsn="0713", barcode="36000291452", reorder_milli=0)
    stock(owner, "Oil", 1_255, "litre", barcode="0012345", carton_milli=15_000)
    add_product(owner, name="Old Stock", details=Details(archived=True))
    export_shop(owner, tmp_path / "first")
    with (tmp_path / "first/products.csv").open("rb") as file:
        import_products(outsider, read_products(outsider, file))
    export_shop(outsider, tmp_path / "second")
    assert read(tmp_path / "second/products.csv") == read(tmp_path / "first/products.csv")
    names = [list(actor.shop.products.order_by("pk").values_list("name")) for actor in (owner, outsider)]
    assert names[0] == names[1]


def test_no_text_can_run_as_a_formula(owner, tmp_path):
    product = stock(owner, "=1+1", barcode="+A1")
    set_alias(owner, "@tea", product)
    sell(owner, product, 1000, open_khata(owner, name="-A1+Ramesh"))
    export_shop(owner, tmp_path)
    cells = {cell for path in tmp_path.iterdir() for row in read(path) for cell in row.values()}
    assert {"'=1+1", "'+A1", "'@tea", "'-A1+Ramesh"} <= cells
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-1", "-15.00"}


@given(strategies.text("'=+-@ \ta"))
def test_defusing_loses_nothing(text):
    assert restore(defuse(text)) == text
    assert not defuse(text).lstrip().startswith(("=", "+", "-", "@"))


def test_only_an_owner_exports_and_only_their_own_shop(owner, staff, outsider, tmp_path):
    sell(owner, stock(owner, "Tea"), 1000, open_khata(owner, name="Ramesh"))
    close_day(owner)
    with pytest.raises(Refused, match="Only an owner"):
        export_shop(staff, tmp_path)
    assert set(export_shop(outsider, tmp_path).values()) == {0}


def test_queries_do_not_grow_with_the_books(owner, tmp_path):
    counts = []
    for names in (["Tea"], ["Salt", "Jam", "Rusk"]):
        for name in names:
            sell(owner, stock(owner, name), 1000, open_khata(owner, name=f"{name} Seller"))
        with CaptureQueriesContext(connection) as queries:
            export_shop(owner, tmp_path)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_failure_leaves_the_folder_as_it_was(owner, tmp_path):
    def failing(execute, sql, *rest):
        if "billing_dayclose" in sql:
            raise OSError("Input/output error")
        return execute(sql, *rest)

    (tmp_path / "products.csv").write_text("earlier")
    for folder in (tmp_path, tmp_path / "new"):
        with connection.execute_wrapper(failing), pytest.raises(OSError, match="Input/output"):
            export_shop(owner, folder)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"products.csv": "earlier"}


def test_the_command_leaves_other_files_alone_even_behind_a_link(owner, tmp_path):
    notes = tmp_path / "notes.csv"
    notes.write_text("mine")
    (tmp_path / "products.csv").symlink_to(notes)
    call_command("export", str(tmp_path), stdout=io.StringIO())
    with pytest.raises(CommandError, match="is a file"):
        call_command("export", str(notes))
    assert notes.read_text() == "mine"
    assert (tmp_path / "products.csv").read_text().startswith("name,")


@pytest.mark.django_db(transaction=True)
def test_a_sale_made_during_an_export_goes_through_and_is_in_none_of_its_files(owner, tmp_path):
    tea = stock(owner, "Tea")
    sold = []

    def counter():
        sold.append(sell(owner, tea, 1000))
        connection.close()

    def sell_midway(execute, sql, *rest):
        if "billing_invoiceline" in sql and not sold:
            thread = threading.Thread(target=counter)
            thread.start()
            thread.join()
        return execute(sql, *rest)

    with connection.execute_wrapper(sell_midway):
        counts = export_shop(owner, tmp_path)
    assert (len(sold), counts["invoices.csv"], counts["invoice_lines.csv"], counts["stock_movements.csv"]) == (
        1,
        0,
        0,
        1,
    )


def test_purchases_and_their_lines_sum_to_the_net(owner, tmp_path):
    tea, amul = stock(owner, "Tea", 1000), open_khata(owner, name="Amul", kind="supplier")
    take_delivery(owner, [Arrival(tea, 12_000, 18_000, free_milli=2000)], Terms(amul, number="a/17"))
    send_back(owner, amul, [(tea, 2000)])
    export_shop(owner, tmp_path)
    assert [
        (row["number"], row["status"], row["supplier"], row["total"]) for row in read(tmp_path / "purchases.csv")
    ] == [
        ("A/17", "received", "Amul", "180.00"),
        ("", "sent_back", "Amul", "-30.00"),
    ]
    lines = read(tmp_path / "purchase_lines.csv")
    assert [(row["quantity"], row["free"], row["amount"]) for row in lines] == [
        ("12", "2", "180.00"),
        ("-2", "0", "-30.00"),
    ]


def test_the_zip_holds_the_same_files_and_is_for_owners(owner, staff, tmp_path):
    stock(owner, "Tea")
    names = export_shop(owner, tmp_path)
    export_zip(owner, packed := io.BytesIO())
    archive = zipfile.ZipFile(packed)
    assert {name: archive.read(name) for name in archive.namelist()} == {n: (tmp_path / n).read_bytes() for n in names}
    with pytest.raises(Refused, match="Only an owner"):
        export_zip(staff, io.BytesIO())


def test_parties_import_back_the_same_and_add_nothing_to_their_own_shop(owner, outsider, tmp_path):
    details = PartyDetails(
        nickname="Ramu",
        phone="9876543210",
        gstin="27ABCDE1234F1Z0",
        address="4, Main Road",
        state="27",
        credit_limit_paise=5000_00,
        language="tamil",
        promised_on=owner.today,
    )
    give_credit(owner, open_khata(owner, name="Ramesh", details=details), 120_50)
    people = [("Ramesh", "supplier", -300_00), ("=Amul", "supplier", 40_00), ("Total", "customer", -7_00)]
    for name, kind, owed in [*people, ("Suppliers", "customer", 9_00), ("चीनी वाले", "customer", 1)]:
        open_balance(owner, open_khata(owner, name=name, kind=kind), owed)
    open_khata(owner, name="Nobody")
    export_shop(owner, tmp_path / "first")
    content = (tmp_path / "first" / "parties.csv").read_bytes()
    apply(outsider, read_sheet(outsider, "parties.csv", content))
    export_shop(outsider, tmp_path / "second")
    assert (tmp_path / "second" / "parties.csv").read_bytes() == content
    give_credit(owner, owner.shop.parties.earliest("pk"), 5_00)
    assert not apply(owner, read_sheet(owner, "parties.csv", content)).changes
