import pytest

import kirana.celery  # noqa: F401
from store.models import Member
from tests.trespass.street import open_shop


@pytest.fixture
def kesar(db):
    """The shop that everyone tries to get into."""
    return open_shop("Kesar", 100)


@pytest.fixture
def tulsi(kesar):
    return open_shop("Tulsi", 200, dearer=900, cheaper=500)


@pytest.fixture
def partner(kesar):
    """Kesar's second owner."""
    return Member.objects.create(shop=kesar.shop, name="Partner", role="owner", telegram_id=300, language_is_fixed=True)


@pytest.fixture(autouse=True)
def _reachable(settings):
    settings.KIRANA_PUBLIC_URL = "https://shop.example"
