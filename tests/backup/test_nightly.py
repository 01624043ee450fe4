from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from filelock import FileLock

from agentbot.backup import nightly
from store.services.shops import create_shop
from tests.backup.conftest import opened

MONDAY = datetime(2027, 3, 1, 6, tzinfo=UTC)


@pytest.fixture
def folder(settings, tmp_path):
    settings.KIRANA_HOME = tmp_path
    return tmp_path / "backups"


def test_the_demo_alone_is_not_backed_up(db, folder):
    create_shop(name="Demo", is_demo=True)
    assert nightly() is None and not folder.exists()


def test_one_private_backup_of_the_real_shops_is_taken_each_indian_day(
    owner, outsider, folder, django_assert_num_queries
):
    create_shop(name="Demo", is_demo=True)
    with time_machine.travel(MONDAY.replace(hour=18)):
        path = nightly()
        with django_assert_num_queries(0):
            assert nightly() is None
    with time_machine.travel(MONDAY.replace(hour=19)):
        assert nightly().name == "kirana-2027-03-02.backup"
    assert [shop["name"] for shop in opened(path.read_bytes())[1]["store.shop"]] == ["Test Stores", "Other Stores"]
    assert (folder.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)


def test_it_stands_back_while_another_process_is_at_it(owner, folder):
    with FileLock(folder.parent / "backup.lock"):
        assert nightly() is None
    assert nightly().exists()


def test_a_week_of_days_and_four_weeks_are_kept_and_other_files_left(owner, folder):
    folder.mkdir()
    (folder / "mine.backup").touch()
    for day in range(45):
        with time_machine.travel(MONDAY + timedelta(day)):
            nightly()
    days = ["03-15", "03-22", "03-29", "04-05", *(f"04-{day:02}" for day in range(8, 15))]
    assert sorted(path.stem for path in folder.iterdir()) == [*(f"kirana-2027-{day}" for day in days), "mine"]


def test_an_attempt_that_died_is_cleared_and_made_again_the_next_hour(owner, folder):
    (folder / ".backup-nightly-2027030111" / "half").mkdir(parents=True)
    with time_machine.travel(MONDAY):
        assert nightly() is None
    with time_machine.travel(MONDAY + timedelta(hours=1)):
        assert [nightly()] == list(folder.iterdir())
