from datetime import datetime

import pytest
import time_machine
from hypothesis import HealthCheck, settings

from agentbot import flood
from agentbot.telegram import pace
from store.books import Actor
from store.models import Member
from store.selectors.shops import keeper
from store.services.shops import create_shop
from tests.fakes.mail import Mailbox
from tests.fakes.model import FakeModel
from tests.fakes.telegram import TOKEN, FakeTelegram

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_evening():
    """Or a run that crossed midnight, or a year's end, would find its "today" moved."""
    with time_machine.travel(datetime.fromisoformat("2027-01-02T21:00+05:30").timestamp(), tick=True):
        yield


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


@pytest.fixture
def telegram(settings):
    # The rates are counted for the whole process, so one test's burst would hold back the next.
    flood._minutes.clear(), pace._limiter.cache_clear()
    fake = FakeTelegram()
    settings.TELEGRAM_BOT_TOKEN, settings.TELEGRAM_API_URL = TOKEN, fake.url
    yield fake
    fake.close()


@pytest.fixture
def model(settings):
    fake = FakeModel()
    settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = "test-key", f"{fake.url}/v1"
    yield fake
    fake.close()
    assert not fake.faults


@pytest.fixture
def mailbox(settings):
    box = Mailbox()
    settings.EMAIL_URL = box.url
    settings.MAILERS = {"default": {"OPTIONS": {"host": "127.0.0.1", "port": box.port}}}
    yield box
    box.server.stop()
