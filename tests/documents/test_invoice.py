import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from billing.documents.invoice import invoice_html
from billing.documents.letterhead import in_words
from billing.documents.pdf import render_pdf
from billing.models import Invoice
from billing.payments import Tender
from billing.services.returns import Back, take_back
from billing.services.undo import undo
from khata.services.entries import take_payment
from khata.services.parties import open_khata
from store.services.products import Details, describe_product, set_rate
from store.services.shops import set_details
from tests.documents.counter import ago, sell, stocked
from tests.documents.reading import needs_poppler, pages, poppler, scanned, words

both_papers = pytest.mark.parametrize("receipt", [False, True], ids=["a4", "receipt"])


def pdf(invoice, receipt=False):
    return render_pdf(invoice_html(Invoice.objects.get(pk=invoice.pk), receipt=receipt))


def text(invoice, receipt=False):
    return words(pdf(invoice, receipt))


@pytest.fixture
def soap(owner):
    return stocked(owner, "Laundry Bar", 118_00, mrp=120_00, rate=1800, hsn="3401")


@both_papers
def test_a_tax_invoice_has_every_field_of_rule_46(owner, soap, receipt):
    set_details(owner, address="12 Laxmi Road, Pune")
    maggi = stocked(owner, "Maggi 70g", 14_00, hsn="1902")
    buyer = {"name": "Hotel Udupi", "gstin": "29ABCDE1234F1ZW", "address": "FC Road", "state": "27"}
    invoice = sell(owner, {soap: 1, maggi: 1}, **buyer)
    printed = text(invoice, receipt)
    for field in (
        *("Tax Invoice", invoice.number, f"{invoice.day.day} {invoice.day:%b %Y}"),
        *("Test Stores", "12 Laxmi Road, Pune", "27ABCDE1234F1Z0", "Hotel Udupi", "FC Road", "29ABCDE1234F1ZW"),
        *("Laundry Bar", "3401", "1 pc", "5% 13.34", "18% 100.00", "2.5", "Taxable value 113.34"),
        *("CGST 9.33", "SGST 9.33", "Total ₹132.00", "One Hundred Thirty Two Rupees Only"),
        *("Place of supply: Maharashtra (27)", "Reverse charge: No", "Authorised signatory", "You saved ₹2 on MRP"),
    ):
        assert field in printed


def test_a_sale_to_another_state_shows_igst_alone(owner, soap):
    printed = text(sell(owner, {soap: 1}, name="Hotel", gstin="29ABCDE1234F1ZW"))
    assert "IGST 18.00" in printed and "Place of supply: Karnataka (29)" in printed
    assert "CGST" not in printed


def test_a_shop_in_chandigarh_charges_utgst(owner, soap):
    set_details(owner, gstin="04ABCDE1234F1Z8")
    printed = text(sell(owner, {soap: 1}))
    assert "UTGST 9.00" in printed and "SGST" not in printed


def test_exempt_goods_stay_out_of_the_taxable_value(owner, soap):
    printed = text(sell(owner, {soap: 1, stocked(owner, "Rice", 50_20, unit="kg", rate=0): 2}))
    assert "Invoice-cum-Bill of Supply" in printed
    assert "Taxable value 100.00 Exempt goods 100.40 CGST 9.00 SGST 9.00 Round off -0.40 Total ₹218.00" in printed


@both_papers
def test_a_composition_bill_opens_with_its_declaration_and_shows_no_tax(owner, soap, receipt):
    set_details(owner, scheme="composition")
    printed = text(sell(owner, {soap: 1}), receipt)
    assert printed.startswith("Composition taxable person, not eligible to collect tax on supplies")
    assert "Bill of Supply" in printed and "27ABCDE1234F1Z0" in printed
    assert "GST" not in printed.replace("GSTIN", "") and "Taxable" not in printed


@both_papers
def test_an_unregistered_shop_prints_no_tax_and_no_gstin(outsider, receipt):
    goods = {stocked(outsider, "Laundry Bar", 118_00, rate=1800, hsn="3401"): 1}
    printed = text(sell(outsider, goods, name="Hotel", gstin="29ABCDE1234F1ZW"), receipt)
    assert "Total ₹118.00" in printed
    assert not any(word in printed.upper() for word in ("GST", "TAX", "HSN", "SUPPLY"))


def test_payments_show_what_was_handed_over_and_the_change(owner, soap):
    printed = text(sell(owner, {soap: 2}, Tender("upi", 100_00, "UTR4021"), Tender("cash", 200_00)))
    assert "Paid: UPI 100.00 Ref. UTR4021 Paid: Cash 200.00 Change given 64.00" in printed


def test_an_old_invoice_keeps_the_names_and_rates_it_was_issued_with(owner, soap):
    invoice = sell(owner, {soap: 1})
    issued = text(invoice)
    describe_product(owner, soap, Details(name="Renamed Bar", hsn="9999"))
    set_rate(owner, soap, 500)
    set_details(owner, name="New Name", address="New Street", gstin="")
    assert text(invoice) == issued


@both_papers
def test_a_credit_note_quotes_the_original_number_and_date(owner, receipt):
    earlier = ago(owner, 3)
    bar = stocked(earlier, "Laundry Bar", 118_00, rate=1800)
    sale = sell(earlier, {bar: 2})
    note = take_back(owner, sale, [Back(bar, 1000)])
    printed = text(note, receipt)
    assert "Credit Note" in printed and note.number in printed and "Refunded: Cash 118.00" in printed
    assert f"Against {sale.number} of {sale.day.day} {sale.day:%b %Y}" in printed


