import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentbot.models import Update
from billing.services.bills import start_bill
from billing.services.lines import Wanted, add_line
from billing.services.returns import take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.selectors import balance
from khata.services.entries import give_credit, take_payment
from khata.services.parties import merge_parties, open_khata
from store.admin.site import site
from store.models import Product
from store.services.products import add_product
from store.services.stock import Arrival, receive_stock
from tests import counter
from tests.admin.conftest import message, sell, trade
from tests.counter import approving, open_bill, stocked


def listed(browser, url, **query):
    return list(browser.get(url, query).context["cl"].result_list)


def facts(browser, url):
    return dict(browser.get(url).context["facts"])


def test_the_admin_passes_djangos_checks_and_serves_its_own_styles(browser):
    call_command("check", fail_level="WARNING")
    page = browser.get("/", follow=True)
    assert page.redirect_chain == [("/admin/", 302)]
    files = set(re.findall(r'"(/static/[^"?]+)', page.text))
    assert "/static/kirana/admin.css" in files
    for url in files:
        response = browser.get(url)
        assert response.status_code == 200, url
        assert response.getvalue()


def test_the_first_page_shows_todays_sales_and_dues(browser, day):
    page = browser.get("/admin/").text
    assert "<dt>Sales</dt><dd>₹50</dd>" in page
    assert ">₹550</a>" in page
    assert ">₹247.85</a>" in page


def test_today_is_set_against_last_week_up_to_the_same_time(owner, browser):
    noon = timezone.localtime().replace(hour=12)
    tea = stocked(owner, "Tea", 100)
    for days, hours, count in ((7, -2, 3), (7, 5, 4), (6, 0, 9), (0, -1, 2)):
        counter.sell(replace(owner, at=noon + timedelta(days=-days, hours=hours)), (tea, count))
    with time_machine.travel(noon):
        page = browser.get("/admin/")
    assert f"−₹100 on this time last {noon:%A}" in page.text
    bars = {hour: bars for hour, bars in page.context["chart"] if any(paise for paise, _height in bars)}
    assert bars == {10: [(0, 0), (300_00, 75)], 11: [(200_00, 50), (0, 0)], 17: [(0, 0), (400_00, 100)]}


def test_each_thing_needing_attention_links_to_just_its_rows(owner, browser, day):
    bare = add_product(owner, name="Mystery Box")
    Product.objects.filter(pk=bare.pk).update(needs_count=True)
    tea = stocked(owner, "Tea", 100, stock=0)
    bill = start_bill(owner)
    approving(owner, add_line, bill, Wanted(tea, 1000))
    approving(owner, finish_bill, bill)
    open_bill(owner, (day.product, 1))
    day.update.replies.update(status="failed")
    receive_stock(owner, [Arrival(stocked(owner, "Milk", 30, stock=0), 2000, expires_on=timezone.localdate())])
    page = browser.get("/admin/")
    concerns = page.context["concerns"]
    assert [concern.rows for concern in concerns] == [1] * 6
    for concern in concerns:
        target = browser.get(concern.url)
        assert "Mystery Box" in target.text if "rates" in concern.url else target.context["cl"].result_count == 1
    assert [row.product.name for row in page.context["expiring"]] == ["Milk"]
    assert tea.pk in [row.product.pk for row in page.context["low"]]


def test_no_page_loads_anything_from_another_host(browser, day):
    for url in ("", "counter/", "receive/", "store/product/"):
        assert not re.findall(r"""(?:src|href)=["'](?:https?:)?//""", browser.get(f"/admin/{url}").text), url


@pytest.mark.parametrize(
    ("path", "words"),
    [
        *((path, "kesar chini") for path in ("store/batch", "store/alias", "billing/purchase", "billing/invoice")),
        *((path, "kesar ramesh ji") for path in ("khata/party", "billing/bill", "billing/invoice")),
    ],
)
def test_other_lists_take_the_words_that_the_chat_takes(owner, browser, day, path, words):
    trade(owner, "Tulsi")
    assert len(listed(browser, f"/admin/{path}/", q=words)) == 1


def test_a_conversation_shows_each_turns_model_calls_and_tokens(owner, browser):
    update = message(owner, "hello")
    update.steps.update(prompt_tokens=1200, completion_tokens=30)
    update.steps.create(shop=owner.shop, number=2, message={}, prompt_tokens=1300, completion_tokens=12)
    shown = facts(browser, f"/admin/agentbot/update/{update.pk}/change/")
    assert (shown["Model calls"], shown["Tokens in"], shown["Tokens out"]) == ("2", "2500", "42")


def test_a_product_shows_rupees_units_batches_and_aliases(browser, day):
    url = f"/admin/store/product/{day.product.pk}/change/"
    shown = facts(browser, url)
    assert [shown[name] for name in ("Stock", "Price", "GST", "Also called")] == [
        "9 kg",
        "₹50/kg",
        "5%",
        "Kesar mithas",
    ]
    assert "MRP" not in shown
    assert "₹334.17" in browser.get(url).text


def test_products_are_found_by_a_hindi_word_or_by_part_of_a_name(owner, browser):
    sugar = add_product(owner, name="Sugar", unit="kg")
    maggi = add_product(owner, name="Maggi 70g")
    assert listed(browser, "/admin/store/product/", q="chini") == [sugar]
    assert listed(browser, "/admin/store/product/", q="agg") == [maggi]


def test_an_invoice_links_to_its_stock_money_and_message(browser, day):
    page = browser.get(f"/admin/billing/invoice/{day.invoice.pk}/change/").text
    voucher = day.invoice.voucher
    assert f"/admin/store/movement/{voucher.movements.get().pk}/" in page
    assert f"/admin/khata/transfer/{voucher.transfers.get().pk}/" in page
    assert f"/admin/agentbot/update/{day.update.pk}/" in page


