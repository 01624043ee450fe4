from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.resolver import Catalogue, Entry, Resolution
from tests.resolver.shelf import BARCODE, ENTRIES, IDS, SHELF, names

MATCHES = {
    "Sugar": ["sugar", "SUGAR.", "suger", "chini", "cheeni", "चीनी", "சர்க்கரை", "khuli chini", "chini 45 wali"],
    "Sugar Free Natura 80 Pellets": ["sugar free", "sugarfree"],
    "Wheat Flour Loose": ["khula atta", "खुला आटा"],
    "Aashirvaad Atta 5kg": ["ashirwad ata 5 kg", "आशीर्वाद आटा ५ किलो", "atta 5000 gm", "aashirvaad paanch kilo"],
    "Kala Chana": ["काला चना", "black chana"],
    "Toor Dal": ["arhar ki dal", "toordal", "துவரம் பருப்பு"],
    "Fenugreek Seeds": ["vendhayam"],
    "Onion": ["vengayam", "onoin"],
    "Sesame Seeds": ["til", "तिल"],
    "Engine Mustard Oil 500ml": ["sarson ka tel", "sarso tel aadha litre"],
    "Amul Butter 100g": ["amul makhan 100", "amulbutter 100gm", "chhota amul butter"],
    "Amul Butter 500g": ["butter ½ kg", "butter 290 wala"],
    "Cadburry 5 Star 22g": ["5 star", "five star", "5star", "cadbury 10 wala"],
    "Cadburry dairy milk 40rs": ["dairymilk", "cadbury dairy milk", "डेयरी मिल्क"],
    "Maggi Noodles 70g": ["maggi", "maggie", "मैगी", "மேகி", "nestle maggi packet", BARCODE],
    "Parle-G 90g": ["parle g 10 wala", "parleg 10rs", "das wala parle ji", "parle g 10", "₹10 parle g biscuit"],
    "Parle-G 45g": ["parle g 5"],
    "Britannia 50-50 62.8g": ["50 50 biscuit", "5050", "fifty fifty"],
    "7Up 750ml": ["7up", "seven up"],
    "Lays MM Rs30": ["lays 30", "lays magic masala 30/-"],
    "KIT KAT Rs.25": ["kitkat", "किटकैट"],
    "Kissan Tomato Ketchup 200g": ["tomato sauce", "kissan tomato"],
    "Colgate MaxFresh 80g": ["toothpaste", "कोलगेट", "kolgate paste"],
    "Surfexcel powder 10rs": ["surf excel", "surf"],
    "Lux Soap 4x100g": ["sabun", "lux 100g", "lux 400g"],
    "0312 Leather Belt Rs 250": ["0312", "belt 250", "belt 240 wala"],
    "swiss roll": ["swiss roll cake"],
    "मंगलदीप अगरबत्ती": ["agarbatti", "mangaldeep"],
}


@pytest.mark.parametrize(("query", "name"), [(query, name) for name, queries in MATCHES.items() for query in queries])
def test_finds_the_one_product_meant(query, name):
    found = SHELF.find(query)
    assert (found.verdict, names(found)) == ("match", [name])


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_a_full_name_matches_itself(entry):
    found = SHELF.find(entry.name)
    assert (found.verdict, found.ids) == ("match", (entry.id,))


@pytest.mark.parametrize(
    ("query", "count"), [("atta", 3), ("आटा", 3), ("dal", 2), ("chana", 2), ("tel", 2), ("parle g", 2), ("lays", 2)]
)
def test_asks_when_several_fit(query, count):
    found = SHELF.find(query)
    assert (found.verdict, len(found.ids)) == ("ask", count)


@pytest.mark.parametrize("query", ["amul milk", "sunflower oil 1 kg", "lix"])
def test_a_doubtful_reading_is_a_question(query):
    found = SHELF.find(query)
    assert (found.verdict, len(found.ids)) == ("ask", 1)


@pytest.mark.parametrize(
    "query",
    [
        *("pepsi", "dove soap", "tata sugar", "amul cheese", "lux shampoo"),  # another brand or kind
        *("aashirvaad atta 2kg", "parle g 20 wala", "lays 50"),  # another size or price
        *("tomato", "doodh", "jeera powder", "sarson dana"),  # only the flavour, or another form
        *("saunth", "batter", "dalchini"),  # a real word that is spelt like a stocked one
        *("4 maggi", "10 munch", "sugar 2 kg", "egg 7", "parle g 10 packets"),  # a quantity
        *("", "  ", "???", "8901000000026", "maggi " * 40),
    ],
)
def test_finds_nothing(query):
    assert SHELF.find(query).verdict == "none"