@both_papers
def test_a_cancelled_invoice_says_so_and_asks_for_no_money(owner, soap, receipt):
    set_details(owner, upi_id="shop@bank")
    invoice = sell(owner, {soap: 1}, Tender("khata"), party=open_khata(owner, name="Ramesh"))
    assert "Scan to pay" in text(invoice, receipt)
    undo(replace(owner, granted=frozenset({f"undo:{invoice.voucher_id}"})), invoice.voucher)
    printed = text(invoice, receipt)
    assert printed.startswith("CANCELLED") and "Scan to pay" not in printed


@both_papers
def test_the_qr_code_asks_for_what_went_on_khata(owner, soap, receipt):
    set_details(owner, name="Ram & Sons", upi_id="shop@bank")
    invoice = sell(owner, {soap: 2}, Tender("cash", 100_00), Tender("khata"), party=open_khata(owner, name="Ramesh"))
    asked = {"pa": ["shop@bank"], "pn": ["Ram & Sons"], "am": ["136.00"], "cu": ["INR"], "tn": [invoice.number]}
    assert scanned(pdf(invoice, receipt)) == asked


def test_a_reprint_asks_only_for_what_is_still_due_on_that_bill(owner, soap):
    set_details(owner, upi_id="shop@bank")
    ramesh = open_khata(owner, name="Ramesh")
    first, second, third = (sell(owner, {soap: count}, Tender("khata"), party=ramesh) for count in (1, 3, 2))
    take_back(owner, third, [Back(soap, 1000)])
    take_payment(owner, ramesh, 150_00)
    assert "Scan to pay" not in text(first)
    assert "On khata 354.00" in text(second) and "Scan to pay ₹322 " in text(second)
    assert "Scan to pay ₹118 " in text(third)


@needs_poppler
def test_hindi_and_tamil_print_in_their_own_fonts_and_copy_as_written(owner):
    names = ["मिर्च किराना कमल", "கொத்தமல்லி செல்வம்"]
    document = pdf(sell(owner, {stocked(owner, name, 10_00): 1 for name in names}, name="प्रिया शर्मा"))
    fonts = " ".join(font["/BaseFont"] for font in pages(document)[0]["/Resources"]["/Font"].values())
    assert "Devanagari" in fonts and "Tamil" in fonts
    copied = poppler("pdftotext", "-", "-", document=document).decode()
    assert all(name in copied for name in [*names, "प्रिया शर्मा", "₹20.00"])


def test_a_long_bill_repeats_its_heading_and_number_on_every_page(owner):
    invoice = sell(owner, {stocked(owner, f"Masala {grams}g", 10_00): 1 for grams in range(1, 61)})
    sheets = [page.extract_text() for page in pages(pdf(invoice))]
    assert len(sheets) == 2
    assert all("Item Qty Rate" in sheet and invoice.number in sheet for sheet in sheets)
    assert "".join(sheets).count("Masala") == 60


def test_a_receipt_is_80_mm_wide_and_as_long_as_its_lines(owner, soap):
    [short] = pages(pdf(sell(owner, {soap: 1}), receipt=True))
    [long] = pages(pdf(sell(owner, {stocked(owner, f"Masala {n}g", 10_00): 1 for n in range(1, 9)}), receipt=True))
    assert short.mediabox.width == pytest.approx(80 * 72 / 25.4)
    assert short.mediabox.height < long.mediabox.height < 842


@both_papers
def test_markup_in_a_name_is_printed_as_typed(owner, receipt):
    set_details(owner, name='"><b>A&B')
    goods = {stocked(owner, "<i>Tea</i> {{ 1 }}", 10_00): 1}
    printed = text(sell(owner, goods, Tender("upi", None, "<br>"), name="<!-- Raj"), receipt)
    assert all(typed in printed for typed in ('"><b>A&B', "<i>Tea</i> {{ 1 }}", "<br>", "<!-- Raj"))


def test_rendering_reads_nothing_from_the_disk(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "dot.png")
    [page] = pages(render_pdf(f'<p>Bill</p><img src="{(tmp_path / "dot.png").as_uri()}">'))
    assert "Bill" in page.extract_text() and not page.images


def test_the_renderers_load_without_django_or_weasyprint():
    script = "import sys, billing.documents.pdf, billing.documents.deck, billing.documents.picture; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "django" not in loaded and "weasyprint" not in loaded


@pytest.mark.parametrize(
    ("paise", "spelt"),
    [
        (0, "Zero Rupees Only"),
        (1_00, "One Rupee Only"),
        (1_00_001_00, "One Lakh One Rupees Only"),
        (99_21_345_00, "Ninety Nine Lakh Twenty One Thousand Three Hundred Forty Five Rupees Only"),
        (1_00_00_000_00, "One Crore Rupees Only"),
        (21_78, "Twenty One Rupees and Seventy Eight Paise Only"),
    ],
)
def test_amounts_are_spelt_in_lakhs(paise, spelt):
    assert in_words(paise) == spelt


def test_without_pango_the_refusal_says_what_to_install(tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    script = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import billing.documents.pdf as pdf; pdf.warm_up()"
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert failure.startswith("store.errors.Refused") and "apt-get install libpango" in failure
