import io
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from billing.audit import audit
from khata.importing import MayBePaise, UnclearColumn, apply, preview, read_sheet
from khata.selectors import balances, parties
from khata.services.entries import give_credit, take_payment
from khata.services.parties import PartyDetails, describe_party, merge_parties, open_khata
from store.errors import Refused
from tests.counter import approving
from tests.importing.conftest import workbook


def sheet_of(actor, content, **options):
    return read_sheet(actor, "list", content.encode() if isinstance(content, str) else content, **options)


def bring(actor, content, **options):
    return apply(actor, sheet_of(actor, content, **options))


def khatas(actor):
    """Rupees that each owes the shop. A supplier has a star."""
    owed = balances(actor.shop)
    return {party.name + "*" * party.is_supplier: owed[party.pk] / 100 for party in parties(actor.shop)}


VYAPAR = [
    ["Generated on 01/01/2027"],
    ["Name", "Email", "Phone No.", "Receivable Balance", "Payable Balance"],
    ["Ramesh", "", 9876543210, 1250.5, 0],
    ["Gupta", "", "", 0, 300],
    ["Total", "", "", 1250.5, 300],
]
TALLY = [
    ["Sundry Debtors"],
    ["Particulars", "Opening Balance", "", "Closing Balance"],
    ["", "Debit", "Credit", "Debit", "Credit"],
    ["Ramesh", 7, "", 1250.5, ""],
    ["Gupta", "", 9, "", 300],
    ["Grand Total", 7, 9, 1250.5, 300],
]


@pytest.mark.parametrize(
    ("content", "gupta"),
    [
        ("name,kind,phone,balance\nRamesh,customer,,1250.50\nGupta,supplier,,-300.00\n", "Gupta*"),
        (workbook(**{"Party Report": VYAPAR}), "Gupta*"),
        (workbook(Sheet=TALLY), "Gupta"),
        (
            "Contact ID,Display Name,Company Name,Contact Type,Opening Balance\n"
            "11,Ramesh,R Co,customer,INR 1250.50\n12,Gupta,G Co,vendor,300\n",
            "Gupta*",
        ),
        ('Particulars,Closing Balance\nRamesh,"1,250.50 Dr"\nSundry Creditors,300 Cr\nGupta,300.00 Cr\n', "Gupta*"),
        ("Party,Amount,\nRamesh,1250.50,Dr\nGupta,300,Cr\n", "Gupta"),
        ("Party,Type,Amount\nRamesh,Dr,1250.50\nGupta,Cr,300\n", "Gupta"),
        ("Name,You'll Get,You will give\nRamesh,₹1250.50,\nGupta,-,300/-\n", "Gupta"),
        ("Name,Debit,Credit,Balance\nRamesh,2000,749.50,1250.50\nGupta,0,300,(300)\n", "Gupta"),
        ("S.No;नाम;बाकी\n1;Ramesh;१२५०,५०\n2;Gupta;-300\n;कुल;950,50\n", "Gupta"),
        ("Udhaar list\n1. Ramesh ₹1,250.50\n2. Gupta - 300 advance\nTotal 950.50\n", "Gupta"),
        ("Ramesh: Rs 1250.50 baaki\nGupta -300\n", "Gupta"),
        ("Customers\nRamesh-1250.50/-\n\nSuppliers:\nGupta 98765 43210 300\n", "Gupta*"),
        ("Ramesh,9876543210,1250.50\nGupta,,300,Cr\n", "Gupta"),
        ("Ramesh\t1,250.50\nGupta\t300\tsupplier\n", "Gupta*"),
        (workbook(Sheet=[[1, "Ramesh", 1250.5], [2, "Gupta", -300]]), "Gupta"),
    ],
    ids=range(16),
)
def test_each_layout_comes_to_the_same_balances_once(owner, content, gupta):
    assert bring(owner, content).changes
    assert not bring(owner, content).changes
    assert (khatas(owner), audit(owner.shop)) == ({"Ramesh": 1250.5, gupta: -300}, [])


