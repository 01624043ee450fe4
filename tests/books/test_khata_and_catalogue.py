from dataclasses import replace
from datetime import timedelta

import pytest

from billing.audit import audit
from billing.services.closing import close_day
from khata.selectors import account_balance, balance, balances, statement, the_party
from khata.services.cashbook import open_drawer
from khata.services.entries import give_credit, take_payment
from khata.services.parties import find_or_open_khata, merge_parties, open_khata
from store.errors import NeedsApproval, Refused, Unclear
from store.models import Member
from store.services.members import invite, invite_first_owner, join, remove_member
from store.services.prices import Prices
from store.services.products import RateEnded, add_product, question_lookalike
from store.services.shops import set_details
from store.services.stock import Arrival, receive_stock
from tests.counter import approving, sell, stock_of, stocked


def test_overpaying_and_opening_a_khata_need_approval(owner):
    with pytest.raises(NeedsApproval, match="Open a new one"):
        find_or_open_khata(owner, "Ramesh")
    ramesh = approving(owner, find_or_open_khata, "Ramesh")
    give_credit(owner, ramesh, 500_00)
    with pytest.raises(NeedsApproval, match="keep ₹100 as an advance"):
        take_payment(owner, ramesh, 600_00)
    approving(owner, take_payment, ramesh, 600_00, mode="upi", reference="4521")
    assert (balance(ramesh), ramesh.transfers.last().reference) == (-100_00, "4521")


@pytest.mark.parametrize("amount", [0, -500, 10**13])
def test_a_zero_negative_or_absurd_amount_is_refused(owner, amount):
    ramesh = open_khata(owner, name="Ramesh")
    for entry in (give_credit, take_payment):
        with pytest.raises(Refused, match="amount"):
            approving(owner, entry, ramesh, amount)


def test_the_same_entry_within_minutes_is_questioned(owner):
    ramesh, maggi = open_khata(owner, name="Ramesh"), stocked(owner, "Maggi", 14, stock=50)
    give_credit(owner, ramesh, 500_00)
    later = replace(owner, at=owner.now + timedelta(minutes=6))
    for repeat in (lambda by: give_credit(by, ramesh, 500_00), lambda by: receive_stock(by, [Arrival(maggi, 50_000)])):
        with pytest.raises(NeedsApproval, match="a moment ago"):
            repeat(owner)
        repeat(later)
    assert (balance(ramesh), stock_of(maggi)) == (1000_00, 100)


def test_two_rameshes_get_a_question_until_they_are_merged(owner):
    first, second = open_khata(owner, name="Ramesh Kumar"), open_khata(owner, name="Ramesh K")
    give_credit(owner, first, 100_00)
    give_credit(owner, second, 50_00)
    with pytest.raises(Unclear, match="Which"):
        the_party(owner.shop, "रमेश भाई")
    approving(owner, merge_parties, duplicate=second, into=first)
    assert the_party(owner.shop, "Ramesh") == the_party(owner.shop, second.reference) == first
    assert [line.balance_paise for line in statement(first)] == [100_00, 150_00]
    assert (+balances(owner.shop), audit(owner.shop)) == ({first.pk: 150_00}, [])


def test_a_duplicate_product_is_caught_but_another_size_is_not_one(owner, outsider):
    add_product(owner, name="Amul Butter 100g")
    with pytest.raises(Refused, match="already in your catalogue"):
        add_product(owner, name="amul  butter 100 GM")
    with pytest.raises(NeedsApproval, match="already have"):
        question_lookalike(owner, "Amul Buter 100g")
    question_lookalike(owner, "Amul Butter 500g")
    add_product(owner, name="Amul Butter 500g")
    add_product(outsider, name="Amul Butter 100g")


def test_an_ended_slab_becomes_the_goods_present_rate_or_a_question(owner):
    assert add_product(owner, name="Amul Butter 100g", rate_bp=1200).rate_on(owner.today) == 500
    assert add_product(owner, name="Apsara Pencil", rate_bp=1200).rate_on(owner.today) == 0
    with pytest.raises(RateEnded):
        add_product(owner, name="Zorblax", rate_bp=1200)
    with pytest.raises(Refused, match="not a slab"):
        add_product(owner, name="Zorblax", rate_bp=700)


def test_a_delivery_with_one_bad_line_enters_nothing(owner):
    maggi, salt = stocked(owner, "Maggi", 14, stock=0), stocked(owner, "Salt", 28, mrp=28, stock=0)
    for bad, cause in ((Arrival(salt, 2500), "whole packets"), (Arrival(salt, 1000, price_paise=30_00), "MRP")):
        with pytest.raises(Refused, match=cause):
            receive_stock(owner, [Arrival(maggi, 5000), bad])
    assert (stock_of(maggi), Prices.of(maggi).price_paise) == (0, 14_00)


def test_the_close_counts_what_was_kept_and_keeps_what_was_counted(owner):
    open_drawer(owner, 500_00)
    sell(owner, (stocked(owner, "Oil", 749), 1), pay=[("cash", 1000)])
    close = close_day(owner, counted_paise=1200_00)
    assert (close.expected_paise, close.counted_paise, close.difference_paise) == (1249_00, 1200_00, -49_00)
    assert close_day(owner) == close_day(owner, counted_paise=1200_00) == close
    assert (account_balance(owner.shop, "cash"), audit(owner.shop)) == (1200_00, [])


def test_an_invite_works_once_and_not_for_ever(owner, time_machine):
    code, stale = invite(owner, role="staff"), invite(owner, role="staff")
    member = join(code=code, telegram_id=7, name="Helper")
    assert (member.shop, member.role) == (owner.shop, "staff")
    time_machine.move_to(owner.now + timedelta(days=3))
    for bad in (code, stale, "guess"):
        with pytest.raises(Refused, match="used, expired or mistyped"):
            join(code=bad, telegram_id=8, name="Stranger")


def test_an_invite_cannot_lock_an_owner_out_of_their_shop(owner):
    founder = join(code=invite_first_owner(), telegram_id=7, name="Founder")
    with pytest.raises(Refused, match="one shop only"):
        join(code=invite(owner, role="staff"), telegram_id=7, name="Founder")
    assert Member.objects.get(telegram_id=7, active=True) == founder


def test_settings_are_the_owners_and_a_removed_member_writes_nothing(owner, staff):
    for act in (lambda: set_details(staff, name="Mine"), lambda: invite(staff, role="owner")):
        with pytest.raises(Refused, match="Only an owner"):
            act()
    remove_member(owner, staff.member)
    with pytest.raises(Refused, match="no longer a member"):
        open_khata(staff, name="Ramesh")
