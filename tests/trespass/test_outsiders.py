"""Buttons, commands and files, from people whom they were not meant for."""

import pytest

from agentbot import slash, subscriptions
from agentbot.attachments import attachments
from agentbot.models import Call, Upload
from agentbot.outbox import button_data
from store.models import Branding
from store.services.branding import read_logo, set_branding
from store.services.members import invite, remove_member
from tests.chat.conftest import Phone
from tests.trespass.cases import cases
from tests.trespass.street import Account, Desk, button, marks_in, picture, rows_of, words_in

CUSTOMER, STRANGER = 400, 500
# What Ramesh may know: the shop's name, his own, and his own khata.
HIS_OWN = ("Kesar Stores", "Kesar Ramesh", "670.43")


@pytest.fixture
def customer(kesar):
    account = Account(CUSTOMER)
    assert "670.43" in account.say(f"/start {subscriptions.offer(kesar.owner, kesar.party)}")
    return account


def beyond_his_own(text):
    for words in HIS_OWN:
        text = text.replace(words, "")
    return marks_in(text)


def test_a_button_for_any_tool_works_only_for_the_member_it_was_sent_to(kesar, tulsi, partner, customer):
    theirs, a_call_of = Account(partner.telegram_id), {case.tool: case.arguments for case in cases(kesar)}
    buttons = {tool: button(theirs.chat, partner, tool, arguments) for tool, arguments in a_call_of.items()}

    def tools_reached(account):
        last = Call.objects.latest("pk").pk
        assert beyond_his_own("".join(account.say(data, "tap") for data in buttons.values())) == []
        return set(Call.objects.filter(pk__gt=last).values_list("tool", flat=True))

    assert "Kesar" in theirs.say(buttons["start"], "tap")  # test_tools.py presses each of the others
    for account in (Account(kesar.helper.telegram_id), Account(tulsi.boss.telegram_id), customer, Account(STRANGER)):
        assert tools_reached(account) == set()
    remove_member(kesar.owner, partner)
    assert tools_reached(theirs) == set()
    assert "Tulsi" in theirs.say(f"/start {invite(tulsi.owner, role='owner')}")
    assert tools_reached(theirs) == set()


def test_button_data_that_is_altered_in_any_part_does_nothing(kesar):
    desk = Desk(kesar.boss)
    desk.say("/bill 1 sugar")
    data, before = button_data(desk.replies[0], 0), rows_of(kesar.shop)
    reply, position, stamp = data.split(":")
    for forged in (f"{reply}:{position}:1.000", f"{reply}:99:{stamp}", f"{reply}:-1:{stamp}", f"{'9' * 30}:0:{stamp}"):
        assert "no longer works" in desk.say(forged, "tap")
    assert rows_of(kesar.shop) == before
    assert "Sold" in desk.say(data, "tap")


def test_no_command_or_words_from_a_non_member_reach_a_tool_or_the_model(kesar, partner, customer, model):
    remove_member(kesar.owner, partner)
    before, calls = rows_of(kesar.shop), Call.objects.count()
    for account in (Account(partner.telegram_id), customer, Account(STRANGER)):
        for text in (*(f"/{command} {kesar.twin.reference}" for command in slash.READERS), "what does Gopal owe?"):
            reply = account.say(text)
            assert (beyond_his_own if account is customer else marks_in)(reply) == [], text
            assert not any(each.documents or each.buttons for each in account.replies)
    assert (rows_of(kesar.shop), Call.objects.count(), model.requests) == (before, calls, [])
    assert "Kesar Gopal" in Account(kesar.boss.telegram_id).say(f"/khata {kesar.twin.reference}")


def test_a_customers_statement_is_their_own_until_the_shop_ends_it(kesar, customer):
    customer.say("/statement")
    (file,) = attachments(customer.replies[0])
    text = words_in(file.content)
    assert "617.43" in text
    assert [secret for secret in ("Gopal", "Wholesale", "37.13") if secret in text] == []
    Desk(kesar.boss).press("khata_link", {"name": "Ramesh", "stop": True})
    assert marks_in(customer.say("/statement")) == []


def test_a_non_members_file_is_never_fetched_or_heard(kesar, customer, telegram, model):
    kept = Upload.objects.count()
    telegram.troubles["getFile"] = ["lost"]  # used up by the first fetch
    for user in (CUSTOMER, STRANGER):
        for kind in ("photo", "voice", "document"):
            Phone(telegram, user).send(kind, picture())
    assert (telegram.troubles["getFile"], Upload.objects.count(), model.requests) == (["lost"], kept, [])
    assert "would not give me that file" in Phone(telegram, kesar.boss.telegram_id).send("photo", picture())


def test_a_picture_or_a_list_serves_only_the_member_who_sent_it(kesar, partner):
    theirs, confirmed = Desk(partner), {"upload": kesar.upload.pk, "confirmed": True}
    assert "Send me the picture" in theirs.say("/logo")
    assert "Send it again" in theirs.press("import_file", confirmed)
    assert not Branding.objects.exists()
    assert "✅" in Desk(kesar.boss).say("/logo")
    assert "✅" in Desk(kesar.boss).press("import_file", confirmed)


def test_a_shops_logo_and_footer_are_on_its_own_documents_only(kesar, tulsi):
    set_branding(kesar.owner, logo=read_logo(picture()), footer="Kesar thanks you")
    found = []
    for its in (kesar, tulsi):
        desk = Desk(its.boss)
        desk.say(f"/pdf {kesar.invoice.number}")
        (file,) = attachments(desk.replies[0])
        found.append((b"/Subtype /Image" in file.content, "Kesar thanks you" in words_in(file.content)))
    assert found == [(True, True), (False, False)]
