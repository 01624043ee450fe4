"""Whatever is typed, a parser gives a value or refuses. Nothing else escapes."""

import json
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import agentbot.tools  # noqa: F401
from agentbot import slash
from agentbot.dispatch import Malformed, read_call
from agentbot.inbox import MAX_TEXT
from agentbot.tools.arguments import read_discount, read_percent, read_rupees
from khata.importing.party_words import split_side
from store import checks, money, units
from store.errors import Refused
from store.importing import cells, formulas
from store.importing.tables import MAX_CELL, is_total
from store.measures import measure
from store.redaction import without_secrets
from store.spoken import Quantity, figures_in, parse_quantity, read_order
from tests.counter import stocked
from tests.limits.fuzzing import examples, jumbles, not_stuck

TYPED = [
    parse_quantity,
    figures_in,
    lambda text: read_order(text, lambda phrase: len(phrase) % 2 == 0),
    lambda text: measure(text, name="Atta 5kg", unit=units.PIECE),
    money.parse_rupees,
    read_rupees,
    read_percent,
    read_discount,
    checks.check_gstin,
    checks.check_phone,
    checks.check_state,
    lambda text: checks.check_text(text, "It", 100),
    without_secrets,
]
IN_CELLS = [
    cells.read_figure,
    lambda text: cells.read_figure(text, decimal_comma=True),
    cells.read_percent,
    cells.read_code,
    lambda text: cells.uses_decimal_comma([text]),
    formulas.defuse,
    split_side,
    is_total,
]
SCRIPTS = st.sampled_from([0x30, 0x966, 0xBE6, 0xFF10])  # the zeros of ASCII, Devanagari, Tamil and wide digits
COMMANDS = sorted(slash.READERS)
TERMS = ("maggi", "sugar", "Ramesh", "cost", "mrp", "gst", "total", "free", "from", "upi", "khata", "name")


def written_from(zero, text):
    return text.translate({0x30 + digit: zero + digit for digit in range(10)})


@pytest.fixture
def member(owner):
    stocked(owner, "Maggi 70g", 14)
    stocked(owner, "Sugar", 44, unit="kg")
    return owner.member


@examples(200)
@given(jumbles("GST", "Dr", "Cr", "total", "pcs", "27ABCDE1234F1Z0"))
def test_any_text_is_read_or_refused(text):
    for parser in TYPED + IN_CELLS:
        with suppress(Refused):
            parser(text)


@examples(100)
@given(st.one_of(st.integers(), st.floats(), st.booleans(), st.integers(10**20, 10**400)))
def test_any_number_from_the_model_is_exact_paise_or_refused(number):
    with suppress(Refused):
        assert Decimal(read_rupees(number)) == Decimal(str(number)) * 100
    with suppress(Refused):
        assert Decimal(read_percent(number)) == Decimal(str(number)) * 100


@examples(100)
@given(st.integers(0, money.MAX_PAISE), SCRIPTS)
def test_an_amount_reads_back_as_it_is_printed_in_any_digits(paise, zero):
    for text in (money.rupees(paise), money.figure(paise), str(money.to_rupees(paise))):
        assert read_rupees(written_from(zero, text)) == paise
        assert cells.read_figure(written_from(zero, text)).number * 100 == paise
    assert cells.read_figure(written_from(zero, money.signed(-paise))).number * 100 == -paise


@examples(100)
@given(st.integers(1, units.MAX_MILLI), st.sampled_from([units.KG, units.LITRE]), SCRIPTS, st.integers(1, 10**6))
def test_an_order_reads_back_with_its_quantity_and_rate(milli, unit, zero, paise):
    text = written_from(zero, f"{units.quantity(milli, unit)} sugar @ {money.rupees(paise)}")
    (line,) = read_order(text, lambda phrase: phrase == "sugar")
    assert (line.item, parse_quantity(line.quantity), line.rate_paise) == ("sugar", Quantity(milli, unit), paise)


@examples(100)
@given(st.text(st.characters(exclude_categories=())))
def test_checked_text_can_be_stored_and_a_defused_cell_comes_back(text):
    line = checks.check_text(text, "It", len(text))
    assert b"\0" not in line.encode()
    assert checks.check_text(line, "It", len(text)) == line
    assert formulas.restore(formulas.defuse(text)) == text


@examples(200)
@given(st.sampled_from([*COMMANDS, *["bill", "receive", "item", "paid"] * 8]), jumbles(*TERMS, size=9))
def test_any_slash_command_is_a_call_that_can_be_stored_or_is_refused(member, command, text):
    with suppress(Refused):
        json.dumps(slash.read(member, f"/{command} {checks.printable(text)}"), allow_nan=False)


LEAVES = st.one_of(st.none(), st.floats(), st.integers(), st.text(st.characters(exclude_categories=()), max_size=3))


@examples(60)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=2), inner), max_leaves=8))
def test_any_json_from_the_model_can_be_stored_or_is_sent_back(value):
    with suppress(Malformed):
        stored = json.dumps(read_call("stock", json.dumps({"items": value})), allow_nan=False, ensure_ascii=False)
        assert "\\u0000" not in stored.encode().decode().replace("\\\\", "")


RUNS = ["1", "11,", " ", "\n", ".", "-", "'", "ek sau ", "rs ", "a;", "क", ", cost 1"]


@pytest.mark.parametrize("run", RUNS)
def test_no_parser_is_held_up_by_the_longest_text_that_reaches_it(member, run):
    text = (run * MAX_TEXT)[: MAX_TEXT - 30] + "!"  # a pattern works hardest where it all but fits
    for parser in TYPED + IN_CELLS:
        with not_stuck(parser), suppress(Refused):
            parser(text if parser in TYPED else text[-MAX_CELL:])
    for start in [*(f"/{command} " for command in COMMANDS), "/receive 1 maggi, cost", "/change maggi, cost"]:
        with not_stuck(start), suppress(Refused):
            slash.read(member, start + text)
