import csv
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from pypdf import PdfReader

from agentbot.models import Upload
from khata.selectors import balance
from store.models import Product, TaxRate
from store.services.products import add_product
from tests.admin.conftest import message, submit, trade
from tests.counter import stock_of


def rows(client, path, **query):
    return list(csv.DictReader(StringIO(client.get(f"/admin/csv/{path}/", query).getvalue().decode())))


def upload(client, text, name="list.csv"):
    return client.post("/admin/import/", {"file": SimpleUploadedFile(name, text.encode())}, follow=True)


def test_a_list_downloads_as_it_is_searched_and_filtered(owner, browser, day):
    trade(owner, "Tulsi")
    assert "/admin/csv/store/product/?q=kesar" in browser.get("/admin/store/product/?q=kesar").text
    (sugar,) = rows(browser, "store/product", q="kesar")
    assert (sugar["name"], sugar["price"], sugar["stock"]) == ("Kesar Sugar", "50.00", "9")
    today = timezone.localdate()
    assert [row["total"] for row in rows(browser, "billing/purchase", voucher__day_from=today)] == ["371.30"] * 2
    assert rows(browser, "billing/invoice", day_to="2020-01-01") == []


def test_no_downloaded_cell_runs_as_a_formula(owner, browser):
    submit(browser, "/admin/add-product/", name="=1+1")
    submit(browser, f"/admin/edit-product/{Product.objects.get().pk}/", price="5")
    message(owner, "@SUM(A1)", reply="+1")
    cells = {"store/product": "name", "agentbot/update": "text", "agentbot/reply": "text", "admin/logentry": "details"}
    assert [rows(browser, path)[-1][name][:2] for path, name in cells.items()] == ["'=", "'@", "'+", "'="]


def test_a_superusers_list_names_each_rows_shop(day, outsider, admin_client):
    trade(outsider, "Tulsi")
    owed = [(row["shop"], row["balance"]) for row in rows(admin_client, "khata/party", kind__exact="customer")]
    assert owed == [("Test Stores", "550.00"), ("Other Stores", "550.00")]


def test_an_invoice_and_a_khata_download_from_their_pages(browser, day):
    def papers(url):
        links = [link.url for link in browser.get(url).context["links"] if "download" in link.url]
        return [PdfReader(BytesIO(browser.get(link).getvalue())).pages[0] for link in links]

    invoices = papers(f"/admin/billing/invoice/{day.invoice.pk}/change/")
    assert [round(page.mediabox.width / 72 * 25.4) for page in invoices] == [210, 80]
    assert all("Kesar Sugar" in page.extract_text() for page in invoices)
    (statement,) = papers(f"/admin/khata/party/{day.party.pk}/change/")
    assert "550" in statement.extract_text()


@pytest.mark.parametrize(("kind", "ending"), [("deck", ".pptx"), ("workbook", ".xlsx"), ("gstr1", ".json")])
def test_the_deck_and_the_pack_download_for_a_period(browser, day, kind, ending):
    today = timezone.localdate()
    file = browser.get("/admin/documents/", {"kind": kind, "first": today.replace(day=1), "last": today})
    assert file.filename.endswith(ending)
    assert file.getvalue()
    backwards = browser.get("/admin/documents/", {"kind": kind, "first": today, "last": "2020-01-01"})
    assert "ends before it starts" in backwards.text


def test_an_import_is_previewed_by_row_and_written_only_when_confirmed(browser):
    text = "name,price,stock\nSugar,44,10\n<i>Tea</i>,100,-3\nSugar,44,10\n"
    preview = upload(browser, text)
    outcomes = [(row.number, row.outcome, bool(row.why)) for row in preview.context["rows"]]
    assert outcomes == [(4, "skipped", True), (3, "added", True), (2, "added", False)]
    assert "<i>" not in preview.text
    assert not Product.objects.exists()
    assert submit(browser, preview).redirect_chain == [("/admin/rates/", 302)]
    assert "recorded once" in submit(browser, preview).text
    assert stock_of(Product.objects.get(name="Sugar")) == 10
    assert "would change nothing" in upload(browser, text).text
    assert "list.csv: 2 added" in browser.get("/admin/admin/logentry/").text


def test_a_mapping_given_at_the_preview_holds_for_the_import(owner, browser):
    url = upload(browser, "name,Kitna\nRamesh,500\n").wsgi_request.path
    assert 'role="alert"' in browser.get(url, {"mapping": "nonsense"}).text
    submit(browser, browser.get(url, {"mapping": "Kitna=balance", "kind": "customers"}))
    assert balance(owner.shop.parties.get()) == 500_00


def test_a_file_that_is_unreadable_too_large_or_gone_says_so(browser):
    assert "empty" in upload(browser, "").text
    assert "limit is 20 MB" in upload(browser, "x" * (20 * 2**20 + 1)).text
    assert not Upload.objects.exists()
    assert "damaged" in upload(browser, "PK\x03\x04 not really", "list.xlsx").text
    preview = upload(browser, "name,price\nTea,100\n")
    Upload.objects.all().delete()
    assert "Choose it again" in submit(browser, preview).text


def test_a_group_of_rates_is_confirmed_for_the_ticked_products_alone(owner, outsider, browser):
    parle, marie, odd = (add_product(owner, name=name) for name in ("Parle-G Biscuit", "Marie Biscuit", "Xyzzy"))
    page = browser.get("/admin/rates/")
    late, foreign = add_product(owner, name="Good Day Biscuit"), add_product(outsider, name="Biscuit")
    assert "GST is 5% on 2 more products" in submit(browser, page).text
    assert "Tick some products" in submit(browser, page, products=[]).text
    submit(browser, page, products=[odd.pk, foreign.pk, "x"], rate="1800")
    assert dict(TaxRate.objects.values_list("product", "rate_bp")) == {parle.pk: 500, marie.pk: 500, odd.pk: 1800}
    assert late.name in browser.get("/admin/rates/").text
