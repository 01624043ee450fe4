"""What an import leaves for the owner: rates to confirm and shelves to count."""

import pytest

from store.errors import Refused
from store.selectors.rates import unrated_groups
from store.selectors.shelves import to_count
from store.services.rates import confirm_rates
from store.services.shelves import count_shelf
from store.services.stock import Arrival, receive_stock
from tests.counter import stocked

CATALOGUE = """name,unit,price,gst,hsn
Toor Dal,kg,160,,
Parle-G Biscuits 100g,pcs,10,,
Marie Biscuits 200g,pcs,30,,19053100
Lux Soap 100g,pcs,35,,
Zorblat,pcs,5,,
Good Day Biscuits 60g,pcs,10,18,
"""


def test_unknown_rates_are_grouped_by_the_rate_suggested(owner, bring):
    bring(CATALOGUE)
    groups = unrated_groups(owner.shop)
    assert [(group.rate_bp, group.count, len(group.kinds)) for group in groups] == [
        (0, 1, 1),
        (500, 3, 2),
        (None, 1, 0),
    ]
    assert groups[1].samples == ["Parle-G Biscuits 100g", "Lux Soap 100g", "Marie Biscuits 200g"]


def test_confirming_fills_only_unknown_rates_and_only_blank_hsns_that_agree(owner, outsider, bring, shelf):
    bring(CATALOGUE)
    theirs = stocked(outsider, "Marie Biscuits", 10, gst=None)
    ids = [*shelf("pk"), theirs.pk]
    assert [confirm_rates(owner, ids, 500), confirm_rates(owner, ids, 1800)] == [5, 0]
    assert shelf("rates__rate_bp") == [500, 500, 500, 500, 500, 1800]
    assert shelf("hsn") == ["", "1905", "19053100", "3401", "", ""]
    assert (unrated_groups(owner.shop), theirs.rates.count()) == ([], 0)


def test_only_an_owner_confirms_and_only_a_slab(owner, staff):
    with pytest.raises(Refused, match="Only an owner"):
        confirm_rates(staff, [], 500)
    with pytest.raises(Refused, match="not a slab"):
        confirm_rates(owner, [], 1200)


def test_negative_stock_stays_on_the_list_until_counted_or_received(owner, bring):
    content = "name,price,stock\nA1,5,-3\nB2,5,-1\nC3,5,-8\nD4,5,-2\nE5,5,0\nF6,5,4\n"
    bring(content)
    empty, found, delivered, waiting = to_count(owner.shop)
    count_shelf(owner, [(empty, 0)])
    count_shelf(owner, [(found, 2000)])
    receive_stock(owner, [Arrival(delivered, 1000)])
    assert not bring(content).report.changes
    assert list(to_count(owner.shop)) == [waiting]
    bring("name,stock\nD4,6\nE5,-1\n")
    assert [product.name for product in to_count(owner.shop)] == ["E5"]


def test_a_changed_price_below_cost_comes_in_unapproved(bring, shelf):
    bring("name,price,cost\nTea,10,8\nSalt,20,15\n")
    bring("name,price\nTea,7\nSalt,21\n")
    assert shelf("price_paise", "loss_approved") == [(700, False), (2100, False)]
