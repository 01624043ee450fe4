"""Suppliers, shelves, the drawer and khata, from the chat."""

from datetime import timedelta
from urllib.parse import unquote

import pytest

from agentbot.models import Reply
from billing.audit import audit
from billing.models import DayClose, Invoice, Purchase
from khata.models import Party
from khata.selectors import account_balance, balance
from khata.services.parties import PartyDetails, describe_party, open_khata
from store.services.shops import set_details
from tests.counter import stock_of, stocked
from tests.fakes.model import call, last

PARLE = {"item": "parle g 25 wala", "qty": "2 peti", "carton": "96", "free": "8"}


@pytest.fixture
def agarwal(owner):
    return open_khata(owner, name="Agarwal Traders", kind="supplier")


@pytest.fixture
def parle(owner):
    return stocked(owner, "Parle-G 250g", 25, mrp=25, stock=0)


@pytest.fixture(autouse=True)
def books_agree(owner):
    yield
    assert audit(owner.shop) == []


def test_a_day_expects_6460_and_is_50_short(phone, model, owner, agarwal, parle):
    stocked(owner, "Ghee Tin", 8100)
    stocked(owner, "Oil 5L", 740)
    stocked(owner, "Soap", 60)
    split = [{"mode": "cash", "amount": 300}, {"mode": "upi", "amount": 200}, {"mode": "khata"}]
    day = [
        last("expense", kind="opening", amount=2000),
        last("khata", name="Ramesh", do="credit", amount=1300, note="taken by his son"),
        last("bill", items=[{"item": "oil"}], customer="Ramesh", pay=split, then="finish"),
        last("bill", items=[{"item": "ghee"}, {"item": "soap"}], total=8100, pay=[{"mode": "cash", "amount": 8500}]),
        last("bill", bill="1", items=[{"item": "soap", "op": "drop"}], discount="0", then="finish"),
        last("bill", items=[{"item": "soap"}], pay=[{"mode": "upi"}], then="finish"),
        last("receive", items=[PARLE], supplier="Agarwal", number="a-17", total=2304),
        last("receive", items=[{"item": "sugar", "qty": "200 kg", "amount": 8192}], supplier="Agarwal", paid=4200),
        last("khata", name="Ramesh", do="got", amount=150),
        [call("undo"), last("khata", name="Ramesh", do="got", amount=1500)],
        last("expense", amount=180, what="tea and tempo"),
        last("expense", kind="drawing", amount=1000),
        last("take_back", items=[{"item": "soap"}], refund="cash"),
    ]
    replies = [phone.say("message", answer) for answer in day]
    assert "+200 (8 free)" in replies[6]
    assert "cost ₹11.52" in replies[6]
    assert "You owed Agarwal Traders ₹2,304 and now owe ₹6,296." in replies[7]
    assert "Ramesh owed ₹1,540 and now owes ₹40." in replies[9]
    assert len(model.requests) == len(day)
    drawer = (
        "The drawer should hold ₹6,460\nOpening ₹2,000\nCash sales +₹8,400\nKhata +₹1,500\nSuppliers −₹4,200\n"
        "Expenses −₹180\nOwner −₹1,000\nRefunds −₹60"
    )
    assert drawer in phone.say("/today")
    assert f"{drawer}\nCounted ₹6,410: ₹50 short" in phone.say(
        "close, 6410", last("report", kind="close", counted=6410)
    )
    assert "Already closed" in phone.say("/close 6410")
    phone.say("/bill 1 soap")
    phone.tap("Cash")
    assert "should hold ₹6,470\nOpening ₹6,410" in phone.say("/today")
    assert (Invoice.objects.latest("pk").day, DayClose.objects.count()) == (owner.today, 1)


def test_a_day_never_closed_does_not_block_the_next(keypad, owner, time_machine):
    keypad.say("/open 2000")
    keypad.say("/bill 10 kg sugar")
    keypad.tap("Cash")
    time_machine.move_to(owner.now + timedelta(days=1))
    assert "₹940 less than was carried forward" in keypad.say("/open 1500")
    closed = keypad.say("/close 1500")
    assert "covers the 2 days" in closed
    assert "Opening ₹2,000\nCash sales +₹440\nOwner −₹940\nCounted ₹1,500: it matches" in closed


def test_a_cartons_size_is_asked_once(phone, parle):
    assert "How much does one carton" in phone.say("/receive 2 peti parle g 250g")
    phone.say("/receive 2 peti parle g 250g, each 96")
    assert "now 288" in phone.say("/receive 1 carton parle g 250g")


