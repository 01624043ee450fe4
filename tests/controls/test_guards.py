"""Guards whose removal no other test would notice."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import IntegrityError, OperationalError, connection, connections, transaction

from agentbot.inbox import chat_at
from agentbot.leases import LIFE, holding
from agentbot.models import Call, Lease
from billing.models import Invoice
from khata.models import Transfer
from store.models import Batch, Member
from tests.counter import sell


def test_a_lease_cannot_be_taken_until_it_lapses(owner, time_machine):
    chat = chat_at("terminal", owner.member.pk).pk
    with holding(chat, Lease.Job.TURNS) as first:
        with holding(chat, Lease.Job.TURNS) as second:
            assert (bool(first), second) == (True, None)
        time_machine.move_to(owner.now + LIFE + timedelta(seconds=1))
        with holding(chat, Lease.Job.TURNS) as third:
            assert third


def test_a_worker_that_wakes_late_renews_its_lease_as_it_writes(owner, time_machine):
    chat = chat_at("terminal", owner.member.pk)
    with holding(chat.pk, Lease.Job.SENDING) as first:
        time_machine.move_to(owner.now + LIFE + timedelta(seconds=1))
        first.save(chat, "blocked")
        with holding(chat.pk, Lease.Job.SENDING) as second:
            assert second is None


@pytest.mark.django_db(transaction=True)
def test_a_write_that_races_a_takeover_is_refused():
    chat, taken = chat_at("telegram", 1), threading.Event()

    def take_over():
        with closing(connections["default"]), transaction.atomic():
            Lease.objects.update(token=uuid4())
            taken.set()
            time.sleep(0.3)  # so that the write begins before this commits

    with ThreadPoolExecutor(1) as rival, holding(chat.pk, Lease.Job.TURNS) as lease:
        rival.submit(take_over)
        assert taken.wait(20)
        chat.blocked = True
        lease.save(chat, "blocked")
    chat.refresh_from_db()
    assert not chat.blocked


def test_the_database_refuses_a_second_effect_for_one_call(keypad):
    keypad.say("/credit Ramesh 5")
    again = Call.objects.get()
    again.pk = None
    with pytest.raises(IntegrityError):
        again.save()


def test_the_database_refuses_a_negative_batch(shelf):
    with pytest.raises(IntegrityError):
        Batch.objects.update(quantity_milli=-1)


def test_an_approval_tapped_twice_counts_once(phone, helper):
    for command in ("/bill 5 maggi", "/done", "/return 1 maggi"):
        helper.say(command)
    phone.tap("Yes")
    phone.tap("Yes")
    assert Invoice.objects.filter(sign=-1).count() == 1


def test_someone_who_is_no_longer_an_owner_cannot_approve(phone, helper):
    helper.say("/gave Ramesh 500")
    Member.objects.filter(telegram_id=phone.user).update(role="staff")
    assert "not yours to answer" in phone.tap("Yes")
    assert not Transfer.objects.exists()


def test_a_button_works_only_for_the_member_it_was_sent_to(phone, helper):
    phone.say("/bill 2 maggi")
    helper.tap("UPI", phone.replies[-1].buttons["UPI"])
    assert not Invoice.objects.exists()


def test_an_old_card_does_not_finish_a_bill_that_has_changed(keypad):
    keypad.say("/bill 2 maggi")
    upi = keypad.replies[-1].buttons["UPI"]
    keypad.say("/bill 1 maggi")
    assert "This bill has changed" in keypad.tap("UPI", upi)
    assert not Invoice.objects.exists()


def test_an_entry_is_undone_once(keypad):
    keypad.say("/credit Ramesh 5")
    keypad.tap("Undo")
    assert "already undone" in keypad.tap("Undo")
    assert Transfer.objects.count() == 2


def test_a_sale_that_fails_after_taking_its_number_leaves_no_gap(owner, shelf):
    def disk_full(run, sql, params, many, context):
        if 'INTO "billing_invoiceline"' in sql:
            raise OperationalError("database or disk is full")
        return run(sql, params, many, context)

    with connection.execute_wrapper(disk_full), pytest.raises(OperationalError):
        sell(owner, (shelf["maggi"], 1))
    assert sell(owner, (shelf["maggi"], 1)).number.endswith("/000001")
