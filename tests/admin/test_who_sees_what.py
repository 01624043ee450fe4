import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.urls import URLResolver, reverse

from agentbot import subscriptions
from agentbot.models import Call, Chat, Note, Reply, Schedule, Update, Upload
from billing.models import Invoice, Purchase
from khata.models import Party, Transfer
from store.admin.site import site
from store.models import Member, Product, Voucher
from store.services.members import invite, remove_member
from store.signin import signin_link
from tests.admin.conftest import COSTS, message, signed_in, submit, trade

# What the id in a page's address stands for.
ROWS = {"product": Product, "voucher": Voucher, "invoice": Invoice, "party": Party, "upload": Upload, "reply": Reply}
RECORDS = ("change", "history", "edit_product", "undo", "invoice", "receipt", "statement", "counter_file")
OWNERS_PAGES = ("list_csv", "documents", "export", "import", "import_preview", "rates")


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
        elif entry.name == "list_csv":
            for model in models():
                urls[reverse("admin:list_csv", args=model._meta.label_lower.split("."))] = (model, entry.name)
        elif entry.name and entry.pattern.converters:
            (model,) = (ROWS[name] for name in entry.pattern.converters)
            for pk in model.objects.values_list("pk", flat=True):
                urls[reverse(f"admin:{entry.name}", args=[pk])] = (model, entry.name)
        elif entry.name:
            urls[reverse(f"admin:{entry.name}")] = (None, entry.name)
    return urls


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    return "" if content.startswith(b"%PDF") else content.decode()


def visit(client, urls):
    responses = {url: client.get(url) for url in urls}
    assert all(response.status_code < 500 for response in responses.values())
    pages = "".join(map(text_of, responses.values()))
    # Icons and colours hold decimals of their own.
    return {url: response.status_code for url, response in responses.items()}, re.sub(r"oklch\(.*?\)", "", pages)


def of_pages(urls, *pages):
    return [url for url, (_model, page) in urls.items() if page in pages]


def test_an_owner_opens_every_list_and_record_with_its_costs(owner, day):
    urls = every_url()
    status, text = visit(signed_in(owner), urls)
    assert {
        status[url] for url in of_pages(urls, "index", "changelist", "change", "invoice", "receipt", *OWNERS_PAGES)
    } == {200}
    assert {status[url] for url in of_pages(urls, "add", "delete")} == {403}
    assert 200 in {status[url] for url in of_pages(urls, "counter_file")}
    assert [cost for cost in COSTS if cost not in text] == []


def test_staff_see_the_books_without_costs_suppliers_or_the_conversations_of_others(staff, day):
    urls = every_url()
    status, text = visit(signed_in(staff), urls)
    buying = [day.supplier, day.payout, *Transfer.objects.filter(party=day.supplier)]
    for url in of_pages(urls, "index", "changelist", "change"):
        model, page = urls[url]
        hidden = (
            model in (Member, Purchase, Note, Schedule, LogEntry)
            or (model in (Update, Reply) and page == "change")
            or url in [url_of(type(row), "change", row.pk) for row in buying]
        )
        assert (status[url] != 200) == hidden, url
    assert {status[url] for url in of_pages(urls, *OWNERS_PAGES)} == {403}
    assert {status[url] for url in of_pages(urls, "counter_file")} == {404}
    statements = [status[reverse("admin:statement", args=[party.pk])] for party in (day.party, day.supplier)]
    assert statements == [200, 404]
    assert "Kesar Sugar" in text
    secrets = (*COSTS, "wants sugar", "/pdf INV", "Margin", "Kesar Wholesale", "Kesar note")
    assert [secret for secret in secrets if secret in text] == []


def test_a_superuser_who_is_a_member_changes_only_their_own_shop(owner, day, outsider, admin_user, admin_client):
    Member.objects.filter(pk=outsider.member.pk).update(user=admin_user)
    assert "edit-product" not in admin_client.get(url_of(Product, "change", day.product.pk)).text
    assert admin_client.get(reverse("admin:edit_product", args=[day.product.pk])).status_code == 404
    assert admin_client.get(reverse("admin:undo", args=[day.payout.pk])).status_code == 404
    submit(admin_client, "/admin/add-product/", name="Tea")
    assert Product.objects.get(name="Tea").shop == outsider.shop


def test_another_shops_owner_finds_nothing_of_this_shop(day, request):
    urls = every_url()
    outsider = request.getfixturevalue("outsider")
    trade(outsider, "Tulsi")
    client = signed_in(outsider)
    status, text = visit(
        client, [*urls, *(f"{url}?shop={day.product.shop_id}" for url in of_pages(urls, *OWNERS_PAGES))]
    )
    for url in of_pages(urls, "edit_product", "undo"):
        assert client.post(url, {"ticket": "1", "name": "Mine", "price": "1"}).status_code == 404
    assert {status[url] for url in of_pages(urls, *RECORDS)} == {404}
    assert 200 not in {status[url] for url in of_pages(urls, "import_preview", "delete")}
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
    forms = ("add_product", "edit_product", "receive", "payment", "undo", "import", "import_preview", "rates")
    for url in of_pages(urls, "add", "change", "delete", "counter_messages", *forms):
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


def test_nobody_can_lift_a_link_or_a_code_from_a_conversation(owner, staff, day, browser):
    link = signin_link(staff.member, "https://shop.example")
    codes = [invite(owner, role="staff"), subscriptions.offer(owner, day.party)]
    for secret in (link, *(f"/start {code}" for code in codes)):
        message(staff, secret, reply=secret).calls.update(result=secret)
    secrets = [link.split("/")[-2], *(code.removeprefix("khata-") for code in codes)]
    urls = [url for url, (model, page) in every_url().items() if model in (Update, Reply) and page != "counter_file"]
    _status, text = visit(browser, urls)
    assert "https://shop.example/signin/" in text
    assert "/start khata-…" in text
    for secret in secrets:
        assert secret[:12] not in text
        assert browser.get(url_of(Update, "changelist"), {"q": secret[:12]}).context["cl"].result_count == 0