def test_discount_and_tax_reach_each_lines_cost(phone, owner, agarwal, shelf):
    stocked(owner, "Surf Excel", 150, gst=18, stock=0)
    items = [{"item": "maggi", "qty": "100", "cost": 10}, {"item": "surf", "qty": "10", "cost": 100}]
    phone.say("came", last("receive", items=items, supplier="Agarwal", discount="10%", plus_gst=True, mode="upi"))
    assert [line.amount_paise for line in Purchase.objects.get().lines.all()] == [945_00, 1062_00]
    assert (balance(agarwal), account_balance(owner.shop, "upi")) == (0, -2007_00)


def test_a_repeated_number_or_a_wrong_total_gets_a_question(phone, agarwal):
    def delivery(count, total):
        return last(
            "receive", items=[{"item": "maggi", "qty": count, "cost": 12}], supplier="Agarwal", number="77", total=total
        )

    assert "come to ₹600, but the total is ₹660" in phone.say("came", delivery("50", 660))
    assert balance(agarwal) == 0
    assert "You owe Agarwal Traders ₹600" in phone.say("sorry", delivery("50", 600))
    assert "Invoice 77 was already entered" in phone.say("again", delivery("40", 480))
    assert "Nothing is owed to Agarwal" in phone.say("/undo")


def test_a_cost_above_the_price_is_pointed_out_and_selling_then_asks(keypad, parle):
    assert "costs more than it sells for" in keypad.say("/receive 10 parle g 250g, cost 26")
    assert "below its cost" in keypad.say("/bill 1 parle g 250g")


def test_money_to_a_supplier_is_never_taken_for_money_from_them(keypad, owner, agarwal):
    keypad.say("/receive 100 maggi, cost 12, from Agarwal")
    assert "Which way" in keypad.say("/paid Agarwal 700")
    assert "now owe ₹500" in keypad.tap("I paid")
    assert "as an advance" in keypad.say("/gave Agarwal 900 upi")
    assert "Delivery +₹1,200 → ₹1,200" in keypad.say("/khata Agarwal")
    assert "Suppliers · ₹500 to pay" in keypad.say("/khata")


def test_expired_packs_go_back_to_the_supplier_for_credit(phone, owner, agarwal, parle, time_machine):
    soon = str(owner.today + timedelta(days=3))
    phone.say(
        "came",
        last("receive", items=[{"item": "parle 25 wala", "qty": "10", "cost": 20, "expiry": soon}], supplier="Agarwal"),
    )
    assert "₹200" in phone.say("expiring?", last("stock", show="expiring"))
    time_machine.move_to(owner.now + timedelta(days=4))
    phone.say("/receive 5 parle g 250g")
    phone.say(
        "back", call("skill", name="shelves"), last("send_back", supplier="Agarwal", items=[{"item": "parle 25 wala"}])
    )
    assert (stock_of(parle), balance(agarwal)) == (5, 0)


def test_write_offs_and_counts_are_valued_and_can_be_undone(keypad, shelf):
    assert "Maggi 70g −2 (₹24 at cost) · now 18" in keypad.say("/damaged 2 maggi")
    assert "only 18" in keypad.say("/damaged 50 maggi")
    counted = keypad.say("/count 97.5 kg sugar, 20 maggi")
    assert "Sugar −2.5 kg (₹100 at cost)" in counted
    assert "Maggi 70g +2 (₹24 at cost)" in counted
    keypad.tap("Undo")
    assert (stock_of(shelf["sugar"]), stock_of(shelf["maggi"])) == (100, 18)
    assert "matches" in keypad.say("/count 18 maggi")


def test_a_sack_is_opened_and_repacked_with_its_cost(phone, owner):
    stocked(owner, "Kolam Rice 25kg", 1500, cost=1250, stock=2)
    loose, bag = stocked(owner, "Loose Rice", 62, unit="kg", stock=0), stocked(owner, "Rice Bag 2kg", 125, stock=0)
    phone.say("open", last("repack", source="kolam rice 25kg", qty="1 bori", into="loose rice"))
    phone.say("pack", last("repack", source="loose rice", qty="10 kg", into="rice bag"))
    assert (stock_of(loose), stock_of(bag), bag.batches.get().cost_paise) == (15, 5, 500_00)


def test_several_prices_change_as_one_entry_with_history(phone, shelf):
    assert "above its MRP" in phone.say(
        "up", last("prices", items=[{"item": "sugar", "price": 46}, {"item": "maggi", "price": 15}]), ""
    )
    phone.say("up", last("prices", items=[{"item": "sugar", "price": 47}, {"item": "jeera", "price": 400}]))
    assert "₹44 → ₹47" in phone.say("sugar?", last("report", item="sugar"))
    phone.say("/undo")
    assert "Total ₹424" in phone.say("/bill 1 kg sugar, 1 kg jeera")


