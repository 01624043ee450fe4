"""A vacuum that passes during a long write sees none of its rows. PostgreSQL must not go on to plan for none."""

import json

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from benchmarks.trade import fill
from billing.demo import seed_demo
from billing.models import Invoice, InvoiceLine
from khata.models import Account, Party, Transfer
from khata.services.parties import open_khata
from store.models import Batch, Movement, Product, Voucher
from tests.counter import stocked

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no vacuum of this kind")

SALES = (Voucher, Invoice, InvoiceLine, Transfer)


def vacuum(models):
    """From another connection, passing over locked tables, as the server's own does."""
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        other.execute(f"VACUUM (SKIP_LOCKED, TRUNCATE false) {', '.join(each._meta.db_table for each in models)}")


def misjudged(models):
    """Each table that the planner takes for under a quarter of its size, with both figures."""
    sizes = {
        each.__name__: (json.loads(each.objects.explain(format="json"))[0]["Plan"]["Plan Rows"], each.objects.count())
        for each in models
    }
    assert all(rows > 4 for _guess, rows in sizes.values())
    return {name: (guess, rows) for name, (guess, rows) in sizes.items() if 4 * guess < rows}


def test_each_day_of_a_demos_history_is_planned_for_the_days_before_it(db):
    wrong = []

    def disturbed(days):
        for day in days:
            yield day
            vacuum(SALES)
            wrong.append(misjudged(SALES))

    seed_demo(history_days=6, progress=disturbed)
    assert wrong == [{}] * 6


@pytest.mark.parametrize(
    ("command", "heading", "row", "models"),
    [
        ("import_products", "name,unit,price,stock", "Biscuit {},piece,20,9", (Product, Batch, Movement)),
        ("import_khata", "name,kind,balance", "Flat {},customer,150", (Party, Account, Voucher, Transfer)),
    ],
)
def test_an_import_leaves_its_tables_known(owner, tmp_path, command, heading, row, models):
    (path := tmp_path / "list.csv").write_text("\n".join([heading, *map(row.format, range(60))]))
    vacuum(models)
    call_command(command, path)
    vacuum(models)
    assert misjudged(models) == {}


def test_the_benchmarks_made_up_trade_leaves_its_tables_known(owner):
    stocked(owner, "Tea", 50, cost=40), open_khata(owner, name="Agarwal", kind="supplier")
    fill(owner.shop, 50, customers=3)
    vacuum(SALES)
    assert misjudged(SALES) == {}


def test_a_short_import_spends_no_time_on_a_table_that_is_known_to_be_long(owner, tmp_path):
    def known():
        with connection.cursor() as cursor:
            cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'khata_party'")
            return cursor.fetchone()[0]

    with connection.cursor() as cursor:
        cursor.execute("UPDATE pg_class SET reltuples = 1000000 WHERE relname = 'khata_party'")
    (path := tmp_path / "list.csv").write_text("name,kind,balance\nRamesh,customer,150")
    call_command("import_khata", path)
    assert (Party.objects.count(), known()) == (1, 1_000_000)
