"""What an import does to the books."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.services.bills import start_bill
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from store.errors import NeedsApproval, Refused
from store.importing.product_list import read_products
from store.importing.products import import_products, plan_products
from store.models import Batch, PriceChange
from store.selectors.catalogue import the_product
from store.services.products import Details, add_product, describe_product
from tests.importing.conftest import rows_told

HEADER = "name,unit,price,mrp,cost,gst,barcode,stock\n"
LIST = HEADER + "Sugar,kg,44,,38,5,,20\nMaggi 70g,pcs,14,14,12,5,8901058000290,10\n"


def sell(actor, name):
    bill = start_bill(actor)
    add_line(actor, bill, Wanted(the_product(actor.shop, name), 1000))
    return finish_bill(actor, bill)


def test_imported_goods_sell_at_once_and_a_second_run_adds_no_stock(owner, bring, shelf):
    bring(LIST)
    assert sell(owner, "maggi").total_paise == 1400
    vouchers = owner.shop.vouchers.count()
    plan = bring(LIST)
    assert shelf("stock_milli") == [20000, 9000]
    assert (plan.report.changes, rows_told(plan, "Stock left"), owner.shop.vouchers.count()) == (False, [3], vouchers)


def test_stock_is_set_later_for_a_product_that_has_never_moved(bring, shelf):
    bring("name,unit,price\nSugar,kg,44\n")
    bring("name,stock\nsugar,20\n")
    assert shelf("name", "unit", "price_paise", "stock_milli") == [("Sugar", "kg", 4400, 20000)]


def test_a_changed_price_keeps_its_history_and_a_blank_changes_nothing(bring, shelf):
    bring(LIST)
    plan = bring(HEADER + "Sugar,,46,,,,,\nMaggi 70g,,15,,,18,,\n")
    assert shelf("price_paise", "cost_paise", "barcode") == [(4600, 3800, ""), (1400, 1200, "8901058000290")]
    change = PriceChange.objects.get()
    assert (change.before["price_paise"], change.after["price_paise"]) == (4400, 4600)
    assert Batch.objects.get(product=change.product).price_paise == 4600
    assert (rows_told(plan, "above the MRP"), rows_told(plan, "rate changed")) == ([3], [3])


def test_a_price_below_cost_comes_in_and_selling_it_asks(owner, bring):
    assert rows_told(bring(HEADER + "Tape,pcs,20,,120,18,,5\n"), "below cost") == [2]
    with pytest.raises(NeedsApproval, match="below its cost"):
        sell(owner, "tape")


def test_a_repeated_row_is_skipped_but_a_namesake_that_is_another_product_arrives(bring, shelf):
    content = "name,mrp,stock\nDoor Lock,60,2\nDOOR LOCK,60,2\ndoor lock,65,1\nLock (door),35,4\n"
    plan = bring(content)
    assert (rows_told(plan, "repeats"), rows_told(plan, "other figures")) == ([3], [4])
    bring(content)
    assert shelf("name", "stock_milli") == [("Door Lock", 2000), ("Lock (door) ₹35", 4000)]


def test_a_barcode_used_twice_stays_with_the_first_product(bring, shelf):
    plan = bring("name,price,barcode\nTea,10,12345670\nSalt,20,12345670\n")
    assert (shelf("barcode"), rows_told(plan, "Barcode belongs")) == (["12345670", ""], [3])


def test_a_product_renamed_since_the_last_import_is_not_added_again(owner, bring, shelf):
    bring(LIST)
    describe_product(owner, the_product(owner.shop, "maggi"), Details(name="Noodles"))
    assert rows_told(bring(LIST), "another name") == [3]
    assert shelf("name") == ["Sugar", "Noodles"]


def test_a_row_in_another_unit_leaves_the_product_alone(bring, shelf):
    bring(LIST)
    assert rows_told(bring("name,unit,price\nSugar,packet,22\n"), "another unit") == [2]
    assert shelf("price_paise")[0] == 4400


def test_an_import_allows_for_what_happened_since_its_preview(owner, shelf):
    products = read_products(owner, io.BytesIO(LIST.encode()))
    assert len(plan_products(owner, products).new) == 2
    add_product(owner, name="Sugar", unit="kg")
    assert len(import_products(owner, products).new) == 1
    assert shelf("name", "stock_milli") == [("Sugar", 20000), ("Maggi 70g", 10000)]


def test_a_failure_at_the_last_write_leaves_nothing(owner, bring, shelf):
    def full_disk(execute, sql, *rest):
        if sql.startswith('INSERT INTO "store_movement"'):
            raise OSError("No space left")
        return execute(sql, *rest)

    with connection.execute_wrapper(full_disk), pytest.raises(OSError, match="No space"):
        bring(LIST)
    assert (shelf("name"), owner.shop.vouchers.count()) == ([], 0)


def test_only_an_owner_imports_and_only_into_their_own_shop(bring, shelf, staff, outsider):
    with pytest.raises(Refused, match="Only an owner"):
        bring(LIST, staff)
    bring(LIST, outsider)
    assert shelf("name") == []
    assert len(bring(LIST).new) == 2


def test_new_products_are_written_in_bulk(bring):
    with CaptureQueriesContext(connection) as queries:
        bring(HEADER + "".join(f"Rice {n}kg,pcs,50,,40,5,,3\n" for n in range(1, 301)))
    assert len(queries) < 40


def test_the_command_previews_then_imports(tmp_path, shelf):
    file, out = tmp_path / "list.txt", io.StringIO()
    file.write_text("Cheez\tPaisa\tStock\nTea\t1050\t-2\n")
    arguments = ["import_products", str(file), "--map", "Cheez=name", "--map", "Paisa=price", "--paise"]
    call_command(*arguments, "--dry-run", stdout=out)
    assert "row 2: Tea: -2" in out.getvalue()
    assert shelf("name") == []
    call_command(*arguments, stdout=out)
    assert shelf("name", "price_paise") == [("Tea", 1050)]
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_products", str(tmp_path / "missing.csv"))
