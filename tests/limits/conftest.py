import pytest

import kirana.celery  # noqa: F401
from khata.services.parties import open_khata
from tests.counter import stocked
from tests.trespass.street import Desk


@pytest.fixture
def sugar(owner):
    open_khata(owner, name="Ramesh")
    return stocked(owner, "Sugar", 44, unit="kg", stock=1000)


@pytest.fixture
def desk(owner, sugar):
    """The owner, in a chat whose cards stay English."""
    owner.shop.members.update(language_is_fixed=True)
    return Desk(owner.member)
