"""A small catalogue with the quirks of real ones: prices and typos in names, namesakes, loose goods."""

from store.resolver import Catalogue, Entry

_ROWS = [
    ("Sugar", "kg", 45),
    ("Sugar Free Natura 80 Pellets", "piece", 75),
    ("Wheat Flour Loose", "kg", 40),
    ("Aashirvaad Atta 5kg", "piece", 290),
    ("Aashirvaad Atta 10kg", "piece", 550),
    ("Ponni Rice", "kg", 60),
    ("Daawat Basmati Rice 1kg", "piece", 150),
    ("Chana Dal", "kg", 95),
    ("Kala Chana", "kg", 85),
    ("Toor Dal", "kg", 150),
    ("Cumin Seeds", "kg", 380),
    ("Carom Seeds", "kg", 300),
    ("Fennel Seeds", "kg", 250),
    ("Fenugreek Seeds", "kg", 120),
    ("Sesame Seeds", "kg", 210),
    ("Onion", "kg", 30),
    ("Egg", "piece", 7),
    ("Gold Winner Sunflower Oil 1L", "piece", 150),
    ("Engine Mustard Oil 500ml", "piece", 95),
    ("Amul Butter 100g", "piece", 60),
    ("Amul Butter 500g", "piece", 290),
    ("AMUL MILK CHOCOLATE  150rs", "piece", 150),
    ("Cadburry 5 Star 22g", "piece", 10),
    ("Cadburry dairy milk 40rs", "piece", 40),
    ("Maggi Noodles 70g", "piece", 14, 15),
    ("Parle-G 45g", "piece", 5),
    ("Parle-G 90g", "piece", 10),
    ("Britannia 50-50 62.8g", "piece", 10),
    ("7Up 750ml", "piece", 40),
    ("Lays MM Rs.20", "piece", 20),
    ("Lays MM Rs30", "piece", 30),
    ("MUNCH 10", "piece", 10),
    ("KIT KAT Rs.25", "piece", 25),
    ("Kissan Tomato Ketchup 200g", "piece", 55),
    ("Everest Pav Bhaji Masala 50g", "piece", 45),
    ("Colgate MaxFresh 80g", "piece", 70),
    ("Surfexcel powder 10rs", "piece", 10),
    ("Lux Soap 4x100g", "piece", 140),
    ("0312 Leather Belt Rs 250", "piece", 240),
    ("swiss roll", "piece", 30),
    ("मंगलदीप अगरबत्ती", "piece", 50),
]
BARCODE = "8901000000019"
ENTRIES = [
    Entry(number, name, unit, tuple(rupees * 100 for rupees in prices), BARCODE if name.startswith("Maggi") else "")
    for number, (name, unit, *prices) in enumerate(_ROWS, start=1)
]
IDS = {entry.name: entry.id for entry in ENTRIES}
SHELF = Catalogue(ENTRIES)


def names(resolution):
    return [ENTRIES[number - 1].name for number in resolution.ids]


def is_product(phrase):
    return SHELF.find(phrase).verdict != "none"