def test_cancelled_invoices_credit_notes_and_open_bills_read_as_such(owner, browser, day):
    cancelled = sell(owner, [day.product])
    undo(replace(owner, granted=frozenset({f"undo:{cancelled.voucher_id}"})), cancelled.voucher)
    note = take_back(owner, day.invoice, None)
    bill = start_bill(owner)
    add_line(owner, bill, Wanted(day.product, 500))
    assert facts(browser, f"/admin/billing/invoice/{cancelled.pk}/change/")["Status"] == "Cancelled"
    assert facts(browser, f"/admin/billing/invoice/{note.pk}/change/")["Total"] == "-₹50"
    assert facts(browser, f"/admin/billing/bill/{bill.pk}/change/")["Total so far"] == "₹25"


def test_the_khata_sorts_by_balance_and_counts_a_merged_duplicate(owner, browser, day):
    duplicate, small = open_khata(owner, name="Gupta Tailor"), open_khata(owner, name="Anita")
    give_credit(owner, duplicate, 70_00)
    give_credit(owner, small, 10_00)
    merge_parties(
        replace(owner, granted=frozenset({f"merge:{duplicate.pk}:{day.party.pk}"})), duplicate=duplicate, into=day.party
    )
    take_payment(owner, day.party, 20_00)
    rows = listed(browser, "/admin/khata/party/", o="-1")
    assert [(party, party.balance_paise) for party in rows] == [
        (day.party, 600_00),
        (small, 10_00),
        (day.supplier, -247_85),
    ]
    assert balance(day.party) == 600_00
    page = browser.get(f"/admin/khata/party/{day.party.pk}/change/").text
    assert re.findall(r'"Balance">Owes ₹(\d+)', page) == ["600", "620", "550", "500"]


def test_a_date_filter_counts_indian_days_and_both_ends(owner, browser):
    late, early = message(owner, "late"), message(owner, "early")
    Update.objects.filter(pk=late.pk).update(received_at=datetime(2026, 3, 1, 18, 29, tzinfo=UTC))
    Update.objects.filter(pk=early.pk).update(received_at=datetime(2026, 3, 1, 18, 31, tzinfo=UTC))
    url = "/admin/agentbot/update/"
    assert listed(browser, url, received_at_from="2026-03-01", received_at_to="2026-03-01") == [late]
    assert listed(browser, url, received_at_from="2026-03-02", received_at_to="") == [early]


def test_what_people_typed_stays_text_and_a_reply_keeps_its_bold(owner, browser):
    update = message(owner, "<i>hello</i>", reply="<b>Total</b> &lt;5&gt; <i>unescaped</i>")
    product = add_product(owner, name="<i>Tea</i>")
    urls = [f"agentbot/update/{update.pk}/change/", "agentbot/update/", f"store/product/{product.pk}/change/"]
    pages = [browser.get(f"/admin/{url}").text for url in urls]
    assert "<b>Total</b> &lt;5&gt;" in pages[0]
    assert all("&lt;i&gt;" in page and "<i>" not in page for page in pages)


@pytest.mark.parametrize(
    "url",
    [
        "billing/invoice/?day_from=yesterday",
        "billing/invoice/?title__exact=%00",
        "billing/invoice/?o=99.x&p=999",
        "billing/invoice/?_to_field=total_paise",
        "store/movement/?product=" + "9" * 30,
        "store/product/?archived__exact=maybe",
        "store/product/?q=" + "a+" * 2000,
        "store/product/?q=%22'%25",
        "store/product/" + "9" * 30 + "/change/",
        "store/product/sugar/change/",
        "download/invoice/" + "9" * 30 + "/",
        "edit-product/" + "9" * 30 + "/",
        "counter/file/" + "9" * 30 + "/",
        "import/" + "9" * 30 + "/",
        "payment/?party=abc&way=%00",
        "store/product/?needs=everything",
        "csv/store/shop/",
        "csv/billing/invoice/?day_from=yesterday",
        "csv/billing/invoice/?p=999",
        "documents/?kind=deck&first=0001-01-01&last=9999-12-31",
        "documents/?kind=backup&first=x",
    ],
    ids=lambda url: url[:40],
)
def test_a_mangled_address_is_no_server_error(browser, url):
    assert browser.get(f"/admin/{url}", follow=True).status_code in (200, 400, 404)


def test_no_page_needs_more_queries_for_more_rows(owner, browser, day):
    def count(invoice):
        pages = [model._meta.label_lower.replace(".", "/") for model in apps.get_models() if site.is_registered(model)]
        forms = ["counter", "counter/messages", "receive", "payment", "rates", "documents"]
        urls = [f"{path}/" for path in [*pages, *(f"csv/{page}" for page in pages), *forms]]
        records = {
            "store/product": day.product.pk,
            "khata/party": day.party.pk,
            "billing/invoice": invoice.pk,
            "billing/bill": invoice.bill_id,
            "store/voucher": invoice.voucher_id,
        }
        counts = {}
        for url in ["", *urls, *(f"{path}/{pk}/change/" for path, pk in records.items())]:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(f"/admin/{url}").status_code == 200
            counts[url if not url.endswith("/change/") else url.split("/")[1]] = len(queries)
        return counts

    add_product(owner, name="Soap")
    few = count(sell(owner, [day.product], day.party))
    for word in ("Tulsi", "Madhur", "Uttam"):
        trade(owner, word)
        add_product(owner, name=f"{word} Soap")
    receive_stock(owner, [Arrival(day.product, 3000)])
    assert count(sell(owner, Product.objects.filter(unit="kg"), day.party)) == few
