import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.resolver import goods_words, name_key, pack_size


@pytest.mark.parametrize(
    "spellings",
    [
        ("Tata Salt 1kg", "tata  salt 1 Kg", "Salt, Tata (1000 gm)"),
        ("Lays Rs.20", "Lay's 20rs", "LAYS ₹20", "lays 20/-"),
        ("Parle-G 45g", "parle g 45 G"),
        ("Hide & Seek", "hide and seek"),
        ("Milk ½ L", "milk 500ml", "Milk 0.5 ltr"),
        ("प्याज़ २ किलो", "प्याज 2kg"),
    ],
)
def test_one_product_has_one_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("चीनी", "चना"),
        ("तेल", "तिल"),
        ("Sugar", "Chini"),
        ("Lays Rs.20", "Lays Rs.30"),
        ("Lays Rs.20", "Lays 20g"),
        ("Oil 15kg", "Oil 15L"),
        ("Biscuit 62.8g", "Biscuit 63g"),
        ("Soap 4x100g", "Soap 100g"),
        ("Pen 5 pack 10", "Pen 10 pack 5"),
        ("Vitamin B+", "Vitamin B"),
        ("***", "###"),
    ],
)
def test_different_goods_have_different_keys(pair):
    assert name_key(pair[0]) != name_key(pair[1])


def test_stored_keys_do_not_change():
    assert name_key("Parle-G 5 Star 0.25 Kg Rs.10") == "g parle star 5 250g ₹1000"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(min_size=1, max_size=150).filter(str.strip) | st.sampled_from(["ﷺ" * 150, "1l" * 75, "9" * 150]))
def test_a_key_fits_its_column(name):
    assert 0 < len(name_key(name)) <= 250


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Aashirvaad Atta 5kg", (5000, "kg")),
        ("Frooti 150 ML Rs.10", (150, "litre")),
        ("Oil 1.5ltr", (1500, "litre")),
        ("Soap 4X125GM", (500, "kg")),
        ("Stars 68.9G (620.1G)", (69, "kg")),
        ("आटा ५ किलो", (5000, "kg")),
        ("Parle-G", None),
        ("Scale 30cm", None),
        ("Sample 0g", None),
    ],
)
def test_pack_size(name, size):
    assert pack_size(name) == size


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Amul Makhan 100g", {"amul", "butter"}),
        ("Cumin Seeds", {"cumin", "seed"}),
        ("सरसों का तेल Rs.95", {"mustard", "oil"}),
        ("Potatoes 20", {"potato"}),
    ],
)
def test_goods_words(name, words):
    assert goods_words(name) == words
