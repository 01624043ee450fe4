import subprocess
import sys
from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from store.errors import Refused
from store.services.members import remove_member
from store.signin import link_holder, signin_link, use_up_links
from tests.admin.conftest import signed_in


def is_in(client):
    return client.get("/admin/").status_code == 200


def test_a_preview_leaves_the_link_unused_and_its_button_works_once(owner):
    link = signin_link(owner.member, "http://testserver/")
    preview, person, latecomer = Client(), Client(enforce_csrf_checks=True), Client()
    assert "Sign in as Owner" in preview.get(link).text
    assert not is_in(preview)
    assert person.post(link).status_code == 403
    person.post(link, {"csrfmiddlewaretoken": str(person.get(link).context["csrf_token"])})
    assert is_in(person)
    assert latecomer.post(link).status_code == 410
    assert not is_in(latecomer)


def test_a_link_used_straight_after_another_sign_in_still_works_only_once(owner, client):
    signed_in(owner)
    link = signin_link(owner.member, "")
    assert [client.post(link).status_code, Client().post(link).status_code] == [302, 410]


def test_only_one_of_two_people_holding_a_link_at_once_gets_in(owner):
    token = signin_link(owner.member, "").split("/")[-2]
    racers = [link_holder(owner.member.pk, token), link_holder(owner.member.pk, token)]
    assert [use_up_links(member.user) for member in racers] == [True, False]


@pytest.mark.parametrize(("minutes", "works"), [(14, True), (16, False)])
def test_a_link_lasts_fifteen_minutes(owner, client, minutes, works):
    link = signin_link(owner.member, "")
    with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
        client.post(link)
        assert is_in(client) == works


def test_a_link_altered_to_name_another_member_is_refused(owner, staff, client):
    signin_link(owner.member, "")
    token = signin_link(staff.member, "").split("/")[-2]
    for member_id in (owner.member.pk, 10**30):
        assert client.post(f"/signin/{member_id}/{token}/").status_code == 410


def test_removing_a_member_ends_their_link_and_they_get_no_other(owner, staff, client):
    link = signin_link(staff.member, "")
    remove_member(owner, staff.member)
    assert client.post(link).status_code == 410
    with pytest.raises(Refused):
        signin_link(staff.member, "")


def test_a_member_gets_one_user_with_no_password(owner):
    signin_link(owner.member, "")
    signin_link(owner.member, "")
    user = User.objects.get()
    assert not user.has_usable_password()
    assert not user.is_superuser


def test_five_wrong_passwords_lock_out_the_right_one_for_a_while_but_not_a_link(owner, client, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    signin_link(owner.member, "")
    user = owner.member.user
    user.set_password("the right one")
    user.save()

    def log_in(password):
        return client.post("/admin/login/", {"username": user.username, "password": password})

    assert "bin/run signin" in client.get("/admin/login/").text
    assert [log_in("wrong").status_code for _try in range(5)] == [200, 200, 200, 200, 429]
    assert "Too many wrong passwords" in log_in("the right one").text
    assert not is_in(client)
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert log_in("the right one").url == "/admin/"
    for _try in range(5):
        log_in("wrong")
    assert is_in(signed_in(owner))


def test_the_command_prints_a_link_for_the_port_or_the_public_address(owner, client, settings):
    def printed(*arguments):
        call_command("signin", *arguments, stdout=(out := StringIO()))
        return out.getvalue().strip()

    assert printed().startswith("http://127.0.0.1:8000/signin/")
    settings.KIRANA_PUBLIC_URL = "https://shop.example"
    assert printed().startswith("https://shop.example/signin/")
    link = printed("--port", "8123")
    assert link.startswith("http://127.0.0.1:8123/signin/")
    client.post(link)
    assert is_in(client)
    with pytest.raises(CommandError, match="port"):
        printed("--port", "0")


@pytest.mark.sqlite_only
def test_commands_do_not_load_the_admin_and_the_admin_loads_no_heavy_library():
    script = """
import sys, django
django.setup()
print(*{"store.admin", "unfold.admin"} & set(sys.modules), end="")
import kirana.urls
print(*{"weasyprint", "pptx", "openai", "telegram"} & set(sys.modules), end="")
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=settings.ROOT, capture_output=True, text=True, check=True)
    assert run.stdout == ""
