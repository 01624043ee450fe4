"""A shop may have more products or khatas than SQLite takes values in one statement."""

import sqlite3
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection

from billing.reports.ageing import ageing
from billing.reports.buying import orders
from billing.reports.periods import named_period
from billing.reports.sales import sales_in
from khata.selectors import advances
from khata.services.entries import open_balances
from khata.services.parties import open_khata
from store.selectors import ids
from store.selectors.catalogue import resolve
from store.services.editions import reissue_catalogue
from tests.counter import sell, stocked

MOST_VALUES = 20
MANY = MOST_VALUES + 1

pytestmark = pytest.mark.sqlite_only


@pytest.fixture(autouse=True)
def short_lists(monkeypatch):
    monkeypatch.setattr(ids, "MOST_LISTED", 5)


@contextmanager
def few_values():
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, MOST_VALUES)
    try:
        yield
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)


def test_dues_and_advances_are_read_for_any_number_of_khatas(owner):
    people = [open_khata(owner, name=f"Flat {number}") for number in range(2 * MANY)]
    open_balances(owner, [(party, 100_00 if at % 2 else -50_00) for at, party in enumerate(people)])
    with few_values():
        assert [dues.total_paise for dues in ageing(owner.shop, owner.today).parties] == [100_00] * MANY
        assert [paise for _party, paise in advances(owner.shop)] == [50_00] * MANY


def test_sales_orders_and_the_index_are_read_for_any_number_of_products(owner):
    shop, earlier = owner.shop, replace(owner, at=owner.now - timedelta(days=40))
    teas = [stocked(earlier, f"Tea {number}g", 10, stock=100) for number in range(100, 100 + MANY)]
    sell(owner, *((tea, 90) for tea in teas))
    resolve(shop, "tea")
    reissue_catalogue(shop, [tea.pk for tea in teas])
    with few_values():
        assert len(sales_in(shop, named_period("today", owner.today)).items) == MANY
        assert [len(order.lines) for order in orders(shop, owner.today)] == [MANY]
        assert resolve(shop, "tea 100g").ids == (teas[0].pk,)
