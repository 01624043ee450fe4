"""Invites, customers' links and sign-in links."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from agentbot import subscriptions
from khata.services.parties import open_khata
from store.services.members import invite
from store.signin import signin_link
from tests.trespass.street import Account


def by_chat(code, person):
    return "Test Stores" in Account(person).say(f"/start {code}")


def by_browser(link, person):
    return Client().post(link).status_code == 302


WAYS = {
    "invite": (lambda owner: invite(owner, role="staff"), by_chat, timedelta(days=2)),
    "khata": (lambda owner: subscriptions.offer(owner, owner.shop.parties.get()), by_chat, timedelta(days=7)),
    "sign-in": (lambda owner: signin_link(owner.member, ""), by_browser, timedelta(minutes=15)),
}
each_way = pytest.mark.parametrize(("issue", "use", "life"), WAYS.values(), ids=WAYS)


@pytest.fixture(autouse=True)
def _ramesh(owner):
    open_khata(owner, name="Ramesh")


@each_way
def test_it_works_once_until_its_last_minute_and_not_after(owner, time_machine, issue, use, life):
    code = issue(owner)
    time_machine.move_to(timezone.now() + life - timedelta(minutes=1))
    assert [use(code, 601), use(code, 602)] == [True, False]
    code = issue(owner)
    time_machine.move_to(timezone.now() + life + timedelta(minutes=1))
    assert not use(code, 603)


@each_way
def test_it_holds_128_bits_and_a_near_miss_neither_works_nor_spoils_it(owner, issue, use, life):
    code = issue(owner)
    (secret,) = re.findall("[0-9a-f]{32}", code)
    flipped = [f"{secret[:at]}{int(secret[at], 16) ^ 1:x}{secret[at + 1 :]}" for at in (0, 15, 31)]
    for guess in (*flipped, secret[:-1], secret + "0", "0" * 32):
        assert not use(code.replace(secret, guess), 601)
    assert use(code, 601)
    assert secret not in issue(owner)


def test_a_sign_in_link_is_worthless_without_this_installations_key(owner, settings):
    key, settings.SECRET_KEY = settings.SECRET_KEY, "someone else's installation"
    forged, settings.SECRET_KEY = signin_link(owner.member, ""), key
    assert [by_browser(forged, 601), by_browser(signin_link(owner.member, ""), 601)] == [False, True]


def test_a_preview_uses_up_no_sign_in_link_and_no_page_keeps_or_passes_it_on(owner):
    link, bot = signin_link(owner.member, ""), Client(headers={"User-Agent": "TelegramBot (like TwitterBot)"})
    for response in (bot.get(link), bot.head(link)):
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"]
        assert response["Referrer-Policy"] == "same-origin"
    assert bot.get("/admin/").status_code == 302
    assert by_browser(link, 601)


@pytest.mark.parametrize("way", ["invite", "khata"])
def test_a_code_that_is_shared_in_a_group_or_only_mentioned_is_not_used_up(owner, way):
    code = WAYS[way][0](owner)
    assert "Test Stores" not in Account(-700).say(f"/start {code}", "group")
    assert "Test Stores" not in Account(601).say(f"is https://t.me/bot?start={code} for me?")
    assert by_chat(code, 602)


@pytest.mark.django_db(transaction=True)
def test_of_four_who_race_for_one_link_only_one_gets_in(owner):
    start = Barrier(4)

    def race(use, code, person):
        try:
            start.wait()
            return use(code, person)
        finally:
            connection.close()

    for number, (issue, use, _life) in enumerate(WAYS.values()):
        people, code = range(600 + 10 * number, 604 + 10 * number), issue(owner)
        with ThreadPoolExecutor(4) as pool:
            assert sorted(pool.map(race, [use] * 4, [code] * 4, people)) == [False, False, False, True]
