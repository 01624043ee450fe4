import re

import pytest
from django.apps import apps
from django.urls import URLResolver, reverse

from agentbot.models import Call, Chat, Reply, Update
from store.admin.site import site
from store.models import Member
from store.services.members import remove_member
from store.signin import signin_link
from tests.admin.conftest import COSTS, message, signed_in, trade


@pytest.fixture(autouse=True)
def _pages_are_registered():
    reverse("admin:index")


def models():
    return [model for model in apps.get_models() if site.is_registered(model)]


def url_of(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def every_url():
    """Each named route of the admin, for each row there is now. A new kind of route fails here until it is added."""
    urls = {}
    for entry in site.get_urls():
        if isinstance(entry, URLResolver):
            model = apps.get_model(*str(entry.pattern).strip("/").split("/"))
            for route in entry.url_patterns:
                ids = [[pk] for pk in model.objects.values_list("pk", flat=True)]
                assert ids, f"no {model.__name__} to show"
                for args in ids if route.pattern.converters else [[]]:
                    if route.name:
                        urls[reverse(f"admin:{route.name}", args=args)] = (model, route.name.rpartition("_")[2])
        elif entry.name == "app_list":
            for model in models():
                urls[reverse("admin:app_list", args=[model._meta.app_label])] = (None, entry.name)
        elif entry.name == "view_on_site":
            urls[reverse("admin:view_on_site", args=[1, 1])] = (None, entry.name)
        elif entry.name:
            urls[reverse(f"admin:{entry.name}")] = (None, entry.name)
    return urls


def visit(client, urls):
    responses = {url: client.get(url) for url in urls}
    assert all(response.status_code < 500 for response in responses.values())
    pages = "".join(response.text for response in responses.values() if not response.streaming)
    # Icons and colours hold decimals of their own.
    return {url: response.status_code for url, response in responses.items()}, re.sub(r"oklch\(.*?\)", "", pages)


def of_pages(urls, *pages):
    return [url for url, (_model, page) in urls.items() if page in pages]


def test_an_owner_opens_every_list_and_record_with_its_costs(owner, day):
    urls = every_url()
    status, text = visit(signed_in(owner), urls)
    assert {status[url] for url in of_pages(urls, "index", "changelist", "change", "history", "pdf")} == {200}
    assert {status[url] for url in of_pages(urls, "add", "delete")} == {403}
    assert [cost for cost in COSTS if cost not in text] == []


def test_staff_see_the_books_without_costs_members_or_the_conversations_of_others(staff, day):
    urls = every_url()
    status, text = visit(signed_in(staff), urls)
    for url in of_pages(urls, "index", "changelist", "change", "pdf"):
        model, page = urls[url]
        hidden = model is Member or (model is Update and page == "change")
        assert (status[url] != 200) == hidden, url
    assert "Kesar Sugar" in text
    assert [secret for secret in (*COSTS, "wants sugar", "Margin") if secret in text] == []


def test_another_shops_owner_finds_nothing_of_this_shop(day, request):
    urls = every_url()
    outsider = request.getfixturevalue("outsider")
    trade(outsider, "Tulsi")
    status, text = visit(signed_in(outsider), urls)
    assert {status[url] for url in of_pages(urls, "change", "pdf")} == {404}
    assert 200 not in {status[url] for url in of_pages(urls, "history", "delete")}
    assert "Tulsi Sugar" in text
    assert "Kesar" not in text
    assert "Test Stores" not in text


def test_a_removed_member_is_as_shut_out_as_a_stranger(owner, staff, day, client):
    once_staff = signed_in(staff)
    remove_member(owner, staff.member)
    urls = every_url()
    for visitor in (once_staff, client):
        status, text = visit(visitor, urls)
        assert [url for url in urls if status[url] != 302] == [reverse("admin:login")]
        assert "Test Stores" not in text


def test_a_superuser_sees_every_shop_and_changes_nothing(day, outsider, admin_client):
    trade(outsider, "Tulsi")
    urls = every_url()
    status, text = visit(admin_client, urls)
    assert {status[url] for url in of_pages(urls, "changelist", "change")} == {200}
    assert "Kesar Sugar" in text
    assert "Tulsi Sugar" in text
    for url in of_pages(urls, "add", "change", "delete"):
        assert admin_client.post(url, {"name": "Changed", "post": "yes"}).status_code == 403, url
    for model in models():
        before = model.objects.count()
        chosen = list(model.objects.values_list("pk", flat=True))
        deletion = {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}
        admin_client.post(url_of(model, "changelist"), deletion)
        assert model.objects.count() == before


def test_a_superuser_narrows_a_list_and_the_first_page_to_one_shop(day, outsider, admin_client):
    other = trade(outsider, "Tulsi")
    page = admin_client.get("/admin/khata/transfer/", {"voucher__shop__id__exact": outsider.shop.pk}).text
    assert other.party.name in page
    assert day.party.name not in page
    assert other.product.name in admin_client.get("/admin/", {"shop": outsider.shop.pk}).text


def test_a_query_string_cannot_reach_another_shop(owner, day, outsider):
    client = signed_in(outsider)
    for url in (
        f"/admin/?shop={owner.shop.pk}",
        f"/admin/store/product/?shop__id__exact={owner.shop.pk}",
        f"/admin/store/product/?q=id:{day.product.pk}",
        f"/admin/store/movement/?product={day.product.pk}",
        f"/admin/khata/transfer/?voucher={day.invoice.voucher_id}",
        "/admin/search/?s=sugar&extended=1",
        "/admin/autocomplete/?app_label=store&model_name=movement&field_name=product",
    ):
        response = client.get(url, follow=True)
        assert response.status_code == 200
        assert "Kesar" not in response.text, url


def test_staff_cannot_work_out_a_cost_by_filtering_on_it(staff, day):
    client = signed_in(staff)
    for lookup in ("cost_paise__gt", "cost_paise__lt", "cost_paise", "batches__cost_paise"):
        page = client.get("/admin/store/product/", {lookup: 4000}, follow=True).text
        assert "no such filter" in page
        assert "Kesar Sugar" in page


def test_staff_read_their_own_message_but_not_what_it_asked_the_owner(owner, staff):
    update = message(staff, "sugar at 30", reply="That is below cost.")
    owners_chat = Chat.objects.create(channel="telegram", address=111)
    Reply.objects.create(chat=owners_chat, member=owner.member, update=update, html="Its cost is ₹37.13")
    Call.objects.filter(update=update).update(result="Its cost is ₹37.13")
    url = url_of(Update, "change", update.pk)
    page = signed_in(staff).get(url).text
    assert "That is below cost." in page
    assert "37.13" not in page
    assert "37.13" in signed_in(owner).get(url).text


def test_an_owner_cannot_lift_a_sign_in_link_from_a_conversation(owner, staff):
    link = signin_link(staff.member, "https://shop.example")
    update = message(staff, link, reply=link)
    page = signed_in(owner).get(url_of(Update, "change", update.pk)).text
    assert "https://shop.example/signin/" in page
    assert link.split("/")[-2] not in page
