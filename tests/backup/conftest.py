import io
from datetime import time

import pytest
from django.utils import timezone

from agentbot.backup import write_backup
from agentbot.backup.archive import check_archive, read_records, write_archive
from agentbot.backup.contents import kept_fields, kept_models
from agentbot.models import InHand, Note, Schedule
from billing.services.closing import close_day
from khata.services.entries import open_balance
from khata.services.parties import PartyDetails, open_khata
from store.models import Branding, Shop
from store.services.prices import Prices, set_prices
from store.services.products import set_alias
from tests.counter import approving, open_bill, sell, stocked


@pytest.fixture
def books(owner, staff):
    """A shop with something of every sort of value: bytes, JSON that holds ids, times and other scripts."""
    tea, sugar = stocked(owner, "चाय Tea", 50, mrp=60, cost=40), stocked(owner, "Sugar", 44, unit="kg")
    ramesh = open_khata(owner, name="Ramesh", details=PartyDetails(nickname="रामू", phone="9876543210"))
    open_balance(owner, ramesh, 50_000)
    sell(staff, (tea, 2), (sugar, 1.5), party=ramesh, pay=["khata"])
    set_prices(owner, tea, Prices(55_00))
    set_alias(owner, "chini", sugar)
    approving(owner, close_day)
    InHand.objects.create(member=owner.member, bill=open_bill(owner, (tea, 1), pay=["upi"]))
    Branding.objects.create(shop=owner.shop, logo=bytes(range(256)), colour="#112233")
    Note.objects.create(shop=owner.shop, text="Closed on Mondays")
    Schedule.objects.create(shop=owner.shop, report="deck", every="week", at=time(9, 30), next_due=timezone.now())
    return owner.shop


def backup_of(shop=None):
    file = io.BytesIO()
    write_backup(file, shop)
    return file.getvalue()


def everything():
    return {
        model._meta.label: list(model.objects.order_by("pk").values(*(field.attname for field in kept_fields(model))))
        for model in kept_models()
    }


def wipe():
    Shop.objects.all().delete()


def opened(content):
    """The header, and each table's rows as dictionaries."""
    file, tables = io.BytesIO(content), {}
    header = check_archive(file)
    for record in read_records(file):
        if isinstance(record, dict):
            columns, rows = record["columns"], tables.setdefault(record["model"], [])
        else:
            rows.append(dict(zip(columns, record, strict=True)))
    return header, tables


def sealed(header, tables):
    file, records = io.BytesIO(), []
    for model, rows in tables.items():
        if rows:
            records += [{"model": model, "columns": list(rows[0])}, *(list(row.values()) for row in rows)]
    write_archive(file, header, records)
    return file
