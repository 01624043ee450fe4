"""Making a pack as the product does, and reading its files back."""

import json
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from zoneinfo import ZoneInfo

from openpyxl import load_workbook

from billing.documents.pack import render_gstr1, render_workbook
from billing.reports.pack import pack_figures
from billing.reports.periods import month_of
from store.services.products import Details, describe_product
from tests.counter import stocked

NOVEMBER, DECEMBER = month_of(date(2026, 11, 1)), month_of(date(2026, 12, 1))
LOCAL_GSTIN, KARNATAKA_GSTIN = "27ABCDE1234F2ZZ", "29ABCDE1234F1ZW"


def on(actor, day):
    return replace(actor, at=datetime.fromisoformat(f"{day} 11:00").replace(tzinfo=ZoneInfo("Asia/Kolkata")))


def goods(actor, name, price, *, hsn, taxed_on_mrp=None, **terms):
    product = stocked(actor, name, price, **terms)
    describe_product(actor, product, Details(hsn=hsn, taxed_on_mrp=taxed_on_mrp))
    return product


def paise_in(cells):
    return int(sum(Decimal(str(cell)) for cell in cells if cell is not None) * 100)


class Opened:
    def __init__(self, actor, period=DECEMBER):
        self.pack = pack_figures(actor.shop, period)
        self.bytes = render_workbook(self.pack)
        self.book = load_workbook(BytesIO(self.bytes))
        self.json = json.loads(render_gstr1(self.pack) or "null")

    def header(self, sheet):
        return [cell.value for cell in self.book[sheet][4]]

    def rows(self, sheet, *headings):
        """The rows under the header: whole, or only these columns."""
        wanted = [self.header(sheet).index(heading) for heading in headings]
        rows = self.book[sheet].iter_rows(min_row=5, values_only=True)
        return [tuple(row[at] for at in wanted) if wanted else row for row in rows]

    def total(self, sheet, heading):
        return paise_in(cell for (cell,) in self.rows(sheet, heading))

    def lines(self, sheet, label):
        """The figures of each row that begins with the label."""
        rows = self.book[sheet].iter_rows(values_only=True)
        return [[cell for cell in row[1:] if cell is not None] for row in rows if str(row[0]).startswith(label)]

    def line(self, sheet, label):
        return self.lines(sheet, label)[0]

    def words(self, sheet="Summary"):
        return "\n".join(str(cell.value) for cell in self.book[sheet]["A"] if cell.value)
