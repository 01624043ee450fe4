import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.spoken import OrderLine, parse_quantity, read_order
from tests.resolver.shelf import BARCODE, ENTRIES, is_product

LINES = {
    "2kg sugar": OrderLine("sugar", "2kg"),
    "sugar 2 kg": OrderLine("sugar", "2 kg"),
    "sugar2kg": OrderLine("sugar", "2kg"),
    "dedh kilo chini": OrderLine("chini", "dedh kilo"),
    "do pav chini": OrderLine("chini", "do pav"),
    "२ किलो चीनी": OrderLine("चीनी", "२ किलो"),
    "1 1/2 kg toor dal": OrderLine("toor dal", "1 1/2 kg"),
    "maggi": OrderLine("maggi"),
    "4 maggi": OrderLine("maggi", "4"),
    "4maggi": OrderLine("maggi", "4"),
    "maggi x4": OrderLine("maggi", "4"),
    "maggi×4": OrderLine("maggi", "4"),
    "maggi * 14": OrderLine("maggi", "14"),
    "4 x maggi": OrderLine("maggi", "4"),
    "maggi - 4": OrderLine("maggi", "4"),
    "maggi 4": OrderLine("maggi", "4"),
    "maggi x 14": OrderLine("maggi", "14"),
    "egg 7": OrderLine("egg", "7"),
    "1 darjan ande": OrderLine("ande", "1 darjan"),
    "50 packets of maggi": OrderLine("maggi", "50 packets"),
    "2 peti maggi": OrderLine("maggi", "2 peti"),
    "parle g 10 packets": OrderLine("parle g", "10 packets"),
    "0 maggi": OrderLine("maggi", "0"),
    "-2 maggi": OrderLine("maggi", "-2"),
    "maggi -14": OrderLine("maggi", "-14"),
    "-5 star": OrderLine("star", "-5"),
    # Numbers that belong to the name.
    "5 star": OrderLine("5 star"),
    "2 5 star": OrderLine("5 star", "2"),
    "5 5 star": OrderLine("5 star", "5"),
    "5 star 2": OrderLine("5 star", "2"),
    "50 50 biscuit": OrderLine("50 50 biscuit"),
    "7up": OrderLine("7up"),
    "2 7up": OrderLine("7up", "2"),
    "10 munch": OrderLine("munch", "10"),
    "aashirvaad atta 5kg": OrderLine("aashirvaad atta 5kg"),
    "1 aashirvaad atta 5kg": OrderLine("aashirvaad atta 5kg", "1"),
    "3 parle g 10 wala": OrderLine("parle g 10 wala", "3"),
    "10 ka parle g": OrderLine("10 ka parle g"),
    "2 pav bhaji masala": OrderLine("pav bhaji masala", "2"),
    "2 0312 Leather Belt Rs 250": OrderLine("0312 Leather Belt Rs 250", "2"),
    BARCODE: OrderLine(BARCODE),
    f"{BARCODE} 3": OrderLine(BARCODE, "3"),
    # A weight of what is sold loose is not the pack of that size.
    "chawal 1 kg": OrderLine("chawal", "1 kg"),
    "chawal 60 wala 5 kg": OrderLine("chawal 60 wala", "5 kg"),
    # Amounts and rates.
    "20 ka jeera": OrderLine("jeera", amount_paise=2000),
    "jeera ₹20": OrderLine("jeera", amount_paise=2000),
    "jeera rs 20.50": OrderLine("jeera", amount_paise=2050),
    "ajwain 10 ka": OrderLine("ajwain", amount_paise=1000),
    "bees rupaye ki chini": OrderLine("chini", amount_paise=2000),
    "45 ki chini": OrderLine("chini", amount_paise=4500),
    "toor dal ₹1,200": OrderLine("toor dal", amount_paise=120000),
    "jeera ₹-20": OrderLine("jeera", amount_paise=-2000),
    "2 kilo chini 85 rupaye": OrderLine("chini", "2 kilo", amount_paise=8500),
    "2 maggi @ 13": OrderLine("maggi", "2", rate_paise=1300),
    "sugar 2kg @₹42/kg": OrderLine("sugar", "2kg", rate_paise=4200),
    "2 किलो चीनी 56 रुपए किलो": OrderLine("चीनी", "2 किलो", rate_paise=5600),
    # Not stocked: the item keeps its words, to be asked about.
    "2 pepsi": OrderLine("pepsi", "2"),
    "3 parle g 20 wala": OrderLine("parle g 20 wala", "3"),
    "parle g 20 wala": OrderLine("parle g 20 wala"),
    "garbage bag": OrderLine("garbage bag"),
    "2 pav": OrderLine("pav", "2"),
    "8901000000026": OrderLine("8901000000026"),
}


@pytest.mark.parametrize(("text", "line"), LINES.items())
def test_reads_a_line(text, line):
    assert read_order(text, is_product) == [line]


def test_lines_are_split_at_commas_semicolons_and_newlines():
    lines = read_order("2kg sugar,4 maggi; egg 6,2 7up\n\n, ", is_product)
    assert [(line.item, line.quantity) for line in lines] == [
        ("sugar", "2kg"),
        ("maggi", "4"),
        ("egg", "6"),
        ("7up", "2"),
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(ENTRIES), st.integers(1, 60), st.sampled_from(["{count} {name}", "{name} x{count}"]))
def test_a_full_name_survives_any_count(entry, count, form):
    name = " ".join(entry.name.split())
    assert read_order(name, is_product) == [OrderLine(name)]
    assert read_order(form.format(count=count, name=name), is_product) == [OrderLine(name, str(count))]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=40) | st.lists(st.sampled_from(" ".join(LINES).split()), max_size=6).map(" ".join))
def test_every_line_has_an_item_and_a_readable_quantity(text):
    for line in read_order(text, is_product):
        assert line.item
        assert not line.quantity or parse_quantity(line.quantity)
