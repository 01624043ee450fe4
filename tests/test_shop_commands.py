import json
import os
import subprocess
import sys
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from store.models import Shop
from store.services.products import add_product


def run(*args):
    out = StringIO()
    call_command(*args, stdout=out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("options", "scheme"),
    [
        ([], "unregistered"),
        (["--gstin", "29ABCDE1234F1ZW"], "regular"),
        (["--gstin", "29ABCDE1234F1ZW", "--composition"], "composition"),
    ],
)
def test_create_shop_makes_an_empty_shop(db, options, scheme):
    assert "Gupta Stores" in run("create_shop", " Gupta  Stores ", *options)
    shop = Shop.objects.get()
    assert (shop.name, shop.scheme, shop.is_demo, shop.products.count()) == ("Gupta Stores", scheme, False, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  "], "name is missing"),
        (["test STORES"], "already a shop"),
        (["New", "--gstin", "29ABCDE1234F1Z5"], "typing mistake"),
        (["New", "--composition"], "needs its GSTIN"),
    ],
)
def test_create_shop_refuses_bad_input_and_makes_nothing(owner, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("create_shop", *arguments)
    assert Shop.objects.count() == 1


def test_find_answers_each_query_from_its_own_shop(owner, outsider):
    for name in ("Sugar", "Amul Butter 100g", "Amul Butter 500g"):
        add_product(owner, name=name)
    add_product(outsider, name="Umbrella")
    lines = run("find", "chini", "butter", "umbrella", "--shop", "Test Stores").splitlines()
    assert [json.loads(line) for line in lines] == [
        {"query": "chini", "verdict": "match", "products": ["Sugar"]},
        {"query": "butter", "verdict": "ask", "products": ["Amul Butter 100g", "Amul Butter 500g"]},
        {"query": "umbrella", "verdict": "none", "products": []},
    ]


def test_find_answers_each_line_as_it_comes_in_utf8_whatever_the_locale(tmp_path):
    env = os.environ | {"KIRANA_HOME": str(tmp_path), "DATABASE_URL": "", "PYTHONIOENCODING": "ascii"}
    env["DJANGO_SETTINGS_MODULE"] = "kirana.settings"
    manage = [sys.executable, str(settings.ROOT / "manage.py")]
    subprocess.run([*manage, "create_shop", "Corner"], env=env, check=True, capture_output=True)
    with subprocess.Popen([*manage, "find"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as find:
        for sent, heard in (("चीनी\r\n".encode(), "चीनी"), (b"\n", ""), (b"\xff\n", "\ufffd")):
            find.stdin.write(sent)
            find.stdin.flush()
            assert json.loads(find.stdout.readline()) == {"query": heard, "verdict": "none", "products": []}
    assert find.returncode == 0
