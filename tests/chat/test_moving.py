"""Moving in from a file sent to the bot, and moving out."""

import io
import zipfile

from billing.audit import audit
from khata.models import Party
from khata.selectors import balance
from store.models import Product
from tests.counter import stock_of

ITEMS = b"Item name;Sale price;Stock\nLux Soap 100g;38;12\nMarie Biscuit 250g;30;-4\nZorblax;9;1\n"


def test_an_item_list_is_previewed_imported_once_and_rated_in_groups(keypad, owner):
    assert "Nothing is imported until you tap" in keypad.send("document", ITEMS, name="items.csv")
    assert not Product.objects.filter(name="Zorblax").exists()
    assert keypad.tap("Import").startswith("✅")
    assert "GST 5% · products: 2" in keypad.tap("Set GST rates")
    assert "on 2 more products" in keypad.tap("Yes, 5%")
    keypad.tap("Import")
    assert stock_of(Product.objects.get(name="Lux Soap 100g")) == 12
    assert "Total ₹38" in keypad.say("/bill 1 lux")
    assert audit(owner.shop) == []


def test_a_caption_maps_a_column(keypad):
    sheet = b"Name,Kitna\nMeena,1250\n"
    keypad.send("document", sheet, name="khata.csv", caption="Kitna=balance")
    keypad.tap("Import")
    assert balance(Party.objects.get(name="Meena")) == 1250_00


def test_only_an_owner_imports_or_exports(phone, helper):
    refusals = [helper.send("document", ITEMS, name="items.csv"), helper.say("/export"), helper.say("/backup")]
    assert all("Only an owner" in reply for reply in refusals)
    assert "That was not recorded" in phone.send("document", b"%PDF-1.7 \x00\x01", name="bill.pdf")


def test_the_books_leave_as_a_zip_or_a_backup(keypad):
    keypad.say("/export")
    assert b"Maggi 70g" in zipfile.ZipFile(io.BytesIO(keypad.replies[0].file)).read("products.csv")
    keypad.say("/backup")
    assert keypad.replies[0].file_name.endswith(".kirana")
