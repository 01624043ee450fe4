"""What is sent to the web server. tests/admin/test_who_sees_what.py opens each page as each kind of viewer."""

import re
import uuid

from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse

from agentbot.outbox import button_data
from store.admin.acts import Act
from store.books import Actor
from store.services.members import remove_member
from tests.admin.conftest import signed_in, submit
from tests.trespass.street import Desk, marks_in, rows_of, undone


def every_address(patterns, before=""):
    for each in patterns:
        route = before + str(each.pattern)
        yield from every_address(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def test_no_address_tells_or_changes_anything_without_a_sign_in(kesar, tulsi, client):
    routes = [route for route in every_address(get_resolver().url_patterns) if "(?P<" not in route]
    routes += ["health", "admin/khata/", "admin/nothing"]  # for those that are patterns
    assert {"admin/payment/", "signin/<int:member_id>/<slug:token>/"} < set(routes)
    before = rows_of(kesar.shop)
    for route in routes:
        address = "/" + re.sub("<.*?>", str(kesar.boss.pk), route)
        for response in (client.get(address), client.post(address, {"ticket": "1"})):
            assert response.status_code != 500, address
            assert marks_in(response.text) == [], address
            assert response.status_code == 302 or not re.match("/admin/(?!login/)", address), address
    assert rows_of(kesar.shop) == before


def forms(its):
    """By class: where each form is, what the owner types into it, and whether staff may send it too."""
    goods = {"item0": its.sugar.reference, "quantity0": "1", "supplier": its.supplier.reference, "total": "40"}
    payment = {"amount": "5", "way": "gave", "party": its.supplier.pk}
    return {
        "AddProduct": (reverse("admin:add_product"), {"name": "Salt"}, True),
        "EditProduct": (reverse("admin:edit_product", args=[its.sugar.pk]), {"cost": "30"}, False),
        "ReceiveStock": (reverse("admin:receive"), goods, True),
        "RecordPayment": (reverse("admin:payment"), payment, False),
        "UndoEntry": (reverse("admin:undo", args=[its.invoice.voucher_id]), {}, False),
        "ConfirmRates": (reverse("admin:rates"), {"rate": "500", "products": its.soap.pk}, False),
        "ImportSheet": (reverse("admin:import_preview", args=[its.upload.pk]), {}, False),
    }


def kinds_of(form):
    return {name for each in form.__subclasses__() for name in (each.__name__, *kinds_of(each))}


def test_the_owners_filled_in_forms_do_nothing_when_others_send_them(kesar, tulsi, partner):
    resolve("/admin/")
    assert set(forms(kesar)) == kinds_of(Act)
    owner, rival, removed, staff = (
        signed_in(Actor(member, via="admin")) for member in (kesar.boss, tulsi.boss, partner, kesar.helper)
    )
    remove_member(kesar.owner, partner)
    another_site = Client(enforce_csrf_checks=True)
    another_site.cookies = owner.cookies
    before = rows_of(kesar.shop)
    for name, (address, typed, for_staff) in forms(kesar).items():
        with undone():
            sent = submit(owner, address, **typed).sent
            assert rows_of(kesar.shop) != before, name
        for sender in (rival, removed, *[staff] * (not for_staff)):
            with undone():
                text = sender.post(address, sent).text
                assert rows_of(kesar.shop) == before, name
                assert sender is staff or marks_in(text) == [], name
                assert "37.13" not in text, name
        assert another_site.post(address, sent | {"csrfmiddlewaretoken": "x" * 64}).status_code == 403


def test_the_counter_takes_no_other_members_button(kesar, tulsi):
    desk = Desk(kesar.boss)
    desk.say("/bill 1 sugar")
    browsers = {member: signed_in(Actor(member, via="admin")) for member in (tulsi.boss, kesar.helper, kesar.boss)}
    tap, before = {"kind": "tap", "text": button_data(desk.replies[0], 0)}, rows_of(kesar.shop)
    for member, browser in browsers.items():
        assert rows_of(kesar.shop) == before
        page = browser.post("/admin/counter/messages/", tap | {"key": uuid.uuid4()})
        assert ("Sold" if member == kesar.boss else "no longer works") in page.text
