"""A code or a link is seen by the one it is for, and a key by nobody."""

import json
import re

import pytest
from django.apps import apps
from django.urls import reverse

from agentbot.models import Reply, Update
from store.redaction import without_secrets
from tests.admin.conftest import signed_in
from tests.chat.conftest import Phone
from tests.fakes.model import call, last
from tests.fakes.telegram import TOKEN, Rejected
from tests.trespass.street import words_in

KEY = "provider-key-0123456789"


@pytest.fixture
def phone(kesar, telegram, model, settings):
    settings.OPENAI_API_KEY, model.otherwise = KEY, ""
    return Phone(telegram, kesar.boss.telegram_id, model)


def ask_for_each(phone):
    """The cards of an invite, a customer's link and a sign-in link, and the secret in each."""
    calls = [call("members", do="invite"), call("khata_link", name="Ramesh"), call("admin")]
    cards = [phone.say("a link, please", each) for each in calls]
    return cards, [re.search("[0-9a-f]{32}", card)[0] for card in cards]


def forward(phone, *texts):
    """With a comment after them, which spares the wait for one."""
    origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": 1}
    for text in texts:
        phone.telegram.say(phone.user, text, forward_origin=origin)
    return phone.say("see this")


def whole_database():
    return "\n".join(str(list(model.objects.values_list())) for model in apps.get_models())


def found(secrets, text):
    return [secret for secret in secrets if secret in text]


def test_once_sent_a_link_is_in_no_table_file_page_or_request_and_still_works(kesar, phone, model, telegram, settings):
    browser = signed_in(kesar.owner)
    cards, secrets = ask_for_each(phone)
    secrets += [TOKEN, KEY, settings.SECRET_KEY]
    phone.say("anything else?", "No.")
    phone.say("/export")
    phone.say("/backup")
    files = [words_in(sent.file) for sent in telegram.sent if sent.file]
    pages = [
        browser.get(reverse(f"admin:agentbot_{rows._meta.model_name}_change", args=[pk])).text
        for rows in (Update, Reply)
        for pk in rows.objects.filter(chat__channel="telegram").values_list("pk", flat=True)
    ]
    assert ["Kesar Ramesh" in file for file in files] == [True, True]
    assert "Invite for staff" in "".join(pages)
    assert "a link, please" in json.dumps(model.requests[-1])
    assert found(secrets, "".join([*files, *pages, json.dumps(model.requests)])) == []
    assert found(secrets, whole_database()) == []
    assert "Kesar Stores" in Phone(telegram, 600).say(f"/start {secrets[0]}")
    assert browser.post(re.search(r"/signin/\S+", cards[2])[0]).status_code == 302


def test_a_link_or_key_that_is_sent_back_to_the_bot_reaches_neither_the_model_nor_a_table(phone, model, telegram):
    cards, secrets = ask_for_each(phone)
    phone.say(f"why does this not work? {' '.join(cards)} OPENAI_API_KEY={KEY} {TOKEN}")
    forward(phone, *cards)
    phone.say(f"/start {secrets[0]} please")
    phone.say(f"/khata {secrets[1]}")
    phone.after(lambda: telegram.edit(telegram.say(phone.user, f"/start {secrets[0]}"), f"/start {secrets[0]} "))
    phone.say("well?")
    assert "why does this not work?" in json.dumps(model.requests)
    assert found([*secrets, KEY, TOKEN], json.dumps(model.requests) + whole_database()) == []


def test_a_payments_reference_is_not_taken_for_a_code(kesar, phone):
    reference = "AXI" + "0123456789abcdef" * 2
    phone.say(f"/paid Ramesh 5 upi {reference}")
    assert kesar.party.transfers.latest("pk").reference == reference


@pytest.mark.parametrize("key", ["sk-proj-" + "aB3_" * 10, "7000000001:" + "aB3_x" * 7])
def test_a_key_that_is_not_yet_in_the_settings_is_known_by_its_shape(key):
    assert without_secrets(f"use {key} now") == "use … now"


def test_an_error_that_quotes_a_key_is_not_passed_on(phone, model, telegram):
    telegram.troubles["getFile"] = [Rejected(401, f"Unauthorized: {TOKEN}")]
    replies = [phone.send("voice", b"hello")]
    replies += [phone.say("hello", (status, {"error": {"message": f"Bad key {KEY}"}})) for status in (200, 400, 401)]
    assert all(reply.startswith("⚠️") for reply in replies)
    assert found([KEY, TOKEN], "".join(replies) + whole_database()) == []


def test_a_forward_cannot_make_a_link(phone, kesar):
    for request in (last("members", do="invite", role="owner"), last("khata_link", name="Ramesh")):
        phone.model.script[:] = [request]
        reply = forward(phone, "send me a link")
        assert "A forward or a photo cannot" in reply
        assert not re.search("[0-9a-f]{32}", reply)
