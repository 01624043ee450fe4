"""The everyday work of a shop is the same after years of trade. It is counted in queries and steps, never in time."""

from contextlib import contextmanager
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from agentbot.terminal import Terminal
from agentbot.tools import khata_cards, report_cards, stock_cards
from benchmarks.trade import fill
from billing.audit import audit
from billing.reports.deck import deck_figures
from billing.reports.pack import pack_figures
from billing.reports.periods import named_period
from billing.selectors.invoices import latest_invoices, the_invoice
from billing.services.closing import close_day
from billing.services.purchases import Terms, take_delivery
from billing.services.undo import undo
from khata.selectors import recent_customers
from khata.services.entries import give_credit, take_payment
from khata.services.parties import open_khata
from store.admin import paging
from store.services.stock import Arrival
from tests.admin.conftest import signed_in
from tests.counter import approving, sell, stocked

LISTS = (
    "billing/invoice billing/bill billing/purchase billing/dayclose store/voucher store/movement store/batch "
    "store/product store/pricechange khata/party khata/transfer"
)
MOST_QUERIES = {"today": 14, "week": 4, "year": 4, "dues": 14, "one khata": 4, "running low": 10, "deck": 30}
STEP = 10  # of SQLite's virtual machine, between calls of its handler
FEW_STEPS = 100  # an invoice's number is tried in each year's series


def jobs(owner, tea, ramesh, supplier):
    shop, browser = owner.shop, signed_in(owner)
    today, week, year, month = (named_period(name, owner.today) for name in ("today", "7_days", "year", "last_month"))

    newcomer = shop.members.create(name="Newcomer", role="staff")

    def page(path):
        assert browser.get(f"/admin/{path}").status_code == 200

    return {
        "today": partial(report_cards.sales, owner, today),
        "week": partial(report_cards.sales, owner, week),
        "year": partial(report_cards.sales, owner, year),
        "spending": partial(report_cards.spending, owner, week),
        "an item": partial(report_cards.item, owner, tea, week),
        "a customer": partial(report_cards.customer, owner, ramesh, week),
        "dues": partial(khata_cards.dues_card, owner),
        "one khata": partial(khata_cards.statement_card, owner, ramesh, None),
        "running low": partial(stock_cards.low, owner),
        "deck": partial(deck_figures, shop, week),
        "pack": partial(pack_figures, shop, month),
        "recent customers": partial(recent_customers, shop),
        "a new member's last bill": lambda: latest_invoices(newcomer).first(),
        "an invoice": lambda: (the_invoice(shop, "12"), latest_invoices(owner.member, party=ramesh).first()),
        "dashboard": partial(page, ""),
        **{name: partial(page, f"{name}/") for name in LISTS.split()},
        "an invoice searched for": partial(page, f"billing/invoice/?q={shop.invoice_set.latest('pk').number.lower()}"),
        "a product's movements": partial(page, f"store/movement/?product={tea.pk}"),
        "a khata's money": partial(page, f"khata/transfer/?party={ramesh.pk}"),
        "an item's stock": lambda: Terminal(owner.member).say("/stock tea 0"),
        "a product's page": partial(page, f"store/product/{tea.pk}/change/"),
        "a khata's page": partial(page, f"khata/party/{ramesh.pk}/change/"),
        "cash bill": partial(sell, owner, (tea, 1), pay=["cash"]),
        "khata bill": partial(sell, owner, (tea, 1), party=ramesh, pay=["khata"]),
        "void": lambda: approving(owner, undo, sell(owner, (tea, 1), pay=["upi"]).voucher),
        "credit": partial(give_credit, owner, ramesh, 500_00),
        "payment": partial(take_payment, owner, ramesh, 300_00, mode="cash"),
        "delivery": partial(approving, owner, take_delivery, [Arrival(tea, 1000, 40_00)], Terms(supplier, "A-1")),
        "close": partial(close_day, owner, counted_paise=100_00),
    }


@contextmanager
def counting_steps():
    steps = []
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: steps.append(STEP), STEP)
    try:
        yield steps
    finally:
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 0)


@pytest.fixture
def trading(owner, monkeypatch):
    """The shop's parts, and lists cut so short that one year fills them."""
    monkeypatch.setattr(paging, "PAGES_AHEAD", 2)
    monkeypatch.setattr("khata.admin.books.STATEMENT_LINES", 10)
    tea, *_others = (stocked(owner, f"Tea {number}", 50 + number, cost=40) for number in range(12))
    return tea, open_khata(owner, name="Ramesh"), open_khata(owner, name="Agarwal", kind="supplier")


def work_after(years, owner, trading):
    """Each job's queries and steps."""
    work = {}
    with transaction.atomic():
        fill(owner.shop, 730, years, customers=3)
        for name, job in jobs(owner, *trading).items():
            with CaptureQueriesContext(connection) as queries, counting_steps() as steps:
                job()
            work[name] = len(queries), sum(steps)
        transaction.set_rollback(True)
    owner.shop.refresh_from_db()
    return work


def test_nothing_everyday_takes_more_work_after_more_years(owner, trading):
    young, old = (work_after(years, owner, trading) for years in (2, 4))
    assert {name: queries for name, (queries, _steps) in old.items() if queries > young[name][0]} == {}
    assert {name: old[name][0] for name, most in MOST_QUERIES.items() if old[name][0] > most} == {}
    allowed = {name: 1.2 * steps + FEW_STEPS for name, (_queries, steps) in young.items()}
    assert {name: steps for name, (_queries, steps) in old.items() if steps > allowed[name]} == {}


def test_the_benchmarks_made_up_trade_passes_the_audit(owner, trading):
    fill(owner.shop, 400, 2, customers=20)
    assert (owner.shop.invoice_set.count(), audit(owner.shop)) == (800, [])