def test_an_archived_product_is_not_sold_until_it_is_brought_back(phone, parle):
    phone.say("stop", last("edit_product", name="Parle-G 250g", archived=True))
    assert "not in your catalogue" in phone.say("/stock parle g 250g")
    phone.say("back", last("edit_product", name="parle g 250g", archived=False))
    assert "0 left" in phone.say("/stock parle g 250g")


def test_orders_are_grouped_by_supplier_in_cartons(phone, agarwal, parle):
    phone.say("came", last("receive", items=[PARLE], supplier="Agarwal", total=2304))
    phone.say("/bill 190 parle g 250g")
    phone.tap("Cash")
    phone.say("/stock")
    assert phone.tap("Make the orders") == "Order for Agarwal Traders\nParle-G 250g · 10 cartons of 96\n— Test Stores"


def test_a_statement_is_itemised_and_says_who_took_the_goods(phone, owner):
    items, friday = [{"item": "maggi", "qty": "2"}], owner.today + timedelta(days=6)
    phone.say(
        "his son", last("bill", items=items, customer="Ramesh", note="son", pay=[{"mode": "khata"}], then="finish")
    )
    phone.say("will pay", last("khata", name="Ramesh", do="promise", day=str(friday), amount=28))
    statement = phone.say("/khata ramesh")
    assert "Sale +₹28 → ₹28\n↳ Maggi 70g × 2 ₹28\n↳ son" in statement
    assert "Promised for" in statement
    assert "now owes ₹20" in phone.say("chhod do", last("khata", name="Ramesh", do="waive", amount=8))
    phone.say("/paid Ramesh 5")
    assert "Promised" not in phone.say("/khata ramesh")


def test_a_reminder_is_in_the_customers_language_with_upi_and_whatsapp_links(keypad, owner):
    set_details(owner, upi_id="shop@bank")
    describe_party(owner, Party.objects.get(), PartyDetails(phone="+91 98765 43210"))
    assert "nothing to remind" in keypad.say("/remind Ramesh")
    keypad.say("/credit Ramesh 1240")
    keypad.say("/remind Ramesh")
    keypad.tap("हिन्दी")
    keypad.say("/remind Ramesh")
    text = keypad.replies[0].text
    assert "₹1,240 बाकी" in text
    assert "upi://pay?pa=shop@bank&pn=Test%20Stores&am=1240.00" in text
    assert unquote(Reply.objects.last().buttons[0]["arguments"]["url"]) == f"https://wa.me/919876543210?text={text}"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"kind": "sales", "period": "today"}, "Margin ₹3.80 (leaving out ₹285 of sales with no known cost)"),
        ({"kind": "sales", "period": "today"}, ": ₹44"),
        ({"kind": "best"}, "Aashirvaad Atta 5kg × 1 · ₹285\nSugar 1 kg · ₹44"),
        ({"kind": "dead", "period": "today"}, "Sugar · 99 kg · ₹3,960"),
        ({"kind": "hours"}, "Busiest from"),
        ({"kind": "spending"}, "tea · ₹20"),
        ({"item": "maggi"}, "Sold 2 for ₹28"),
        ({"customer": "Ramesh"}, "Bought ₹313 on 1 bill"),
    ],
)
def test_questions_about_the_business(phone, owner, time_machine, question, words):
    for command in ("/bill 1 kg sugar", "/done"):
        phone.say(command)
    time_machine.move_to(owner.now + timedelta(days=1))
    for command in ("/bill 2 maggi, 1 aashirvaad", "/done khata Ramesh", "/expense 20 Tea"):
        phone.say(command)
    assert words in phone.say("question", last("report", **question))


def test_staff_need_the_owner_for_write_offs_prices_and_a_short_drawer(phone, helper, shelf, agarwal):
    for command in (
        "/damaged 2 maggi",
        "/count 5 maggi",
        "/change sugar, price 50",
        "/open 99",
        "/gave Ramesh 5",
    ):
        assert "asked the owner" in helper.say(command)
    assert "Only an owner" in helper.say("/khata Agarwal")
    assert "✅" in helper.say("/expense 20 tea")
    assert stock_of(shelf["maggi"]) == 20
    phone.say("remove him", last("members", do="remove", name="helper"))
    phone.tap("Yes")
    assert "private books" in helper.say("/today")


def test_one_product_named_two_ways_in_a_delivery_shows_each_lines_own_figures(phone):
    items = [{"item": "maggi", "qty": "10", "cost": 11}, {"item": "maggi 70g", "qty": "5", "cost": 13}]
    first, second = phone.say("came", last("receive", items=items)).split("Maggi 70g")[1:]
    assert "now 30" in first and "₹11" in first
    assert "now 35" in second and "₹13" in second
