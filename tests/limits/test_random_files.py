"""Whatever a file holds, it is imported with the books in order, or refused with nothing written."""

import csv
import io
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from agentbot import photos
from billing.audit import audit
from khata import importing
from khata.importing import party_columns
from store.errors import Refused
from store.importing import product_columns
from store.services.branding import read_logo
from tests.limits.fuzzing import FIGURES, examples, jumbles
from tests.trespass.street import picture, undone

NAMES = ["Tea 250g", "Sugar", "Loose Oil", "Ramesh", "Agarwal Traders", "चीनी", "Total", "=1+1"]
FITTING = {
    "unit": ["kg", "g", "litre", "pcs", "dozen", "box"],
    "kind": ["customer", "supplier"],
    "side": ["Dr", "Cr"],
    "phone": ["9876543210", "+91 ९८७६५ 43210"],
    "promised_on": ["2030-01-01", "0001-01-01", "9999-12-31", "31/02/2027"],
    "gst_rate": ["5", "18%", "0.05", "12", "exempt"],
    "size": ["250 g", "1 kg", "0 g"],
}
ODD = st.one_of(st.sampled_from(FIGURES), jumbles("Dr", "Cr", "pcs", "yes", "GST", size=3))


@st.composite
def sheets(draw):
    """Mostly sound, since one bad cell stops a file and would hide the rest."""
    fields = draw(st.sampled_from([product_columns.FIELDS, party_columns.FIELDS]))
    usual = [name for name in ("price", "stock", "balance") if name in fields]
    chosen = list(dict.fromkeys(["name", *draw(st.lists(st.sampled_from([*usual * 6, *fields]), max_size=5))]))
    rows = [[(fields[name] or [name])[0].partition(",")[0] for name in chosen]] * draw(st.sampled_from([1, 1, 1, 0]))
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3)):
        rows.append([name, *(draw(st.sampled_from(["", *FITTING.get(each, ["5", "40"])])) for each in chosen[1:])])
    for _odd in range(draw(st.integers(0, 2))):
        rows[-1][draw(st.integers(0, len(chosen) - 1))] = draw(ODD)
    csv.writer(text := io.StringIO(), delimiter=draw(st.sampled_from(",;\t")), escapechar="\\").writerows(rows)
    return text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


PASTED = st.lists(jumbles(*NAMES, "Dr", "jama", "baki"), max_size=3).map(lambda lines: "\n".join(lines).encode())


FILES = st.one_of(sheets(), sheets(), sheets(), PASTED, st.binary(max_size=40))


def test_any_list_is_imported_once_or_refused(owner):
    outcomes = Counter()

    def bring(content, paise):
        return importing.apply(owner, importing.read_sheet(owner, "list", content, paise=paise))

    @examples(60)
    @given(FILES, st.sampled_from([None, None, True]))
    def a_file(content, paise):
        with undone():
            owner.shop.refresh_from_db()
            try:
                report = bring(content, paise)
            except Refused:
                outcomes["refused"] += 1
                assert not (owner.shop.products.exists() or owner.shop.parties.exists())
                return
            if report.changes:
                outcomes["imported"] += 1
                assert audit(owner.shop) == []
                entries = owner.shop.vouchers.count()
                with suppress(Refused):
                    bring(content, paise)
                assert owner.shop.vouchers.count() == entries

    a_file()
    assert min(outcomes["imported"], outcomes["refused"]) >= 5


def turned_photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({0x112: 6, 0x10F: "Phone", 0x11A: 72.0})
    Image.open(io.BytesIO(picture())).save(file, "JPEG", exif=exif)
    return file.getvalue()


PICTURES = [turned_photo(), *(picture(kind=kind) for kind in ("PNG", "GIF", "BMP", "WEBP"))]


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@examples(60)
@given(st.sampled_from(PICTURES), st.dictionaries(st.integers(0, 99), st.integers(0, 255), max_size=3), st.booleans())
def test_a_damaged_picture_is_read_or_refused(sound, damage, cut_short):
    content = bytes(damage.get(at, byte) for at, byte in enumerate(sound[: -20 if cut_short else None]))
    for reader in (photos.barcode_in, photos.as_data_url, read_logo):
        with suppress(Refused):
            reader(content)