def test_a_suppliers_bare_balance_is_owed_to_them_except_in_our_own_export(owner):
    bring(owner, "Supplier Name,Balance\nAmul,100\n")
    bring(owner, "Bansal 200", kind="suppliers")
    bring(owner, "name,kind,phone,balance\nChopra,supplier,,300\n", kind="suppliers")
    assert khatas(owner) == {"Amul*": -100, "Bansal*": -200, "Chopra*": 300}


def test_a_firms_name_above_a_list_does_not_turn_customers_into_suppliers(owner):
    bring(owner, "Sharma Distributors\nAsha 100\n")
    bring(owner, "Sharma Distributors\nName,Due\nBabu,200\n")
    bring(owner, "Vendor balances for May\nName,Due\nAmul,300\n")
    assert khatas(owner) == {"Asha": 100, "Babu": 200, "Amul*": -300}


def test_figures_in_a_pasted_name_stay_in_the_name(owner):
    bring(owner, "B-204 500\nFlat 12, 1,250\nShop 7 wala 30\nDr Rao 40\nDevi 50\n")
    assert khatas(owner) == {"B-204": 500, "Flat 12": 1250, "Shop 7 wala": 30, "Dr Rao": 40, "Devi": 50}


def test_namesakes_with_different_phones_are_two_people_in_any_order(owner):
    rows = ["Ramesh,9876543210,100", "Ramesh,9123456789,100", "Ramesh,9876543210,100"]
    assert [row.outcome for row in bring(owner, "\n".join(["name,mobile,due", *rows])).rows] == [
        "added",
        "added",
        "skipped",
    ]
    assert not bring(owner, "\n".join(["name,mobile,due", *rows[1:]])).changes
    assert khatas(owner) == {"Ramesh": 100, "Ramesh (9123456789)": 100}


def test_a_balance_is_not_added_again_after_a_payment_a_new_name_a_new_phone_or_a_merge(owner):
    content = "name,mobile,due\nAsha,,100\nBabu,,200\nChitra,9876543210,300\nDev,,400\nEsha,,500\n"
    bring(owner, content)
    asha, babu, chitra, dev, esha = parties(owner.shop).order_by("pk")
    take_payment(owner, asha, 40_00)
    describe_party(owner, babu, PartyDetails(name="Babu Lal"))
    describe_party(owner, chitra, PartyDetails(phone="9123456789"))
    approving(owner, merge_parties, duplicate=dev, into=esha)
    assert not bring(owner, content).changes
    assert khatas(owner) == {"Asha": 60, "Babu Lal": 200, "Chitra": 300, "Esha": 900}


def test_old_dues_join_a_khata_that_was_opened_at_the_counter(owner):
    give_credit(owner, open_khata(owner, name="Ramesh"), 50_00)
    (row,) = bring(owner, "ramesh 9876543210 500").rows
    assert row.outcome == "changed" and "₹50 → ₹550" in row.why
    assert (khatas(owner), parties(owner.shop).get().phone) == ({"Ramesh": 550}, "9876543210")


def test_a_preview_tells_each_row_and_writes_nothing(owner):
    report = preview(owner, sheet_of(owner, "Name,Mobile,Balance\nAsha,12345,100\nAsha,,70\n,,5\nBabu,,0\n"))
    assert report.headline == "2 added, 0 changed, 0 unchanged, 2 skipped. ₹100 to collect from 1."
    assert [row[::2] for row in report.rows] == [(2, "added"), (3, "skipped"), (4, "skipped"), (5, "added")]
    assert "Not a phone number" in report.rows[0].why and "another balance" in report.rows[1].why
    assert (len(report.summary(3)), report.changes, khatas(owner)) == (3, True, {})


