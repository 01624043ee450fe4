"""The shop that every conversation starts from: the demo, with the same figures whatever the date."""

import sqlite3
from datetime import time, timedelta

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from agentbot.scheduling import start_defaults
from billing.demo import seed_demo
from billing.demo.opening import listings, owner_at
from billing.services.closing import close_day
from khata.models import Account
from khata.selectors import account_balance, balances, parties
from khata.services.cashbook import enter_cash
from khata.services.entries import open_balance
from khata.services.parties import open_khata
from store.books import Actor
from store.models import Member, Shop
from store.services.shelves import count_shelf

HISTORY_DAYS = 3
DRAWER_PAISE = 8_000_00
TELEGRAM_IDS = {"owner": 1, "staff": 2}
NEWCOMERS = ("Murugan", "Suresh Pawar", "Suresh Nair")
DUES = {
    "Ramesh": 1240, "Sunita Deshmukh": 860, "Anil Patil": 450, "Farida Shaikh": 310, "Joseph D'Souza": 190,
    "Lakshmi Iyer": 720, "Gurpreet Singh": 2150, "Meena Joshi": 380, "Vijay Kulkarni": 1520, "Pooja Gupta": 640,
    "Imran Khan": 525, "Kavita More": 2800, "Santosh Jadhav": 275, "Annapurna Tiffins": 4300,
    "Murugan": 930, "Suresh Pawar": 410, "Suresh Nair": 350,
    "Agarwal Traders": -6296, "Gokul Dairy": -1840, "Mandi Wholesale": -9500, "City Agencies": -2460,
}  # fmt: skip


class Morning:
    """Builds the shop once and keeps a copy in memory. It needs a SQLite database of its own."""

    def __init__(self) -> None:
        call_command("migrate", verbosity=0, skip_checks=True)
        self.shop_id = _open_shop().pk
        self.copy = sqlite3.connect(":memory:")
        connection.connection.backup(self.copy)

    def again(self) -> Shop:
        connection.ensure_connection()
        self.copy.backup(connection.connection)
        return Shop.objects.get(pk=self.shop_id)


def _open_shop() -> Shop:
    shop = seed_demo(history_days=HISTORY_DAYS)
    last_night = owner_at(shop, timezone.localdate() - timedelta(1), time(22, 30))
    for name in NEWCOMERS:
        open_khata(last_night, name=name)
    _level(last_night)
    close_day(last_night, counted_paise=DRAWER_PAISE)
    for role, name in (("owner", "Owner"), ("staff", "Raju")):
        Member.objects.create(shop=shop, name=name, role=role, telegram_id=TELEGRAM_IDS[role])
    start_defaults(shop, timezone.now())
    return shop


def _level(owner: Actor) -> None:
    """The history differs with the day of the week, so stock, dues and the drawer are brought to fixed figures."""
    shop = owner.shop
    products = {product.name: product for product in shop.products.all()}
    count_shelf(owner, [(products[each.name], each.usual_milli) for each in listings()])
    owed = balances(shop)
    for party in parties(shop):
        if gap := DUES.get(party.name, 0) * 100 - owed[party.pk]:
            open_balance(owner, party, gap)
    if gap := DRAWER_PAISE - account_balance(shop, Account.Kind.CASH):
        enter_cash(owner, "added" if gap > 0 else "drawing", abs(gap))
