from datetime import date, timedelta

import pytest
from django.core.management import CommandError, call_command

from billing.models import Bill, BillLine
from store.models import Alias, Product
from tests.admin.conftest import signed_in, submit
from tests.counter import open_bill, stocked
from tests.limits.table import STATED


def imported(tmp_path, command, text):
    """The refusal, if there is one."""
    (file := tmp_path / "list.csv").write_text(text)
    try:
        call_command(command, file)
    except CommandError as error:
        return str(error)
    return ""


def test_an_amount_stops_at_its_limit_in_chat_admin_and_import(owner, desk, tmp_path):
    most, browser, refusal = STATED["Rupees in one amount"], signed_in(owner), "the limit is ₹1,00,00,000"
    for amount, refused in ((f"{most}.01", True), ("9" * 11, True), (most, False)):
        answers = [
            desk.say(f"/credit Ramesh {amount}"),
            submit(browser, "/admin/add-product/", name="Gold", price=amount).text,
            imported(tmp_path, "import_khata", f"name,balance\nAsha,{amount}\n"),
        ]
        assert [refusal in answer for answer in answers] == [refused] * 3, answers[2]
        assert owner.shop.vouchers.filter(kind__in=["credit", "opening"]).count() == (0 if refused else 2)
    assert refusal in desk.say(f"/bill 2 kg sugar @ {most}") + desk.say("/done")


def test_a_quantity_stops_at_its_limit_in_chat_admin_and_import(owner, desk, sugar, tmp_path):
    most, browser = STATED["Units in one quantity"], signed_in(owner)
    for quantity, refused in ((f"{most}.001", True), (most, False)):
        answers = [
            desk.say(f"/receive {quantity} kg sugar"),
            submit(browser, "/admin/receive/", item0="Sugar", quantity0=quantity).text,
            imported(tmp_path, "import_products", f"name,unit,stock\nSalt,kg,{quantity}\n"),
        ]
        assert ["the limit is 1,00,000" in answer for answer in answers] == [refused] * 3
        assert (sugar.movements.count() == 1) == refused


def test_a_full_bill_takes_no_more_lines(owner, desk, sugar):
    most, bill = STATED["Lines on a bill"], open_bill(owner, (sugar, 1))
    line = bill.lines.values()[0]
    goods = Product.objects.bulk_create(Product(shop=owner.shop, name=at, key=at) for at in map(str, range(most - 2)))
    BillLine.objects.bulk_create(BillLine(**line | {"id": None, "product_id": each.pk}) for each in goods)
    items = [{"item": stocked(owner, name, 5).reference, "qty": "1"} for name in ("Tea", "Salt")]
    assert f"at most {most} lines" in desk.call("bill", {"bill": bill.reference, "items": items})
    assert bill.lines.count() == most


def test_a_bill_takes_only_so_many_payments(desk):
    most = STATED["Payments on a bill"]
    for count, words in ((most + 1, f"at most {most} payments"), (most, "Sold")):
        pay = [{"mode": "upi", "amount": 44, "ref": str(at)} for at in range(count)]
        assert words in desk.call("bill", {"items": [{"item": "sugar", "qty": count}], "pay": pay, "then": "finish"})


def test_only_so_many_bills_stay_open(owner, staff, desk):
    most, sale = STATED["Open bills"], {"items": [{"item": "sugar", "qty": "1"}]}
    theirs = {"shop": owner.shop, "member": staff.member, "touched_at": owner.now}
    Bill.objects.bulk_create(Bill(**theirs, token=at) for at in range(1, most))
    assert "Total" in desk.call("bill", sale)
    assert f"{most} bills are open" in desk.call("bill", sale)


def test_a_delivery_takes_only_so_many_lines(desk):
    most = STATED["Lines on a delivery"]
    for count, words in ((most + 1, f"1 to {most} lines"), (most, "✅")):
        assert words in desk.call("receive", {"items": [{"item": "sugar", "qty": "1"}] * count})


