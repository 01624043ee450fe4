"""Long lists, long commands, and documents that come in pairs."""

import io
import sys
import tracemalloc
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from agentbot.attachments import MAKERS
from agentbot.tools import report_cards
from billing.export.columns import Table
from billing.export.tables import TABLES
from billing.reports.periods import named_period
from store.admin import paging
from store.books import write_voucher
from store.models import Voucher
from tests.admin.conftest import signed_in
from tests.counter import sell, stocked
from tests.documents.counter import ago


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_a_long_list_counts_a_little_ahead_and_still_reaches_its_end(owner, monkeypatch):
    monkeypatch.setattr(paging, "PAGES_AHEAD", 2)
    for number in range(160):
        write_voucher(owner, Voucher.Kind.PRICE, f"Entry {number}")
    browser = signed_in(owner)

    def words(query):
        return " ".join(
            html.fromstring(browser.get(f"/admin/store/voucher/{query}", follow=True).text).text_content().split()
        )

    assert "100+ vouchers" in words("") and "results" not in words("")
    assert "150+ vouchers" in words("?p=2")
    assert "160 vouchers" in words("?p=4") and "Entry 0 " in words("?p=4")
    assert "100+ results" in words("?q=Entry")
    assert "100+ vouchers" in words(f"?p={'9' * 30}")


def test_the_first_page_says_when_the_drawer_covers_several_days(owner):
    browser, tea = signed_in(owner), stocked(ago(owner, 1), "Tea", 50)
    assert "since the last close" not in browser.get("/admin/").text
    sell(owner, (tea, 1))
    assert "the 2 days since the last close" in browser.get("/admin/").text


@pytest.mark.parametrize(("command", "doing"), [("audit", "Auditing"), ("export", "Exporting"), ("backup", "Backing")])
def test_a_long_command_shows_its_progress_only_on_a_terminal(owner, tmp_path, monkeypatch, command, doing):
    sell(owner, (stocked(owner, "Tea", 50), 1))
    monkeypatch.setenv("TERM", "xterm")
    pipe, screen = io.StringIO(), Screen()
    for stderr in (pipe, screen):
        monkeypatch.setattr(sys, "stderr", stderr)
        call_command(command, *[] if command == "audit" else [tmp_path / "out"], stdout=io.StringIO())
    assert not pipe.getvalue()
    assert doing in screen.getvalue() and "100%" in screen.getvalue()


@pytest.mark.parametrize("card", [report_cards.deck, report_cards.pack])
def test_two_files_asked_for_together_read_the_books_once(owner, card):
    sell(owner, (stocked(owner, "Tea", 50), 1))

    def reads(document):
        with CaptureQueriesContext(connection) as queries:
            assert MAKERS[document["kind"]](owner.shop, document).content
        return bool(queries)

    period = named_period("today", owner.today)
    (first, second), (again, _its_second) = card(owner, period).documents, card(owner, period).documents
    assert [reads(first), reads(again), reads(second)] == [True, True, False]


def test_the_admin_hands_over_the_whole_books_without_holding_them_in_memory(owner, monkeypatch):
    for number in range(200):
        write_voucher(owner, Voucher.Kind.PRICE, f"Entry {number}")
    dice, browser = Random(1), signed_in(owner)
    years = Table(Voucher.objects.all(), {"noise": ("pk", lambda _pk: dice.randbytes(50_000).hex())})
    monkeypatch.setitem(TABLES, "years.csv", lambda _actor: years)
    browser.get("/admin/")
    tracemalloc.start()
    try:
        size = sum(map(len, browser.get("/admin/download/books/").streaming_content))
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert size > 10_000_000 and peak < size / 3
