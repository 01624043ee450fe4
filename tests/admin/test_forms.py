from dataclasses import replace
from datetime import timedelta
from threading import Barrier, Thread

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test import Client
from django.utils import timezone

from agentbot.models import Reply
from billing.models import Purchase
from billing.services.bills import start_bill
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from khata.selectors import balance
from khata.services.entries import give_credit
from khata.services.parties import open_khata
from store.models import Product, Voucher
from store.services.prices import Prices, set_prices
from tests.admin.conftest import signed_in, submit
from tests.counter import approving, stock_of, stocked


@pytest.fixture
def sugar(owner):
    return stocked(owner, "Sugar", 44, cost="37.13", unit="kg", stock=10)


@pytest.fixture
def ramesh(owner):
    party = open_khata(owner, name="Ramesh")
    give_credit(owner, party, 500_00)
    return party


def edit(product):
    return f"/admin/edit-product/{product.pk}/"


def test_a_product_is_added_with_unknowns_left_unknown(browser):
    page = submit(browser, "/admin/add-product/", name="Toor Dal", unit="kg", price="₹1,250.50", reorder="500 g")
    dal = Product.objects.get()
    assert (dal.price_paise, dal.cost_paise, dal.reorder_milli, dal.rates.count()) == (1250_50, None, 500, 0)
    assert "Added Toor Dal." in page.text


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"price": "15", "mrp": "14"}, "above its MRP"),
        ({"price": "cheap"}, "Write an amount"),
        ({"price": "1.005"}, "finer than one paisa"),
        ({"price": "-4"}, "more than zero"),
        ({"hsn": "1"}, "4, 6 or 8 digits"),
        ({"carton": "2.5"}, "whole packets"),
        ({"name": "sugar"}, "already in your catalogue"),
        ({"ticket": ""}, "Open it again"),
    ],
)
def test_a_refusal_shows_on_the_form_and_nothing_is_written(browser, sugar, typed, problem):
    assert problem in submit(browser, "/admin/add-product/", **{"name": "Maggi 70g", **typed}).text
    assert (Product.objects.count(), LogEntry.objects.count()) == (1, 0)


def test_an_edit_goes_through_the_services_and_into_the_owners_log(browser, sugar):
    submit(browser, edit(sugar), price="46", rate="0", barcode="8901", reorder="2 kg")
    sugar.refresh_from_db()
    assert (sugar.price_paise, sugar.barcode, sugar.reorder_milli) == (46_00, "8901", 2000)
    assert sugar.rate_on(timezone.localdate()) == 0
    assert sugar.price_changes.get().voucher.via == "admin"
    assert "Sugar: Selling price 44 → 46; GST 5% → 0%" in browser.get("/admin/admin/logentry/").text


def test_a_form_left_open_does_not_put_back_an_old_price(owner, browser, sugar):
    form = browser.get(edit(sugar))
    set_prices(owner, sugar, Prices(48_00))
    submit(browser, form, hsn="1701")
    sugar.refresh_from_db()
    assert (sugar.price_paise, sugar.hsn) == (48_00, "1701")


def test_an_edit_is_all_or_nothing(browser, sugar):
    assert "still has 10 kg in stock" in submit(browser, edit(sugar), price="46", archived="on").text
    assert "not emptied" in submit(browser, edit(sugar), price="").text
    assert "Nothing was changed" in submit(browser, edit(sugar)).text
    assert not sugar.price_changes.exists()


def test_each_question_is_confirmed_in_turn(browser, sugar):
    first = submit(browser, "/admin/add-product/", name="Chini", unit="kg", price="30", cost="35")
    assert "You already have Sugar" in first.text
    second = submit(browser, first, press="confirm")
    assert "Sell it at a loss?" in second.text
    assert Product.objects.count() == 1
    submit(browser, second, press="confirm")
    assert Product.objects.get(name="Chini").loss_approved


def test_a_confirmation_fits_only_what_was_asked_and_only_for_a_while(browser, sugar):
    asked = submit(browser, edit(sugar), price="30")
    token = asked.context["confirm"]
    assert "Sugar at ₹20 is below" in submit(browser, asked, press="confirm", price="20").text
    assert "Sell it at a loss?" in submit(browser, asked, confirm=token[:-3] + "abc").text
    with time_machine.travel(timezone.now() + timedelta(minutes=46)):
        assert "Sell it at a loss?" in submit(browser, asked, press="confirm").text
    assert not sugar.price_changes.exists()
    submit(browser, asked, press="confirm")
    assert sugar.price_changes.get().after["price_paise"] == 30_00


