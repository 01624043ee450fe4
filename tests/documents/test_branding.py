import subprocess
import sys
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from pptx import Presentation

from billing.documents.deck import render_deck
from billing.documents.invoice import invoice_html, preview_html
from billing.documents.look import WHITE, Look, contrast
from billing.documents.pdf import MOST_PICTURES, render_pdf
from billing.documents.statement import statement_html
from billing.payments import Tender
from billing.reports.deck import deck_figures
from billing.reports.periods import Period
from billing.services.returns import take_back
from khata.services.parties import open_khata
from store.errors import Refused
from store.models import Branding
from store.services.branding import read_logo, set_branding
from store.services.shops import set_details
from tests.documents.counter import sell, stocked
from tests.documents.reading import pages, seen, words

BLUE, MAROON, CLEAR = (0, 0, 255), (128, 0, 0), (0, 0, 0, 0)
FOOTER = "<b>Free</b> delivery & {{ more }}"


def picture(width=200, height=100, *, mark="blue", ground="white", border=40, kind="PNG", **options):
    image = Image.new("RGBA", (width + 2 * border, height + 2 * border), ground)
    image.paste(mark, (border, border, border + width, border + height))
    return saved(image if kind == "PNG" else image.convert("RGB"), kind, **options)


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def logo_from(sent):
    return Image.open(BytesIO(read_logo(sent)))


def colours(image):
    return {colour for _count, colour in image.convert("RGB").getcolors(2**24)}


@pytest.mark.parametrize("ground", ["white", CLEAR])
def test_a_logo_loses_its_empty_border(ground):
    logo = logo_from(picture(ground=ground))
    assert (logo.format, logo.size, colours(logo)) == ("PNG", (200, 100), {BLUE})


def test_a_white_mark_on_nothing_gets_a_dark_ground():
    assert colours(logo_from(picture(mark="white", ground=CLEAR))) == {(255, 255, 255), (34, 34, 34)}


def test_a_logo_with_no_even_border_is_kept_whole():
    halves = Image.new("RGB", (400, 100), "red")
    halves.paste("blue", (200, 0, 400, 100))
    assert logo_from(saved(halves)).size == (400, 100)


def test_a_sideways_photo_comes_out_upright_small_and_without_its_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    logo = logo_from(picture(3000, 1500, kind="JPEG", exif=exif))
    assert logo.size == pytest.approx((300, 600), abs=3) and not logo.getexif()


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        (b"", "cannot read"),
        (b"%PDF-1.7 a bill", "cannot read"),
        (picture()[:100], "cannot read"),
        (picture(mark="white"), "blank"),
        (picture(mark=CLEAR, ground=CLEAR), "blank"),
        (picture().ljust(10 * 2**20 + 1), "10 MB"),
        (saved(Image.new("1", (5001, 5000))), "25 megapixels"),
    ],
    ids=["empty", "pdf", "cut short", "white", "transparent", "heavy", "huge"],
)
def test_what_cannot_be_a_logo_is_refused_with_the_reason(sent, reason):
    with pytest.raises(Refused, match=reason):
        read_logo(sent)


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("Maroon", "#800000"),
        ("saffron", "#ff9933"),
        ("dark green", "#006400"),
        ("#F80", "#ff8800"),
        ("1A2B3C", "#1a2b3c"),
    ],
)
def test_a_colour_is_a_name_or_a_code(owner, said, stored):
    assert set_branding(owner, colour=said).colour == stored


@pytest.mark.parametrize("bad", [{"colour": "nice"}, {"colour": "#12345"}, {"colour": "red; x"}, {"footer": "x" * 201}])
def test_a_bad_colour_or_long_footer_changes_nothing(owner, bad):
    with pytest.raises(Refused):
        set_branding(owner, logo=read_logo(picture()), **bad)
    assert not Branding.objects.exists()


def test_none_leaves_a_part_and_empty_clears_it(owner):
    set_branding(owner, logo=read_logo(picture()), colour="maroon", footer="Thanks")
    set_branding(owner, logo=b"", footer="")
    kept = Branding.objects.get()
    assert (bytes(kept.logo), kept.colour, kept.footer) == (b"", "#800000", "")
    assert set_branding(owner, colour="").colour == ""


def test_staff_cannot_change_the_branding(staff):
    with pytest.raises(Refused, match="Only an owner"):
        set_branding(staff, colour="red")


