from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store import units
from store.spoken import Quantity, figures_in, parse_quantity

QUANTITIES = {
    (2000, None): ["2", "२", "௨", "two", "do", "दो", "rendu", "ரெண்டு", "x2", "2x", " 2.0 "],
    (250, None): ["paav", "पाव", "kaal", "quarter", "¼", ".25"],
    (500, None): ["do pav", "aadha", "half", "1/2"],
    (125, None): ["aadha pav"],
    (1500, None): ["1½", "1 1/2", "dedh", "one and a half"],
    (2250, None): ["sawa do"],
    (1750, None): ["paune do"],
    (25000, None): ["twenty five", "twenty-five", "pachees", "irubathi anju"],
    (120000, None): ["ek sau bees", "one hundred and twenty"],
    (1200000, None): ["1,200"],
    (1500, "kg"): ["1.5 kg", "dedh kilo", "डेढ़ किलो", "1 kg 500 g", "onnarai kilo", "1500GM"],
    (500, "kg"): ["½ kg", "1/2kg", "arai kilo", "அரை கிலோ", "half a kilo", "paanch sau gram"],
    (250, "kg"): ["250g", "dhai sau gram", "paav kilo", "irunoothi ambadhu gram", "250 gms."],
    (350, "kg"): ["sadhe teen sau gram"],
    (175, "kg"): ["paune do sau gram"],
    (1000, "kg"): ["kilo", "a kilo"],
    (100000, "kg"): ["1 quintal"],
    (200, "litre"): ["200 ml", "0.2L"],
    (12000, "piece"): ["1 darjan", "a dozen", "1 dozen packets"],
    (6000, "piece"): ["aadha darjan", "3 jodi", "6pcs"],
    (50000, "piece"): ["50 packets"],
    (2000, "carton"): ["2 peti", "do bori", "rendu moottai"],
    (0, None): ["0", "zero"],
    (-2000, "kg"): ["-2 kg", "minus two kilo", "−2kg"],
}


@pytest.mark.parametrize(("text", "read"), [(text, read) for read, texts in QUANTITIES.items() for text in texts])
def test_reads_a_quantity(text, read):
    assert parse_quantity(text) == Quantity(*read)


@pytest.mark.parametrize(
    "text",
    [
        *("", "some", "dahi", "g", "1e999", "nan", "inf", "9" * 500, "9" * 20, "0.0001", "0.5 g", "1/0", "1/3"),
        *("2 3", "2-3", "2,5", "2%", "₹2", "10+1", "1.2.3", "2 kg sugar", "1 kg 2 litre", "--2", "do teen", "sadhe"),
    ],
)
def test_unreadable(text):
    assert parse_quantity(text) is None


@settings(derandomize=True, deadline=None)
@given(st.integers(-units.MAX_MILLI, units.MAX_MILLI), st.sampled_from([units.KG, units.LITRE]))
def test_reads_what_a_card_prints(milli, unit):
    assert parse_quantity(units.quantity(milli, unit)) == Quantity(milli, unit)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text() | st.lists(st.sampled_from(["sau", "do", "sawa", "pav", "kg", "1/2", "9", "and", "lakh"])).map(" ".join)
)
def test_never_raises(text):
    parse_quantity(text)
    figures_in(text)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Total ₹1,240.50 for 3 items.", ["1240.50", "3"]),
        ("Rs.20, ५० and 1,00,000", ["20", "50", "100000"]),
        ("ten kg left", ["10"]),
        ("paanch sau rupaye", ["500"]),
        ("Rs five hundred", ["500"]),
        ("1½ kg and 2 lakh", ["1.5", "200000"]),
        ("on 02/01/2027", ["2", "1", "2027"]),
        ("2,3 or 4", ["2", "3", "4"]),
        ("maggi de do", []),
        ("which one?", []),
        ("in that case, a packet", []),
    ],
)
def test_figures_in(text, figures):
    assert figures_in(text) == set(map(Decimal, figures))
