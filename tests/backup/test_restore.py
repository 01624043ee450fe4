import gzip
import io
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from agentbot.backup import restore
from agentbot.models import Chat, Reply
from billing.audit import audit
from billing.export import export_shop
from billing.selectors.bills import open_bills
from billing.services.sales import finish_bill
from store.books import Actor
from store.errors import Refused
from store.models import Shop, Voucher
from store.selectors.shops import keeper
from store.services.shops import create_shop
from tests.backup.conftest import backup_of, everything, opened, sealed, wipe
from tests.counter import stocked


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_restored_books_are_identical_and_carry_on(books, outsider):
    before, content = everything(), backup_of()
    wipe()
    shop, _other = restore(io.BytesIO(content)).shops
    assert everything() == before
    invoice = finish_bill(Actor(keeper(shop), via="command"), open_bills(shop).get())
    assert (invoice.number[-6:], audit(shop)) == ("000002", [])


def test_books_go_to_a_new_sqlite_installation_and_back(books, owner, tmp_path):
    """When the tests run on PostgreSQL, this crosses between the databases both ways."""

    def elsewhere(*arguments):
        command = [sys.executable, settings.ROOT / "manage.py", *arguments]
        there = {**os.environ, "KIRANA_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
        there["DJANGO_SETTINGS_MODULE"] = "kirana.settings"
        subprocess.run(command, env=there, check=True, capture_output=True)

    before = everything()
    export_shop(owner, tmp_path / "here")
    call_command("backup", tmp_path / "out", stdout=io.StringIO())
    elsewhere("restore", tmp_path / "out")
    elsewhere("export", tmp_path / "there")
    elsewhere("backup", tmp_path / "back")
    wipe()
    call_command("restore", tmp_path / "back", stdout=io.StringIO())
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")
    assert everything() == before


def test_new_rows_never_take_an_id_that_the_old_installation_used(books):
    header, tables = opened(backup_of())
    header["last_ids"] |= {"agentbot.reply": 70_000, "store.voucher": 90_000}
    wipe()
    (shop,) = restore(sealed(header, tables)).shops
    stocked(Actor(keeper(shop), via="command"), "Salt", 20)
    assert Voucher.objects.latest("pk").pk > 90_000
    assert Reply.objects.create(chat=Chat.objects.create(channel="telegram", address=1)).pk > 70_000


def test_an_entry_no_longer_points_at_a_message_that_stayed_behind(owner):
    stocked(replace(owner, update_id=7), "Salt", 20)
    content = backup_of()
    wipe()
    restore(io.BytesIO(content))
    assert Voucher.objects.get().update_id is None


def test_the_demo_makes_way_even_where_its_ids_and_members_clash(books):
    before, content = everything(), backup_of()
    Shop.objects.update(is_demo=True, name="Demo")
    assert restore(io.BytesIO(content)).removed_demo
    assert everything() == before


def test_a_real_shop_is_never_overwritten_or_joined(books, outsider):
    content = backup_of(books)
    books.delete()
    before = everything()
    with pytest.raises(Refused, match="already keeps the books of Other Stores"):
        restore(io.BytesIO(content))
    assert everything() == before


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def repacked(change):
    return lambda content: gzip.compress(change(gzip.decompress(content)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "not a Kirana backup"),
        (lambda content: b"name,price\n", "not a Kirana backup"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:-1], "damaged"),
        (lambda content: content + b"more", "damaged"),
        (lambda content: content + content, "damaged"),
        (flipped, "damaged"),
        (repacked(lambda text: text.replace(b"Ramesh", b"Suresh")), "damaged"),
        (repacked(lambda text: text[: text.rindex(b'{"sha256"')]), "damaged"),
        (repacked(lambda text: text.replace(b'backup":1', b'backup":2')), "newer release"),
        (repacked(lambda text: text.partition(b"\n")[0] + b"\n" + b"0" * 2**24), "far more"),
        (repacked(lambda text: text.partition(b"\n")[0] + (b"\n" + b"0" * 2**10) * 2**15), "far more"),
    ],
)
def test_a_spoilt_file_is_refused_and_even_the_demo_stays(books, spoil, message):
    content = spoil(backup_of())
    Shop.objects.update(is_demo=True)
    before = everything()
    with pytest.raises(Refused, match=message):
        restore(io.BytesIO(content))
    assert everything() == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda tables: tables.pop("store.batch"),
        lambda tables: tables["store.product"][0].update(stock_milli=-1),
        lambda tables: tables["store.voucher"][0].update(day="yesterday"),
        lambda tables: tables.update({"auth.group": [{"id": 1, "name": "strangers"}]}),
        lambda tables: tables.update({"store.unheard_of": [{"id": 1}]}),
    ],
)
def test_rows_that_do_not_fit_leave_nothing_written(books, edit):
    header, tables = opened(backup_of())
    edit(tables)
    wipe()
    demo = create_shop(name="Demo", is_demo=True)
    connection.check_constraints()
    with pytest.raises(Refused, match="does not fit"):
        restore(sealed(header, tables))
    assert list(Shop.objects.all()) == [demo]


def test_the_command_writes_a_private_file_and_replaces_only_a_backup(books, outsider, tmp_path):
    path, notes = tmp_path / "copy", tmp_path / "notes.txt"
    for arguments, shops in (([], 2), (["--shop", "Other Stores"], 1)):
        call_command("backup", path, *arguments, stdout=io.StringIO())
        assert len(opened(path.read_bytes())[1]["store.shop"]) == shops
    notes.write_text("keep me")
    for taken in (notes, tmp_path):
        with pytest.raises(CommandError, match="is not a backup"):
            call_command("backup", taken)
    assert (path.stat().st_mode & 0o777, notes.read_text(), len(files_in(tmp_path))) == (0o600, "keep me", 2)
