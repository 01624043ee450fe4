"""Nothing that a member held before their removal is a way back in."""

import json

import pytest

from agentbot import outbox, subscriptions, tasks
from agentbot.cards import document, said
from agentbot.models import Schedule
from store.books import Actor
from store.services.members import invite
from store.signin import signin_link
from tests.admin.conftest import say, signed_in
from tests.chat.conftest import Phone
from tests.fakes.model import last
from tests.trespass.street import Account, Desk, marks_in, rows_of, undone


def remove(its, member):
    desk = Desk(its.boss)
    desk.press("members", {"do": "remove", "name": member.reference})
    reply = desk.agree(desk.replies)
    assert "can no longer reach the shop" in reply
    return reply


def test_the_codes_that_an_owner_made_end_with_them(kesar, partner):
    actor = Actor(partner, via="admin")
    codes = [invite(actor, role="owner"), subscriptions.offer(actor, kesar.party)]
    for at, code in enumerate(codes):
        with undone():
            assert "Kesar" in Account(600 + at).say(f"/start {code}")
    remove(kesar, partner)
    for code in codes:
        assert "used, expired or mistyped" in Account(partner.telegram_id).say(f"/start {code}")


def test_customers_who_had_opted_in_stay_and_emailed_reports_are_pointed_out(kesar, partner):
    customer = Account(400)
    customer.say(f"/start {subscriptions.offer(kesar.owner, kesar.party)}")
    Schedule.objects.filter(report="summary").update(email="partner@example.com")
    assert "still emailed to partner@example.com" in remove(kesar, partner)
    assert "670.43" in customer.say("hello")


@pytest.mark.parametrize("leaves", ["removed", "joins another shop", "both"])
def test_an_old_session_link_question_and_history_are_of_no_use(kesar, tulsi, client, model, leaves):
    member, theirs = kesar.helper, Account(kesar.helper.telegram_id)
    session, link = signed_in(Actor(member, via="admin")), signin_link(member, "")
    assert "Kesar Sugar" in theirs.say("/stock sugar")
    theirs.say("/credit Nobody 5")
    asked = theirs.replies
    with undone():
        assert "✅" in theirs.agree(asked)
        assert (session.get("/admin/").status_code, client.get(link).status_code) == (200, 200)

    if leaves != "joins another shop":
        remove(kesar, member)
    if leaves != "removed":
        assert "Tulsi" in theirs.say(f"/start {invite(tulsi.owner, role='owner')}")
    before = rows_of(kesar.shop), rows_of(tulsi.shop)
    model.script[:] = [last("answer", option=1), ""]
    seen = theirs.say("yes") + theirs.agree(asked)
    assert bool(model.requests) == (leaves != "removed")
    assert marks_in(seen + json.dumps(model.requests)) == []
    assert session.get("/admin/").url.startswith("/admin/login/")
    assert say(session, "/credit Ramesh 5").status_code == 302
    assert client.post(link).status_code == 410
    assert (rows_of(kesar.shop), rows_of(tulsi.shop)) == before


@pytest.mark.parametrize("option", [0, 1])
def test_a_request_that_outlives_its_asker_records_nothing_and_says_why(kesar, telegram, option):
    boss, helper = (Phone(telegram, member.telegram_id) for member in (kesar.boss, kesar.helper))
    boss.say("/start")
    assert "I have asked the owner" in helper.say("/change sugar, price 60")
    remove(kesar, kesar.helper)
    entries, heard = kesar.shop.vouchers.count(), len(telegram.to(helper.user))
    assert "Kesar staff is no longer a member" in boss.tap(["Yes", "No"][option])
    assert (kesar.shop.vouchers.count(), len(telegram.to(helper.user))) == (entries, heard)


def test_a_reply_that_was_waiting_to_be_sent_never_is(kesar, partner, telegram):
    card = said("The whole shop")
    card.documents = [document("export", kesar.shop.pk)]
    for member in (kesar.boss, partner):
        telegram.known_chats.add(member.telegram_id)
        outbox.tell(member, card.stored())
    remove(kesar, partner)
    tasks.sweep()
    assert [sent.chat for sent in telegram.sent if sent.file] == [kesar.boss.telegram_id]
    assert telegram.to(partner.telegram_id) == []


def test_a_turn_cut_short_before_the_removal_shows_them_nothing_when_it_resumes(kesar, partner):
    theirs = Account(partner.telegram_id)
    assert "Kesar Ramesh" in theirs.say("/khata")
    # As a crash leaves it between the call and the reply.
    theirs.update.replies.all().delete()
    theirs.update.calls.update(posted=False)
    theirs.chat.updates.update(done_at=None)
    remove(kesar, partner)
    theirs.answer()
    assert not theirs.chat.updates.filter(done_at=None).exists()
    assert marks_in(" ".join(theirs.chat.replies.values_list("html", flat=True))) == []
