"""The wheel, built and run away from the checkout. Its dependencies come from the tests' own environment."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.sqlite_only

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("agentbot", "billing", "khata", "kirana", "store")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def sources(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_carries_every_template_data_file_and_migration_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        carried = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert carried == {f"kirana/{name}" for name in sources("templates")}.union(*map(sources, PACKAGES))
    assert {"store/migrations/0001_initial.py", "kirana/templates/admin/today.html"} <= carried


def test_the_installed_command_seeds_a_shop_and_finds_its_goods(wheel, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    environment = {**os.environ, "PYTHONPATH": str(site), "KIRANA_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
    del environment["DJANGO_SETTINGS_MODULE"]

    def kirana(*arguments):
        return run(sys.executable, site / "bin" / "kirana", *arguments, cwd=tmp_path, env=environment)

    kirana("seed")
    found = json.loads(kirana("find", "chini"))
    assert found["verdict"] == "match"
    assert "Sugar" in found["products"][0]
    template = "from django.template.loader import get_template; print(get_template('admin/today.html').origin)"
    assert kirana("shell", "-v", "0", "-c", template).startswith(str(site))
