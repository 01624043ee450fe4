from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.documents.pdf import render_pdf
from billing.documents.statement import MOST_ENTRIES, statement_html
from billing.payments import Tender
from billing.services.purchases import Terms, take_delivery
from billing.services.returns import Back, take_back
from billing.services.undo import undo
from khata.models import Account
from khata.selectors import balance
from khata.services.entries import give_credit, take_payment, waive
from khata.services.parties import merge_parties, open_khata
from khata.services.transfers import transfer
from store.errors import Refused
from store.services.shops import set_details
from store.services.stock import Arrival
from tests.counter import approving
from tests.documents.counter import ago, sell, stocked
from tests.documents.reading import pages, scanned, words


def text(party, **options):
    return words(render_pdf(statement_html(party, **options)))


def day(actor, days_ago):
    then = ago(actor, days_ago).today
    return f"{then.day} {then:%b %Y}"


@pytest.fixture
def ramesh(owner):
    set_details(owner, upi_id="shop@bank")
    return open_khata(owner, name="Ramesh")


@pytest.fixture
def soap(owner):
    return stocked(ago(owner, 100), "Soap", 118_00, cost=77_77)


def test_each_entry_has_its_bill_goods_note_and_running_balance(owner, ramesh, soap):
    give_credit(ago(owner, 70), ramesh, 1_50_000_00)
    sale = sell(ago(owner, 9), {soap: 3}, Tender("cash", 54_00), Tender("khata"), party=ramesh, note="son Raju")
    note = take_back(ago(owner, 8), sale, [Back(soap, 1000)])
    take_payment(ago(owner, 2), ramesh, 500_50, mode="upi")
    document = render_pdf(statement_html(ramesh, since=ago(owner, 10).today))
    for part in (
        f"{day(owner, 10)} Brought forward 1,50,000.00",
        f"{day(owner, 9)} Bill {sale.number} (part of ₹354) Soap × 3 Note: son Raju 300.00 1,50,300.00",
        f"Goods returned {note.number} Soap × 1 118.00 1,50,182.00",
        "Payment received (UPI) 500.50 1,49,681.50",
        "8–30 days 300.00 61–90 days 1,49,381.50",
        "One Lakh Forty Nine Thousand Six Hundred Eighty One Rupees and Fifty Paise Only",
        "Added 300.00 Cleared 618.50 You owe ₹1,49,681.50",
    ):
        assert part in words(document)
    assert balance(ramesh) == 1_49_681_50
    assert scanned(document)["am"] == ["149681.50"]


def test_it_goes_back_to_when_the_khata_was_last_clear(owner, ramesh):
    give_credit(ago(owner, 90), ramesh, 111_00)
    take_payment(ago(owner, 80), ramesh, 111_00)
    give_credit(ago(owner, 60), ramesh, 222_00)
    printed = text(ramesh)
    assert f"{day(owner, 60)} Brought forward 0.00" in printed and "111.00" not in printed


def test_a_settled_khata_still_shows_thirty_days_and_asks_for_nothing(owner, ramesh):
    give_credit(ago(owner, 31), ramesh, 111_00)
    take_payment(ago(owner, 30), ramesh, 111_00)
    printed = text(ramesh)
    assert f"{day(owner, 30)} Brought forward 111.00" in printed and "Nothing due" in printed
    assert "Scan" not in printed


def test_a_new_khata_says_that_it_has_no_entries(ramesh):
    assert "No entries on these days" in text(ramesh)


def test_an_advance_is_not_asked_for(owner, ramesh):
    approving(owner, take_payment, ramesh, 200_00)
    printed = text(ramesh)
    assert "Your advance ₹200.00" in printed and "Scan" not in printed


def test_it_shows_no_cost_no_other_customer_and_no_private_reason(owner, ramesh, soap):
    sell(owner, {soap: 1}, Tender("khata"), party=ramesh)
    sell(owner, {stocked(owner, "Ghee", 600_00): 1}, Tender("khata"), party=open_khata(owner, name="Suresh"))
    waive(owner, ramesh, 18_00, note="never pays")
    approving(owner, undo, take_payment(owner, ramesh, 40_00, mode="cash"), reason="that was Suresh")
    printed = text(ramesh)
    assert "Dues written off 18.00 100.00" in printed and "Cancelled: Payment received (Cash) 40.00 100.00" in printed
    assert not any(secret in printed for secret in ("77.77", "Suresh", "Ghee", "never pays"))


def test_a_suppliers_statement_counts_what_the_shop_owes_and_has_no_qr_code(owner, ramesh, soap):
    dairy = open_khata(owner, name="Gokul", kind="supplier")
    take_delivery(owner, [Arrival(soap, 10_000)], Terms(dairy, "G-17", total_paise=800_00, paid_paise=300_00))
    printed = text(dairy)
    assert "Your bill G-17 Soap × 10 800.00 800.00" in printed and "Paid to you (Cash) · G-17 300.00 500.00" in printed
    assert "0–7 days 500.00" in printed and "We owe you ₹500.00" in printed and "Scan" not in printed


def test_merged_khatas_make_one_statement(owner, ramesh):
    twin = open_khata(owner, name="Sharma ji")
    give_credit(owner, ramesh, 100_00)
    give_credit(owner, twin, 50_00)
    approving(owner, merge_parties, duplicate=twin, into=ramesh)
    twin.refresh_from_db()
    assert "You owe ₹150.00" in text(ramesh) and text(twin) == text(ramesh)


def test_markup_in_a_name_or_note_is_printed_as_typed(owner):
    party = open_khata(owner, name='"><i>Raj')
    give_credit(owner, party, 10_00, note="<!-- {{ 1 }}")
    assert '"><i>Raj' in text(party) and "<!-- {{ 1 }}" in text(party)


def test_a_statement_cannot_start_tomorrow(owner, ramesh):
    with pytest.raises(Refused, match="yet to come"):
        statement_html(ramesh, since=owner.today + timedelta(days=1))


def test_a_long_statement_repeats_its_heading_and_takes_no_more_queries(owner, ramesh, soap, django_assert_num_queries):
    sell(owner, {soap: 1}, Tender("khata"), party=ramesh)
    with CaptureQueriesContext(connection) as few:
        statement_html(ramesh)
    for _ in range(30):
        sell(owner, {soap: 1}, Tender("khata"), party=ramesh)
    with django_assert_num_queries(len(few)):
        html = statement_html(ramesh)
    sheets = [page.extract_text() for page in pages(render_pdf(html))]
    assert len(sheets) == 2 and all("Date Entry Added Cleared Balance" in s and "Ramesh" in s for s in sheets)


def test_entries_past_the_limit_are_brought_forward(owner, ramesh):
    voucher = give_credit(owner, ramesh, 1_00)
    for _ in range(MOST_ENTRIES + 6):
        transfer(voucher, Account.Kind.UNBILLED, ramesh, 1_00)
    html = statement_html(ramesh)
    assert html.count("Taken on credit") == MOST_ENTRIES
    assert "<b>7.00</b>" in html and f"before the latest {MOST_ENTRIES} entries" in html
