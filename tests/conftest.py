import pytest
from hypothesis import HealthCheck, settings

from store.books import Actor
from store.models import Member
from store.selectors.shops import keeper
from store.services.shops import create_shop

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def owner(db):
    """The owner of a regular GST shop in Maharashtra."""
    return Actor(keeper(create_shop(name="Test Stores", gstin="27ABCDE1234F1Z0")), via="command")


@pytest.fixture
def staff(owner):
    return Actor(Member.objects.create(shop=owner.shop, name="Helper", role="staff", telegram_id=222), via="command")


@pytest.fixture
def outsider(db):
    """The owner of another, unregistered shop."""
    return Actor(keeper(create_shop(name="Other Stores")), via="command")
