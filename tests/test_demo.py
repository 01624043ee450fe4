from datetime import date, timedelta
from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from billing.audit import audit
from billing.demo import MAX_DAYS, seed_demo
from billing.models import DayClose, Invoice
from billing.services.bills import start_bill
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from khata.selectors import balance, balances, the_party
from khata.services.entries import give_credit
from store.books import Actor
from store.models import Batch, Shop
from store.selectors.catalogue import resolve, the_product
from store.selectors.shops import keeper
from store.services.prices import Prices
from store.services.products import add_product

pytestmark = pytest.mark.django_db

MEANT = {
    "Maggi": "Maggi 70g",
    "sugar": "Sugar",
    "Aashirvaad atta 5kg": "Aashirvaad Atta 5kg",
    "Amul butter": "Amul Butter 500g",
    "doodh": "Amul Taaza Milk 500ml",
    "chini": "Sugar",
    "jeera": "Jeera",
    "parle 10 wala": "Parle-G 90g",
}


def seed(*options):
    out = StringIO()
    call_command("seed", *options, stdout=out)
    return out.getvalue()


def assert_ready_for_the_script(shop):
    owner = Actor(keeper(shop), via="terminal")
    add_product(owner, name="Amul Butter 100g", prices=Prices(mrp_paise=62_00), rate_bp=1200)
    shop = owner.shop
    assert {said: the_product(shop, said).name for said in MEANT} == MEANT
    assert resolve(shop, "atta").verdict == "ask"
    bill = start_bill(owner)
    for said, count in (("sugar", 2), ("Aashirvaad atta 5kg", 1), ("Maggi", 6)):
        product = the_product(shop, said)
        assert product.stock_milli >= 10 * count * 1000
        add_line(owner, bill, Wanted(product, count * 1000))
    invoice = finish_bill(owner, bill)
    assert (invoice.total_paise, invoice.split.tax) == (457_00, 21_78)
    ramesh = the_party(shop, "Ramesh")
    assert (balance(ramesh), ramesh.credit_limit_paise) == (0, None)
    assert shop.products.filter(stock_milli__lte=F("reorder_milli")).count() in range(3, 12)
    soon = (owner.today, owner.today + timedelta(7))
    assert Batch.objects.filter(product__shop=shop, quantity_milli__gt=0, expires_on__range=soon).count() >= 3
    assert audit(shop) == []


def test_the_demo_is_a_stocked_regular_dealer_ready_for_the_script():
    shop = seed_demo()
    assert (shop.is_demo, shop.scheme, shop.products.count(), shop.parties.count()) == (True, "regular", 149, 19)
    assert not Invoice.objects.exists()
    assert_ready_for_the_script(shop)


@time_machine.travel("2027-04-02 00:10 +05:30")
def test_a_history_ends_yesterday_and_runs_across_the_financial_year():
    shop = seed_demo(history_days=3)
    days = [date(2027, 3, 30), date(2027, 3, 31), date(2027, 4, 1)]
    assert sorted(DayClose.objects.values_list("voucher__day", flat=True)) == days
    assert shop.vouchers.get(kind="opening").day < days[0]
    trade = {"sale", "return", "delivery", "payment", "expense", "float", "close", "reversal"}
    assert set(shop.vouchers.values_list("kind", flat=True)) >= trade
    owed = balances(shop)
    assert any(owed[supplier.pk] < 0 for supplier in shop.parties.filter(kind="supplier"))
    times = list(shop.vouchers.order_by("pk").values_list("created_at", flat=True))
    assert times == sorted(times)
    assert Invoice.objects.filter(number="INV/2728/000001").exists()
    assert_ready_for_the_script(shop)


def test_a_second_seed_changes_nothing_except_to_add_a_first_history():
    seed()
    shop = Shop.objects.get()
    add_product(Actor(keeper(shop), via="terminal"), name="Kite String")
    assert "nothing was changed" in seed()
    assert "bills since" in seed("--history", "1")
    entries = shop.vouchers.count()
    assert "nothing was changed" in seed("--history", "2")
    assert shop.vouchers.count() == entries
    assert shop.products.filter(name="Kite String").exists()
    assert shop.vouchers.get(kind="opening").day < timezone.localdate() - timedelta(MAX_DAYS)
    assert_ready_for_the_script(shop)


def test_no_history_is_written_under_the_owners_own_entries():
    shop = seed_demo()
    give_credit(Actor(keeper(shop), via="terminal"), the_party(shop, "Ramesh"), 500_00)
    assert "nothing was changed" in seed("--history", "1")
    assert not Invoice.objects.exists()


def test_reset_remakes_the_demo_and_leaves_a_real_shop_alone(owner):
    add_product(owner, name="Kite String")
    old = seed_demo(history_days=3)
    new = seed_demo(reset=True)
    assert set(Shop.objects.values_list("pk", flat=True)) == {owner.shop.pk, new.pk} and new.pk != old.pk
    assert not Invoice.objects.exists()
    assert [product.name for product in owner.shop.products.all()] == ["Kite String"]


def test_a_seed_that_is_stopped_leaves_nothing():
    def stop_after_a_day(days):
        yield days[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        seed_demo(history_days=2, progress=stop_after_a_day)
    assert not Shop.objects.exists()


@pytest.mark.parametrize("days", [-1, MAX_DAYS + 1, 10**30])
def test_an_absurd_history_is_refused(days):
    with pytest.raises(CommandError, match="between 0 and"):
        seed(f"--history={days}")
    assert not Shop.objects.exists()