def test_the_admins_delivery_form_drops_no_line_in_silence(owner, sugar):
    most, browser = STATED["Lines on the admin's delivery form"], signed_in(owner)
    for last, words, deliveries in ((most, f"1 to {most} lines", 1), (most - 1, "Received", 3)):
        lines = {"item0": "Sugar", "quantity0": "1", f"item{last}": "Sugar", f"quantity{last}": "2"}
        assert words in submit(browser, "/admin/receive/", **lines).text
        assert sugar.movements.count() == deliveries


def test_a_shop_keeps_only_so_many_defaults_and_notes(owner, desk, sugar):
    others = range(STATED["Defaults for words"] - 1)
    Alias.objects.bulk_create(Alias(shop=owner.shop, product=sugar, phrase=at, key=at) for at in map(str, others))
    for word, words in (("meetha", "✅"), ("mithas", "too many defaults")):
        assert words in desk.call("remember", {"what": "default", "value": word, "product": sugar.reference})
    most = STATED["Standing notes"]
    replies = [desk.call("remember", {"what": "note", "value": f"Wish {at}"}) for at in range(most + 1)]
    assert "✅" in replies[-2]
    assert f"at most {most} notes" in replies[-1]


def test_a_report_covers_only_so_many_days_of_these_years(owner, desk):
    last, browser = date(2026, 12, 31), signed_in(owner)
    first = last - timedelta(days=STATED["Days in a report"] - 1)
    for start, end in ((first, last), (date(2099, 12, 1), date(2099, 12, 31)), (date(1980, 2, 1), date(1980, 2, 29))):
        assert "⚠️" not in desk.call("report", {"start": str(start), "end": str(end)})
    for start, end in ((first - timedelta(days=1), last), (date.max, date.max), (date.min, date.min)):
        assert "at most ten years" in desk.call("report", {"start": str(start), "end": str(end)})
        page = browser.get("/admin/documents/", {"kind": "deck", "first": start, "last": end})
        assert "at most ten years" in page.text
    with pytest.raises(CommandError, match="at most ten years"):
        call_command("pack", "unused", month="1979-12")


@pytest.mark.parametrize("letter", ["x", "ß", "ﷺ"])  # the last two grow in upper case, or in a name's key
def test_each_text_is_stored_up_to_its_limit(desk, sugar, owner, letter):
    product, party = {"name": sugar.reference}, {"name": owner.shop.parties.get().reference}
    delivery = {"items": [{"item": sugar.reference, "qty": "1", "cost": 40}], "mode": "cash"}
    for limit, tool, others, key in [
        ("Letters in a product's name", "edit_product", product, "rename"),
        ("Letters in a person's or shop's name", "person", party, "rename"),
        ("Letters in a person's or shop's name", "remember", {"what": "shop_name"}, "value"),
        ("Letters in an address", "remember", {"what": "address"}, "value"),
        ("Letters in a note or footer", "khata", party | {"do": "credit", "amount": 9}, "note"),
        ("Letters in a note or footer", "brand", {}, "footer"),
        ("Letters in what an expense was for", "expense", {"amount": 5}, "what"),
        ("Letters in a payment's reference", "khata", party | {"do": "got", "amount": 5}, "ref"),
        ("Letters in a supplier's invoice number", "receive", delivery, "number"),
        ("Letters in a barcode", "product", product, "barcode"),
    ]:
        most = STATED[limit]
        assert f"the limit is {most} letters" in desk.call(tool, others | {key: letter * (most + 1)}), limit
        reply = desk.call(tool, others | {key: letter * most})
        assert "✅" in reply or (letter != "x" and "the limit is" in reply), (limit, reply)
    assert all(len(number) <= 40 for number in owner.shop.purchases.values_list("number", flat=True))


def test_an_admin_search_stops_at_its_limit(owner):
    most, browser = STATED["Letters in an admin search"], signed_in(owner)
    pages = [browser.get("/admin/store/product/", {"q": "x" * count}, follow=True).text for count in (most, most + 1)]
    assert [f"at most {most} characters" in page for page in pages] == [False, True]