def test_staff_are_told_to_ask_an_owner_and_cannot_borrow_an_owners_yes(browser, staff, ramesh):
    url = f"/admin/undo/{ramesh.transfers.get().voucher_id}/"
    owners, helper = submit(browser, url), signed_in(staff)
    page = helper.post(url, owners.sent | {"confirm": owners.context["confirm"]})
    assert "Only an owner can agree" in page.text
    assert 'name="confirm"' not in page.text
    assert balance(ramesh) == 500_00
    submit(browser, owners, press="confirm")
    assert balance(ramesh) == 0


def test_staff_change_a_barcode_but_neither_a_price_nor_a_cost(staff, sugar):
    helper = signed_in(staff)
    page = submit(helper, edit(sugar), price="30")
    assert "Only an owner can agree" in page.text
    assert "37.13" not in page.text
    submit(helper, edit(sugar), barcode="8901", cost="1")
    sugar.refresh_from_db()
    assert (sugar.price_paise, sugar.cost_paise, sugar.barcode) == (44_00, 37_13, "8901")


def test_a_delivery_brings_stock_and_a_new_suppliers_dues(owner, browser, sugar):
    maggi = stocked(owner, "Maggi 70g", 14, stock=0)
    lines = {"item0": "chini", "quantity0": "5 kg", "cost0": "40", "item2": "maggi", "quantity2": "10", "cost2": "12"}
    asked = submit(browser, "/admin/receive/", **lines, supplier="Agarwal", mode="upi", paid="100")
    assert stock_of(sugar) == 10
    submit(browser, asked, press="confirm")
    purchase = Purchase.objects.get()
    assert (stock_of(sugar), stock_of(maggi), purchase.total_paise) == (15, 10, 320_00)
    assert balance(purchase.supplier) == -220_00


def test_a_doubtful_line_of_a_delivery_offers_its_candidates(owner, browser, sugar):
    for size in ("100g", "500g"):
        stocked(owner, f"Amul Butter {size}", 58)
    page = submit(browser, "/admin/receive/", item0="sugar", quantity0="1", item1="butter", quantity1="2")
    assert sorted(page.context["form"].guesses["item1"]) == ["Amul Butter 100g", "Amul Butter 500g"]
    assert "Say which goods" in submit(browser, "/admin/receive/").text
    assert "more than zero" in submit(browser, "/admin/receive/", item0="sugar", quantity0="1", cost0="-4").text
    assert stock_of(sugar) == 10


def test_a_delivery_asks_whether_it_holds_what_was_sold_early(owner, browser):
    tea, bill = stocked(owner, "Tea", 100, stock=0), start_bill(owner)
    approving(owner, add_line, bill, Wanted(tea, 2000))
    approving(owner, finish_bill, bill)
    asked = submit(browser, "/admin/receive/", item0="Tea", quantity0="10")
    assert "Was that from this delivery?" in asked.text
    submit(browser, asked, found0="yes")
    assert stock_of(tea) == 8


def test_a_form_sent_twice_posts_once_and_a_fresh_one_asks(browser, ramesh):
    form = browser.get(f"/admin/payment/?party={ramesh.pk}")
    submit(browser, form, amount="100")
    assert "recorded once" in submit(browser, form, amount="100").text
    assert (balance(ramesh), LogEntry.objects.count()) == (400_00, 1)
    again = submit(browser, "/admin/payment/", party=ramesh.pk, amount="100")
    for _twice in range(2):
        submit(browser, again, press="confirm")
    assert balance(ramesh) == 300_00


@pytest.mark.django_db(transaction=True)
def test_a_double_click_that_races_itself_posts_once(browser, ramesh):
    sent = {"ticket": "same", "party": ramesh.pk, "amount": "100", "way": "got", "mode": "cash"}
    start, codes = Barrier(2), []

    def click():
        client = Client()
        client.cookies.update(browser.cookies)
        start.wait()
        codes.append(client.post("/admin/payment/", sent).status_code)
        connection.close()

    clicks = [Thread(target=click) for _each in range(2)]
    for step in (Thread.start, Thread.join):
        for thread in clicks:
            step(thread)
    assert (codes, balance(ramesh)) == ([302, 302], 400_00)


def test_a_payment_names_only_someone_the_member_may_see(owner, staff, outsider, ramesh):
    supplier = open_khata(owner, name="Agarwal", kind="supplier")
    for actor, party in ((staff, supplier), (outsider, ramesh)):
        assert "valid choice" in submit(signed_in(actor), "/admin/payment/", party=party.pk, amount="5").text
    assert not Voucher.objects.filter(via="admin").exists()


def test_the_owner_hears_when_staff_undo_their_own_entry(owner, staff, ramesh):
    entry = give_credit(replace(staff, via="admin"), ramesh, 70_00)
    submit(signed_in(staff), f"/admin/undo/{entry.pk}/", reason="wrong person")
    assert (balance(ramesh), Voucher.objects.get(reverses=entry).note) == (500_00, "wrong person")
    assert "Helper undid their own entry" in Reply.objects.get(member=owner.member).html
