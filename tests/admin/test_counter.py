import shutil
import uuid
from io import BytesIO

import pytest
from django.contrib.admin.models import LogEntry
from lxml import html
from pptx import Presentation
from pypdf import PdfReader

from agentbot import outbox
from agentbot.cards import link_button, said
from agentbot.models import Reply, Update
from billing.models import BillLine, Invoice
from store.signin import signin_link
from tests.admin.conftest import say, signed_in
from tests.counter import sell, stock_of, stocked
from tests.fakes.model import last

MESSAGES = "/admin/counter/messages/"


@pytest.fixture
def sugar(owner):
    return stocked(owner, "Sugar", 44, cost="37.13", unit="kg", stock=10)


def found(page, path):
    return html.fromstring(page.text).xpath(path)


def tap(client, page, label):
    button = found(page, f"//button[contains(., '{label}')]")[-1]
    return say(client, f"{button.get('data-tap')} {button.text}", kind="tap")


def test_a_bill_is_made_finished_and_downloaded(browser, sugar):
    card = say(browser, "/bill 2kg sugar")
    assert "<b>Total ₹88</b>" in card.text
    attached = tap(browser, tap(browser, card, "Cash"), "PDF")
    assert (stock_of(sugar), Invoice.objects.get().voucher.via) == (8, "counter")
    file = browser.get(found(attached, "//a/@href")[-1])
    assert "Sugar" in PdfReader(BytesIO(file.getvalue())).pages[0].extract_text()
    assert set(Reply.objects.values_list("status", flat=True)) == {"sent"}


def test_each_download_of_a_deck_reads_the_books_as_they_are_then(browser, owner, sugar):
    sell(owner, (sugar, 1))
    deck = found(say(browser, "/deck"), "//a/@href")[-2]

    def words():
        slides = Presentation(BytesIO(browser.get(deck).getvalue())).slides
        return " ".join(shape.text for slide in slides for shape in slide.shapes if shape.has_text_frame)

    assert "₹132" not in words()
    sell(owner, (sugar, 2))
    assert "₹132" in words()


def test_plain_words_go_to_the_model(browser, sugar, model):
    model.script[:] = [last("bill", items=[{"item": "chini", "qty": "1 kg"}], pay=[{"mode": "cash"}], then="finish")]
    assert "₹44" in say(browser, "ek kilo chini, cash").text
    assert stock_of(sugar) == 9


def test_a_message_sent_again_is_one_message_but_its_key_is_one_members_alone(browser, staff, sugar):
    key = uuid.uuid4().hex
    for _twice in range(2):
        assert "₹88" in say(browser, "/bill 2kg sugar", key=key).text
    assert (Update.objects.count(), LogEntry.objects.count(), BillLine.objects.get().quantity_milli) == (1, 1, 2000)
    assert "₹88" not in say(signed_in(staff), "/help", key=key).text
    assert Update.objects.count() == 2


def test_an_owners_approval_reaches_the_staffs_open_page(browser, staff, sugar):
    helper = signed_in(staff)
    say(browser, "/today")
    waiting = say(helper, "/change sugar, price 50")
    assert "I have asked the owner" in waiting.text
    have = {"have": waiting.context["edition"]}
    assert helper.get(MESSAGES, have).status_code == 204
    request = browser.get(MESSAGES)
    assert "no longer works" in tap(helper, request, "Yes").text
    have = {"have": helper.get(MESSAGES).context["edition"]}
    tap(browser, request, "Yes")
    assert "Owner approved it." in helper.get(MESSAGES, have).text


def test_text_stays_text_and_only_a_real_address_becomes_a_link(owner, browser):
    say(browser, "/stock <img src=x>")
    links = link_button("WhatsApp", "https://wa.me/91?text=a&b"), link_button("<i>Odd</i>", "javascript:void(0)")
    outbox.tell(owner.member, said("Remind them", *links).stored())
    page = browser.get(MESSAGES)
    assert found(page, "//a/@href") == ["https://wa.me/91?text=a&b"]
    assert found(page, "//img | //i") == []


@pytest.mark.parametrize("sent", [{"key": "short"}, {"kind": "photo"}, {"text": " "}, {"text": "a\0b"}])
def test_a_malformed_message_is_not_stored(browser, sent):
    assert say(browser, **{"text": "/help", **sent}).status_code == 400
    assert not Update.objects.exists()


@pytest.mark.sqlite_only
@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_a_phone_bills_at_the_counter_though_an_answer_is_lost(live_server, owner, sugar):
    from playwright.sync_api import expect, sync_playwright  # slow to import, and only this test needs it

    link, errors = signin_link(owner.member, live_server.url), []

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 390, "height": 750}, has_touch=True)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        page.get_by_role("button", name="Sign in").tap()
        page.get_by_role("link", name="Make a bill").tap()
        page.wait_for_url("**/counter/")
        page.route("**/counter/messages/*", lose_the_answer, times=1)
        page.get_by_label("Message").fill("/bill 2kg sugar")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Cash").tap()
        expect(page.get_by_role("button", name="PDF")).to_be_in_viewport(timeout=30_000)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        chromium.close()
    assert (errors, Invoice.objects.get().total_paise, stock_of(sugar)) == ([], 88_00, 8)
