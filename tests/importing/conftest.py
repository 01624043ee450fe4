import io

import openpyxl
import pytest

from store.importing.product_list import read_products
from store.importing.products import import_products


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rows_told(plan, words):
    """The rows reported under a cause that holds these words."""
    groups = {**plan.report.skipped, **plan.report.adjusted}
    return [remark.row for cause, remarks in groups.items() if words in cause for remark in remarks]


@pytest.fixture
def bring(owner):
    def bring(content, actor=owner, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return import_products(actor, read_products(actor, file, **options))

    return bring


@pytest.fixture
def shelf(owner):
    return lambda *fields: list(owner.shop.products.order_by("pk").values_list(*fields, flat=len(fields) == 1))