@pytest.mark.parametrize(
    ("content", "choice", "owed"),
    [
        ("Name,Credit\nAsha,100\n", "Credit=receivable", 100),
        ("Name,Mobile,Kitna\nAsha,,100\n", "Kitna=balance", 100),
        ("Name,Udhaar,Jama\nAsha,100,30\n", "Jama=payable", 70),
        ("Name,Due,Pending\nAsha,100,30\n", "Pending=balance", 30),
        ("Kaun,Balance\nAsha,100\n", "Kaun=name", 100),
    ],
)
def test_an_unclear_column_is_named_with_a_mapping_that_settles_it(owner, content, choice, owed):
    with pytest.raises(UnclearColumn) as doubt:
        sheet_of(owner, content)
    assert choice in doubt.value.choices and choice in str(doubt.value) and "--" not in str(doubt.value)
    bring(owner, content, mapping=[choice])
    assert khatas(owner) == {"Asha": owed}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,balance\nAsha,100\nBabu,lots\n", "row 3: “lots”"),
        ("name,balance\nAsha,100\nBabu,-5 Dr\n", "row 3: .*both a minus"),
        ("name,balance\nAsha,100\nBabu,99999999999\n", "row 3: .*too large"),
        ("Asha,100,200\n", "Row 1 has two amounts"),
        ("Sugar 44\nToor dal 160\nParle-G 100g 10\n", "look like goods"),
        ("Mobile,Type,Balance\n9876543210,Customer,5\n", "No column holds names"),
        ("hello there\n", "No names with balances"),
        ("name,balance\n" + "Asha,1\n" * 5100, "limit is 5,000"),
    ],
    ids=range(8),
)
def test_a_bad_list_is_refused_whole(owner, content, message):
    with pytest.raises(Refused, match=message):
        bring(owner, content)
    assert khatas(owner) == {}


def test_the_headings_tell_products_from_people(owner):
    contents = ["Name,Price\nTea,10", "Item,Balance Qty\nTea,4", "Name,Phone\nAsha,9876543210", "Vendor,Due\nAmul,5"]
    assert [sheet_of(owner, each).kind for each in contents] == ["products", "products", "customers", "suppliers"]
    with pytest.raises(Refused, match="list of products"):
        sheet_of(owner, "name,price,stock\nTea,10,4", kind="customers")
    in_paise = "name,price\n" + "".join(f"Thing {n},{n}000\n" for n in range(1, 9))
    with pytest.raises(MayBePaise):
        sheet_of(owner, in_paise)
    bring(owner, in_paise, paise=True)
    assert owner.shop.products.get(name="Thing 1").price_paise == 1000


def test_staff_can_neither_read_nor_apply_a_list(owner, staff):
    sheet = sheet_of(owner, "Asha 100")
    for attempt in (lambda: sheet_of(staff, "Asha 100"), lambda: preview(staff, sheet), lambda: apply(staff, sheet)):
        with pytest.raises(Refused, match="Only an owner"):
            attempt()


def test_a_failure_at_the_last_row_leaves_no_khata(owner):
    sheet = sheet_of(owner, "Asha 100\nBabu 200")
    sheet.entries.entries[1] = replace(sheet.entries.entries[1], owed_paise=10**12)
    with pytest.raises(Refused, match="too large"):
        apply(owner, sheet)
    assert khatas(owner) == {}


def test_the_command_speaks_of_its_own_options(owner, tmp_path):
    file, out = tmp_path / "dues.csv", io.StringIO()
    file.write_text("Name,Kitna\nAmul,100\n")
    with pytest.raises(CommandError, match="--map 'Kitna=balance'"):
        call_command("import_khata", file)
    call_command("import_khata", file, "--map", "Kitna=balance", "--dry-run", stdout=out)
    assert "nothing written: 1 added" in out.getvalue() and khatas(owner) == {}
    call_command("import_khata", file, "--map", "Kitna=balance", "--suppliers", stdout=out)
    assert khatas(owner) == {"Amul*": -100}
