from datetime import UTC, datetime

import pytest

from tests.pack.reading import on


@pytest.fixture(autouse=True)
def in_january(time_machine):
    time_machine.move_to(datetime(2027, 1, 15, 6, tzinfo=UTC))


@pytest.fixture
def november(owner):
    return on(owner, "2026-11-10")


@pytest.fixture
def december(owner):
    return on(owner, "2026-12-05")


@pytest.fixture
def january(owner):
    return on(owner, "2027-01-05")
