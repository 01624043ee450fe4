"""Times the invoice PDF against WeasyPrint on a bare table of the same rows.

    python -m benchmarks.invoice

Both are warm, and take turns. The invoice's time includes reading it from the books and filling in its template.
The sales are made in a demo shop of its own, in a temporary folder.
"""

import os
import statistics
import time
from collections.abc import Callable
from html import escape
from tempfile import TemporaryDirectory

import django

HOME = TemporaryDirectory()
os.environ.update(DJANGO_SETTINGS_MODULE="kirana.settings", KIRANA_HOME=HOME.name, DATABASE_URL="")
django.setup()

import weasyprint  # noqa: E402

from billing.demo import seed_demo  # noqa: E402
from billing.documents.columns import goods_table  # noqa: E402
from billing.documents.invoice import invoice_html  # noqa: E402
from billing.documents.pdf import render_pdf  # noqa: E402
from billing.models import Invoice  # noqa: E402
from billing.services.bills import start_bill  # noqa: E402
from billing.services.lines import Wanted, add_line  # noqa: E402
from billing.services.sales import finish_bill  # noqa: E402
from store.books import Actor  # noqa: E402
from store.management.base import migrate  # noqa: E402
from store.selectors.shops import keeper  # noqa: E402
from store.services.prices import Prices  # noqa: E402
from store.services.products import Details, add_product  # noqa: E402
from store.services.stock import open_stock  # noqa: E402
from store.units import ONE  # noqa: E402

ROUNDS = {4: 21, 40: 7, 200: 3}  # for so many lines


def sell(owner: Actor, lines: int) -> Invoice:
    bill = start_bill(owner)
    for at in range(lines):
        prices = Prices(price_paise=(20 + at) * 100, mrp_paise=(22 + at) * 100)
        name, rate = f"Mixed Biscuits {lines}/{at} 100g", (500, 1800)[at % 2]
        product = add_product(owner, name=name, prices=prices, rate_bp=rate, details=Details(hsn="1905"))
        open_stock(owner, [(product, ONE)])
        add_line(owner, bill, Wanted(product, ONE))
    return finish_bill(owner, bill)


def bare_table(invoice: Invoice) -> str:
    goods = goods_table(list(invoice.lines.all()), taxed=True, registered=True)
    rows = [[heading for heading, _width in goods.headings], *([at, name, *rest] for at, name, rest in goods.rows)]
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def compare(invoice: Invoice, rounds: int) -> str:
    table = bare_table(invoice)
    rivals = (lambda: render_pdf(invoice_html(invoice)), lambda: weasyprint.HTML(string=table).write_pdf())
    _warming, *times = ([milliseconds(work) for work in rivals] for _round in range(rounds + 1))
    ours, bare = map(statistics.median, zip(*times, strict=True))
    return f"invoice {ours:.0f} ms, bare table {bare:.0f} ms, ratio {ours / bare:.2f}"


def main() -> None:
    with HOME:
        migrate()
        owner = Actor(keeper(seed_demo()), via="command")
        for lines, rounds in ROUNDS.items():
            print(f"{lines} lines: {compare(sell(owner, lines), rounds)}")


if __name__ == "__main__":
    main()
