"""How many SQL statements a tool call takes, savepoints included. None grows with the number of lines."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentbot.dispatch import ready
from agentbot.models import Update
from agentbot.toolbox import Context
from billing.audit import audit
from store.selectors.indexes import catalogue
from tests.counter import stocked

COLOURS = ("Red", "Green", "Blue", "White", "Black")
NAMES = [f"{colour} {goods}" for colour in COLOURS for goods in ("Comb", "Bucket", "Candle", "Broom")]


@pytest.fixture
def call(owner, keypad):
    """Runs a tool in a shop that has traded already, and returns its first card and the statements it took."""
    for name in NAMES:
        stocked(owner, name, 20, mrp=20, cost=10)
    for line in ("/bill 1 maggi", "/done upi", "/bill 1 maggi", "/done cash", "/credit Ramesh 900", "/paid Ramesh 1"):
        keypad.say(line)
    ctx = Context(replace(owner, via="terminal"), Update.objects.latest("pk"))
    ctx.update.member = owner.member

    def run(tool, **arguments):
        catalogue(owner.shop)
        with CaptureQueriesContext(connection) as statements:
            cards = ready(ctx, tool, arguments)()
        assert not cards[0].asks
        return cards[0], len(statements)

    yield run
    assert audit(owner.shop) == []


def order(count, **terms):
    return [{"item": name, "qty": str(at + 1), **terms} for at, name in enumerate(NAMES[:count])]


@pytest.mark.parametrize("lines", [1, 20])
def test_a_bill_is_opened_finished_and_undone_in_a_fixed_few(call, lines):
    card, opening = call("bill", items=order(lines), pay=[{"mode": "upi"}])
    card, finishing = call("bill", **card.buttons[0].arguments)
    assert card.text.count(" × ") == lines
    card, undoing = call("undo", **card.buttons[1].arguments)
    assert "Undone" in card.text
    assert (opening, finishing, undoing) == (14, 29, 24)


@pytest.mark.parametrize("lines", [1, 20])
def test_a_sale_on_khata_in_one_message_takes_a_fixed_few(call, lines):
    card, selling = call("bill", items=order(lines), customer="Ramesh", pay=[{"mode": "khata"}], then="finish")
    assert ("Ramesh owed" in card.text, selling) == (True, 39)


@pytest.mark.parametrize("lines", [1, 20])
def test_a_delivery_takes_a_fixed_few(call, lines):
    card, receiving = call("receive", items=order(lines, cost=12, mrp=22))
    assert (card.text.count("₹22") >= lines, receiving) == (True, 25)


def test_khata_entries_and_a_look_at_the_stock_take_a_few(call):
    counts = [call("khata", name="Ramesh", do=act, amount=50)[1] for act in ("credit", "got")]
    assert (*counts, call("stock", items=["sugar"])[1]) == (15, 17, 4)