def test_suggests_the_other_sizes():
    assert set(names(SHELF.find("aashirvaad atta 2kg"))[:2]) == {"Aashirvaad Atta 5kg", "Aashirvaad Atta 10kg"}


def test_reports_the_price_that_chose_the_pack():
    maggi = (IDS["Maggi Noodles 70g"],)
    assert SHELF.find("maggi 14 wala") == Resolution("match", maggi, 1400)
    assert SHELF.find("maggi rs 15") == Resolution("match", maggi, 1500)
    assert SHELF.find("maggi") == Resolution("match", maggi)


def test_offers_at_most_eight():
    soaps = Catalogue(Entry(grams, f"Soap {grams}g") for grams in range(1, 30))
    assert len(soaps.find("soap").ids) == 8


def test_names_that_differ_only_in_spacing_each_match_themselves():
    twins = Catalogue([Entry(1, "Kit Kat"), Entry(2, "KitKat"), Entry(3, "***")])
    assert [twins.find(name).ids for name in ("kit kat", "kitkat", "***")] == [(1,), (2,), (3,)]


def test_an_empty_catalogue_finds_nothing():
    assert Catalogue([]).find("sugar") == Resolution("none", ())


class TestAliases:
    shop = Catalogue(
        ENTRIES,
        {
            "atta": IDS["Aashirvaad Atta 5kg"],
            "amul butter": IDS["Amul Butter 100g"],
            "pappu special": IDS["Lays MM Rs30"],
            "तेल": IDS["Engine Mustard Oil 500ml"],
            "onion": IDS["Egg"],
            "gone": 999,
        },
    )

    @pytest.mark.parametrize(
        ("query", "name"),
        [
            *((query, "Aashirvaad Atta 5kg") for query in ("atta", "aata", "आटा", "wheat flour", "atta packet")),
            *((query, "Amul Butter 100g") for query in ("amul makhan", "अमूल बटर", "amul buter")),
            *((query, "Lays MM Rs30") for query in ("Pappu Special", "papu special", "pappu special 30 wala")),
            ("oil", "Engine Mustard Oil 500ml"),
        ],
    )
    def test_holds_in_any_spelling(self, query, name):
        found = self.shop.find(query)
        assert (found.verdict, names(found)) == ("match", [name])

    @pytest.mark.parametrize(
        ("query", "name"),
        [
            ("atta 10kg", "Aashirvaad Atta 10kg"),
            ("khula atta", "Wheat Flour Loose"),
            ("amul butter 290 wala", "Amul Butter 500g"),
            ("bada amul butter", "Amul Butter 500g"),
            ("sunflower oil", "Gold Winner Sunflower Oil 1L"),
            ("onion", "Onion"),
        ],
    )
    def test_gives_way_to_what_is_said(self, query, name):
        assert names(self.shop.find(query)) == [name]

    @pytest.mark.parametrize("query", ["pillsbury atta", "atta 2kg", "gone", "4 atta"])
    def test_does_not_stretch(self, query):
        assert self.shop.find(query).verdict == "none"


def test_threads_agree():
    queries = [query for queries in MATCHES.values() for query in queries]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Catalogue(ENTRIES).find, queries)) == list(map(SHELF.find, queries))


PIECES = ["atta", "5", "kg", "rs", "wala", "do", "sau", "½", "x", "0", "चीनी", "ं", "்", "-", "9" * 30, "1/2", "packet"]
TEXT = st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(name=TEXT, query=TEXT)
def test_any_name_and_query_are_safe(name, query):
    shop = Catalogue([*ENTRIES[:5], Entry(99, name)], {query + " q": 99})
    found = shop.find(query)
    assert len(found.ids) == 1 if found.verdict == "match" else len(found.ids) <= 8
    if name.strip():
        assert 99 in shop.find(name).ids


def test_a_name_that_holds_the_word_beats_those_that_only_its_maker_implies():
    goods = [("Frooti 150ml", 1000), ("Monaco 50g", 1000), ("Parle-G 90g", 1000), ("Krackjack 200g", 3000)]
    shelf = Catalogue(Entry(number, name, prices=(paise,)) for number, (name, paise) in enumerate(goods))
    for query, product in (("parle 10 wala", 2), ("parle monaco", 1), ("parle 30 wala", 3)):
        assert (shelf.find(query).verdict, shelf.find(query).ids) == ("match", (product,))
