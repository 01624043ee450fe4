import csv
from importlib.resources import files

import pytest

from billing.demo.opening import listings
from store import gst
from store.goods import suggest


@pytest.mark.parametrize(
    ("name", "hsn", "percent"),
    [
        ("Amul Butter 100g", "0405", 5),
        ("Amul Makhan 100g", "0405", 5),
        ("Sundrop Peanut Butter", "2008", 5),
        ("Unibic Butter Cookies", "1905", 5),
        ("Amul Butter Milk 200ml", "0403", 5),
        ("Amul Taaza Milk 500ml", "0401", 0),
        ("Cadbury Dairy Milk", "1806", 5),
        ("Amulya Milk Powder", "0402", 5),
        ("Milk Bikis", "1905", 5),
        ("Rin Soap", "3401", 18),
        ("Lux Soap 100g", "3401", 5),
        ("Dettol Liquid Soap", "3401", 18),
        ("Sunsilk 6ml", "3305", 5),
        ("Sunsilk Conditioner", "3305", 18),
        ("Coconut Hair Oil", "3305", 5),
        ("Coconut Oil 1L", "1513", 5),
        ("Fortune Rice Bran Oil", "1515", 5),
        ("Kellogg's Corn Flakes Gold", "1904", 5),
        ("Maggi Ketchup", "2103", 5),
        ("Lays Cream & Onion", "2005", 5),
        ("7Up 750ml", "2202", 40),
        ("Frooti 150ml", "2202", 5),
        ("Lijjat Papad - Urad", "1905", 0),
        ("Chai Patti", "0902", 5),
        ("नमक", "2501", 0),
    ],
)
def test_the_most_specific_reading_gives_the_rate(name, hsn, percent):
    goods = suggest(name, loose=False)
    assert (goods.hsn, goods.rate_bp, goods.taxed_on_mrp) == (hsn, percent * 100, False)


@pytest.mark.parametrize(
    "name",
    [
        "",
        "1101",
        "Umbrella",
        "Sugar Free Gold",
        "Tea Strainer",
        "Cigarette Lighter",
        "Phantom Sweet Cigarettes",
        "Soap",
        "Lux Soap Case",
        "Rice Cooker",
        "Coconut Milk",
        "Epsom Salt",
        "Water Bottle",
        "Pencil Box",
        "Dog Biscuits",
        "Masala Dosa Pan",
        "Masala Pan",
        "Flakes Gold",
        "Tobacco Perfume",
        "Make Up Remover",
        "Colgate Toothpaste + Listerine",
    ],
)
def test_an_unknown_or_doubtful_name_gets_no_suggestion(name):
    assert suggest(name, loose=False) is None


@pytest.mark.parametrize("name", ["Gold Flake Kings", "Wills Cigarettes 10s", "Vimal Pan Masala", "Raja Khaini"])
def test_tobacco_and_pan_masala_are_taxed_on_the_printed_price(name):
    goods = suggest(name, loose=False)
    assert (goods.rate_bp, goods.taxed_on_mrp) == (4000, True)


def test_bidi_is_taxed_on_what_it_sells_for():
    goods = suggest("Ganesh Beedi", loose=False)
    assert (goods.rate_bp, goods.taxed_on_mrp) == (1800, False)


@pytest.mark.parametrize(
    ("name", "loose", "percent"),
    [
        ("Atta", True, 0),
        ("Atta 25kg", False, 5),
        ("Atta 30kg", False, 0),
        ("Atta 10 x 10kg", False, 5),
        ("Toor Dal Loose", False, 0),
        ("Sugar", True, 5),
        ("Sugar 50kg", False, 5),
    ],
)
def test_staples_are_exempt_only_loose_or_in_a_pack_over_25_kg(name, loose, percent):
    assert suggest(name, loose=loose).rate_bp == percent * 100


def test_every_rate_in_the_table_is_a_present_slab():
    table = files("store").joinpath("data/goods.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(table.splitlines(), restkey="extra"):
        assert "extra" not in row and None not in row.values(), row
        assert {int(rate) * 100 for rate in (row["rate"], row["loose_rate"]) if rate} <= set(gst.SLABS)


def test_the_table_agrees_with_the_demo_shop():
    known = [(each, goods) for each in listings() if (goods := suggest(each.name, loose=each.unit != "piece"))]
    assert len(known) > 140
    assert [each.name for each, goods in known if (goods.hsn, goods.rate_bp) != (each.details.hsn, each.rate_bp)] == []
