"""A shop's index follows its catalogue product by product, and always answers as one built afresh would."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
from cachetools import LRUCache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.services.undo import undo
from store.books import all_or_nothing
from store.errors import Refused
from store.models import Shop
from store.resolver import Catalogue, Entry
from store.selectors import indexes
from store.selectors.catalogue import resolve
from store.services import editions
from store.services.prices import Prices, set_prices
from store.services.products import Details, add_product, describe_product, forget_alias, set_alias
from store.services.stock import Arrival, receive_stock
from tests.counter import approving, sell, stocked

BRANDS, GOODS = ("Amul", "Zorbex", "Kwalitee", "Tata"), ("Butter", "Salt", "Tea", "Frumbles")
SAYINGS = [
    *BRANDS, *GOODS, "zorbeks", "frumbels", "namak", "tea 20 wala", "salt 30 wala", "yellow one", "890", "kwality tee",
    *(f"{brand} {goods}" for brand in BRANDS for goods in GOODS),
]  # fmt: skip


def found(shop, said):
    resolution = resolve(shop, said)
    return resolution.ids if resolution.verdict == "match" else None


@pytest.mark.parametrize("seed", range(5))
def test_a_revised_catalogue_answers_as_a_new_one_and_the_old_is_untouched(seed):
    dice, entries, aliases = Random(seed), {}, {}
    revised = Catalogue([])
    for _change in range(30):
        pk, old, answers = dice.randrange(1, 12), revised, [revised.find(said) for said in SAYINGS]
        entries.pop(pk, None)
        aliases = {phrase: product for phrase, product in aliases.items() if product != pk}
        if dice.random() < 0.75:
            name = f"{dice.choice(BRANDS)} {dice.choice(GOODS)} {pk}00g"
            entries[pk] = Entry(pk, name, prices=(dice.choice((20_00, 30_00)),), barcode=dice.choice(("", "890")))
            aliases.setdefault("yellow one", pk)
        its_aliases = {phrase: product for phrase, product in aliases.items() if product == pk}
        revised = old.revised([pk], [entries[pk]] if pk in entries else [], its_aliases)
        afresh = Catalogue(entries.values(), aliases)
        assert [revised.find(said) for said in SAYINGS] == [afresh.find(said) for said in SAYINGS]
        assert [old.find(said) for said in SAYINGS] == answers


def test_a_change_is_caught_up_by_reading_only_that_product(owner):
    stocked(owner, "Sugar", 44)
    assert not found(owner.shop, "maggi")
    maggi = add_product(owner, name="Maggi 70g")
    with CaptureQueriesContext(connection) as statements:
        assert found(owner.shop, "maggi") == (maggi.pk,)
    _log, *reads = (each["sql"] for each in statements)
    assert [f"IN ({maggi.pk})" in sql for sql in reads] == [True] * 3


def test_names_prices_and_aliases_are_followed(owner):
    small, large = stocked(owner, "Parle-G 45g", 5), stocked(owner, "Parle-G 90g", 10)
    assert not found(owner.shop, "parle 12 wala")
    set_prices(owner, large, Prices(12_00))
    assert found(owner.shop, "parle 12 wala") == (large.pk,)
    for product in (small, large):
        set_alias(owner, "usual", product)
        assert found(owner.shop, "usual") == (product.pk,)
    forget_alias(owner, "usual")
    assert not found(owner.shop, "usual")
    describe_product(owner, small, Details(name="Krackjack 45g"))
    assert (found(owner.shop, "parle"), found(owner.shop, "krackjack")) == ((large.pk,), (small.pk,))


def test_an_older_price_names_a_product_only_while_those_packs_are_on_the_shelf(owner):
    maggi = stocked(owner, "Maggi 70g", 14, mrp=14, stock=2)
    receive_stock(owner, [Arrival(maggi, 5000, mrp_paise=15_00)])
    assert found(owner.shop, "maggi 14 wala") == found(owner.shop, "maggi 15 wala") == (maggi.pk,)
    sale = sell(owner, (maggi, 2))
    assert not found(owner.shop, "maggi 14 wala")
    approving(owner, undo, sale.voucher)
    assert found(owner.shop, "maggi 14 wala") == (maggi.pk,)


@pytest.mark.parametrize("then_added", [[], ["Tea 250g"]])
def test_a_change_that_was_rolled_back_is_forgotten(owner, then_added):
    assert not found(owner.shop, "maggi")
    with suppress(Refused), all_or_nothing(owner):
        add_product(owner, name="Maggi 70g")
        assert found(owner.shop, "maggi")
        raise Refused("No.")
    added = [add_product(owner, name=name).pk for name in then_added]  # on SQLite, under the very same id
    assert (found(owner.shop, "maggi"), list(found(owner.shop, "tea") or ())) == (None, added)


@pytest.mark.parametrize("limit", ["MAX_EDITIONS", "MAX_PRODUCTS"])
def test_more_changes_than_the_log_holds_are_all_seen(owner, monkeypatch, limit):
    monkeypatch.setattr(editions, limit, {"MAX_EDITIONS": 2, "MAX_PRODUCTS": 0}[limit])
    assert not found(owner.shop, "butter")
    added = [add_product(owner, name=name).pk for name in GOODS]
    assert [found(owner.shop, name) for name in GOODS] == [(pk,) for pk in added]


@pytest.mark.django_db(transaction=True)
def test_another_thread_sees_a_product_only_once_it_is_committed(owner):
    def look():
        try:
            return found(Shop.objects.get(pk=owner.shop.pk), "maggi")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other:
        with all_or_nothing(owner):
            maggi = add_product(owner, name="Maggi 70g")
            assert found(owner.shop, "maggi") == (maggi.pk,)
            assert other.submit(look).result() is None
            assert found(owner.shop, "maggi") == (maggi.pk,)
        assert other.submit(look).result() == (maggi.pk,)


def test_shops_take_turns_when_there_is_room_for_only_one(owner, outsider, monkeypatch):
    monkeypatch.setattr(indexes, "_kept", LRUCache(60, indexes._kept.getsizeof))
    ours, theirs = (add_product(actor, name="Maggi 70g") for actor in (owner, outsider))
    for actor, product in ((owner, ours), (outsider, theirs), (owner, ours)):
        assert found(actor.shop, "maggi") == (product.pk,)
        assert list(indexes._kept) == [actor.shop.pk]
