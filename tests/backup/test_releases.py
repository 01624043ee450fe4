"""Backups from other releases than this one."""

import shutil

import pytest
from django.conf import settings
from django.db.migrations.loader import MigrationLoader

from agentbot.backup import restore
from agentbot.backup.contents import APPS
from billing.audit import audit
from store.errors import Refused
from store.models import Shop
from tests.backup.conftest import backup_of, everything, opened, sealed, wipe

# A past in which a shop's name was its title, in capitals; and the release that ended it.
BEFORE = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [{last!r}]
    operations = [migrations.RenameField("shop", "name", "title")]
"""
AFTER = """
from django.db import migrations

def calm(apps, schema_editor):
    for shop in apps.get_model("store", "Shop").objects.all():
        shop.name = shop.name.title()
        shop.save()

class Migration(migrations.Migration):
    dependencies = [("store", "9998_before")]
    operations = [migrations.RenameField("shop", "title", "name"), migrations.RunPython(calm)]
"""


@pytest.fixture
def longer_history(settings, tmp_path, monkeypatch):
    (last,) = MigrationLoader(None).graph.leaf_nodes("store")
    folder = shutil.copytree(settings.ROOT / "store" / "migrations", tmp_path / "longer_history")
    (folder / "9998_before.py").write_text(BEFORE.format(last=last))
    (folder / "9999_after.py").write_text(AFTER)
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"store": "longer_history"}


def test_an_older_backup_goes_through_the_migrations_since(books, longer_history):
    before, (header, tables) = everything(), opened(backup_of())
    header["migrations"].append(["store", "9998_before"])
    shop = tables["store.shop"][0]
    shop["title"] = shop.pop("name").upper()
    wipe()
    restore(sealed(header, tables))
    assert everything() == before
    assert not list(settings.KIRANA_HOME.glob(".restore-*"))


def test_a_backup_from_the_first_migrations_restores(books):
    first = [(app, "0001_initial") for app in APPS]
    then = {
        model._meta.label_lower: {field.attname for field in model._meta.concrete_fields}
        for model in MigrationLoader(None).project_state(first).apps.get_models()
    }
    header, tables = opened(backup_of())
    header |= {"migrations": first, "last_ids": {label: n for label, n in header["last_ids"].items() if label in then}}
    tables = {
        label: [{column: value for column, value in row.items() if column in then[label]} for row in rows]
        for label, rows in tables.items()
        if label in then
    }
    wipe()
    (shop,) = restore(sealed(header, tables)).shops
    assert (shop.invoice_set.count(), audit(shop)) == (1, [])


def test_a_backup_from_a_newer_release_is_refused(books):
    header, tables = opened(backup_of())
    header["migrations"].append(["khata", "0999_not_yet_written"])
    wipe()
    with pytest.raises(Refused, match=r"newer release.*Update"):
        restore(sealed(header, tables))
    assert not Shop.objects.exists()
