import gzip
import threading

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from agentbot.backup import restore, save_backup
from agentbot.backup.contents import APPS, LEFT_OUT, our_models, way_to_shop
from agentbot.models import Chat, Subscription, Update
from billing.audit import audit
from store.models import Member, Shop
from store.services.members import digest, invite
from tests.backup.conftest import backup_of, opened, wipe
from tests.counter import sell, stocked

KEPT = {
    "store": "shop branding member product taxrate pricechange alias batch movement voucher numberseries cataloguelog",
    "khata": "party account transfer",
    "billing": "bill billline invoice invoiceline dayclose purchase purchaseline daytally producttally",
    "agentbot": "inhand note schedule",
}


def test_every_model_is_either_kept_or_listed_as_left_out(owner):
    """For a new model, decide: add it to KEPT here, or to LEFT_OUT if it holds secrets or conversation."""
    kept = {f"{app}.{name}" for app, names in KEPT.items() for name in names.split()}
    assert {model._meta.label_lower for model in our_models()} == kept | LEFT_OUT
    assert set(opened(backup_of())[1]) == kept
    others = {model._meta.app_label for model in apps.get_models()} - set(APPS)
    assert others == {"admin", "auth", "axes", "contenttypes", "sessions"}


def test_one_shops_copy_holds_nothing_of_another(books, outsider):
    sell(outsider, (stocked(outsider, "Zafran", 10), 1), pay=["cash"])
    content = backup_of(books)
    assert b"Zafran" not in gzip.decompress(content) and b"Other Stores" not in gzip.decompress(content)
    for label, rows in opened(content)[1].items():
        model = apps.get_model(label)
        theirs = model.objects.filter(**{way_to_shop(model): outsider.shop.pk})
        assert len(rows) == model.objects.count() - theirs.count()
    assert b"Zafran" in gzip.decompress(backup_of())


def test_a_backup_holds_no_secret_or_conversation_but_keeps_telegram_ids(books, owner):
    user = User.objects.create_user("meena", password="a long password")
    Member.objects.filter(pk=owner.member.pk).update(user=user)
    code = invite(owner, role="staff")
    Subscription.objects.create(party=books.parties.get(), code_hash="f" * 64, expires_at=timezone.now())
    chat = Chat.objects.create(channel="telegram", address=222)
    Update.objects.create(key="1", chat=chat, kind="text", text="a private word", member=owner.member)
    content = backup_of()
    for secret in (user.password, "meena", digest(code), "f" * 64, "a private word", settings.SECRET_KEY):
        assert secret.encode() not in gzip.decompress(content)
    assert [member["telegram_id"] for member in opened(content)[1]["store.member"]] == [None, 222]


@pytest.mark.django_db(transaction=True)
def test_a_sale_made_during_a_backup_neither_waits_nor_shows_in_it(books, owner, tmp_path):
    tea, sold = books.products.earliest("pk"), []

    def rival():
        sold.append(sell(owner, (tea, 3), pay=["cash"]))
        connection.close()

    def midway(execute, sql, params, many, context):
        if 'FROM "store_voucher"' in sql and "MAX(" not in sql and not sold:
            thread = threading.Thread(target=rival)
            thread.start()
            thread.join()
        return execute(sql, params, many, context)

    with connection.execute_wrapper(midway):
        save_backup(tmp_path / "copy", Shop.objects.all())
    wipe()
    with (tmp_path / "copy").open("rb") as file:
        (shop,) = restore(file).shops
    assert (len(sold), shop.invoice_set.count(), audit(shop)) == (1, 1, [])