def test_contrast_matches_the_published_ratios():
    assert contrast("#000000", WHITE) == pytest.approx(21)
    assert contrast("#767676", WHITE) == pytest.approx(4.54, abs=0.01)


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\x00")
@example(b"\xff\xff\xff")
def test_text_is_readable_and_bars_are_visible_whatever_the_colour(levels):
    look = Look(f"#{levels.hex()}")
    assert min(contrast(look.text, ground) for ground in (WHITE, look.tint, look.wash)) >= 4.5
    assert contrast(look.on_fill, look.fill) >= 4.5 and contrast(look.bar, WHITE) >= 2


def test_every_paper_carries_the_logo_colour_and_footer_of_its_own_shop(owner, outsider):
    set_branding(owner, logo=read_logo(picture()), colour="maroon", footer=FOOTER)
    sale = sell(owner, {stocked(owner, "Soap", 118_00): 1})
    statement = statement_html(open_khata(owner, name="Ramesh"))
    for html in (invoice_html(sale), invoice_html(take_back(owner, sale, None)), statement, preview_html(owner.shop)):
        document = render_pdf(html)
        assert {BLUE, MAROON} <= colours(seen(document)) and FOOTER in words(document)
    receipt = render_pdf(invoice_html(sale, receipt=True))
    assert BLUE in colours(seen(receipt)) and MAROON not in colours(seen(receipt)) and FOOTER in words(receipt)
    other = render_pdf(preview_html(outsider.shop))
    assert not pages(other)[0].images and "delivery" not in words(other)


def test_a_bill_shows_the_logo_of_the_moment_however_many_came_before(owner):
    others = [(0, 16 * step, 200) for step in range(MOST_PICTURES // 3)]
    for mark in (BLUE, BLUE, *others, BLUE):
        set_branding(owner, logo=read_logo(picture(mark=mark)))
        [logo] = pages(render_pdf(preview_html(owner.shop)))[0].images
        assert colours(logo.image) == {mark}


def test_once_warm_the_first_bill_with_a_logo_and_a_qr_code_imports_nothing(owner):
    set_branding(owner, logo=read_logo(picture()))
    set_details(owner, upi_id="shop@bank")
    sale = sell(owner, {stocked(owner, "Soap", 118_00): 1}, Tender("khata"), party=open_khata(owner, name="Ramesh"))
    script = (
        "import sys; from billing.documents import pdf; pdf.warm_up(); warm = set(sys.modules); "
        "pdf.render_pdf(sys.stdin.buffer.read().decode()); print(sorted(set(sys.modules) - warm))"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], input=invoice_html(sale).encode())
    assert imported.strip() == b"[]"


@pytest.mark.parametrize(("width", "height"), [(600, 60), (60, 600)])
def test_the_deck_carries_the_branding_and_keeps_the_logos_shape(owner, width, height):
    set_branding(owner, logo=read_logo(picture(width, height)), colour="maroon", footer=FOOTER)
    deck = Presentation(BytesIO(render_deck(deck_figures(owner.shop, Period(owner.today, owner.today)))))
    assert FOOTER in [shape.text for shape in deck.slides[0].shapes]
    assert any(b'val="800000"' in part.blob for part in deck.part.package.iter_parts() if "theme" in part.partname)
    for slide in deck.slides:
        [logo] = [shape for shape in slide.slide_layout.shapes if shape.name == "Logo"]
        assert logo.width / logo.height == pytest.approx(width / height, rel=0.01)
        assert 0 < logo.top < logo.top + logo.height < slide.shapes.title.top


@pytest.mark.parametrize(
    ("scheme", "title", "taxed"),
    [("regular", "Tax Invoice", True), ("composition", "Bill of Supply", False), ("unregistered", "Bill No.", False)],
)
def test_the_preview_is_a_marked_sample_in_the_shops_scheme_that_writes_nothing(owner, scheme, title, taxed):
    shop = set_details(owner, scheme=scheme, upi_id="shop@bank")
    with CaptureQueriesContext(connection) as queries:
        printed = words(render_pdf(preview_html(shop)))
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert "No. SAMPLE" in printed and "It is not a sale" in printed and "Scan" not in printed
    assert title in printed and ("CGST 22.64" in printed) == taxed and "Total ₹431.00" in printed


@pytest.mark.parametrize(("size", "kept"), [((70_000, 1), (600, 1)), ((1, 70_000), (1, 600)), ((1100, 1), (600, 1))])
def test_a_hairline_of_a_logo_does_not_shrink_to_nothing(size, kept):
    assert logo_from(saved(Image.new("RGB", size, "blue"))).size == kept
