"""Fills the demo shop with customers and a year of bills, in bulk: the services would take an hour.

python -m benchmarks.large_shop BILLS
"""

import os
import sys
from datetime import datetime, time, timedelta
from random import Random

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
django.setup()

from django.db import transaction  # noqa: E402
from django.utils import timezone  # noqa: E402

from billing.models import Bill, Invoice, InvoiceLine  # noqa: E402
from billing.services.closing import close_day  # noqa: E402
from khata.models import Account, Transfer  # noqa: E402
from khata.services.parties import open_khata  # noqa: E402
from store import gst  # noqa: E402
from store.books import Actor  # noqa: E402
from store.models import Batch, Movement, NumberSeries, Shop, Voucher  # noqa: E402
from store.selectors.shops import keeper  # noqa: E402
from store.services.stock import open_stock  # noqa: E402
from store.units import ONE  # noqa: E402

CUSTOMERS, SELLING, DAYS = 2000, 3000, 365


@transaction.atomic
def fill(bills: int) -> None:
    shop, dice, today = Shop.objects.get(is_demo=True), Random(1), timezone.localdate()
    owner = Actor(keeper(shop), via="command", at=timezone.now() - timedelta(days=DAYS + 1))
    khatas = [open_khata(owner, name=f"Flat {number}").account for number in range(CUSTOMERS)]
    tills = [Account.objects.get_or_create(shop=shop, kind=kind, party=None)[0] for kind in ("cash", "upi", "sales")]
    unstocked = list(shop.products.filter(unit="piece", price_paise__isnull=False, movements=None)[:SELLING])
    if unstocked:
        open_stock(owner, [(product, 99_000 * ONE) for product in unstocked])
    shelf = list(Batch.objects.filter(product__in=unstocked).select_related("product"))
    series: dict[str, NumberSeries] = {}
    for back in range(DAYS, 0, -1):
        day = today - timedelta(days=back)
        year = gst.financial_year(day)
        numbers = series.setdefault(year, NumberSeries(shop=shop, prefix="INV", year=year))
        at = timezone.make_aware(datetime.combine(day, time(12)))
        head = {"shop": shop, "member": owner.member}
        count = bills // DAYS + (back <= bills % DAYS)
        vouchers = Voucher.objects.bulk_create(
            Voucher(**head, kind="sale", day=day, shift=1, via="command", summary="Sale", created_at=at)
            for _bill in range(count)
        )
        drafts = Bill.objects.bulk_create(Bill(**head, token=1, status="finished", touched_at=at) for _bill in vouchers)
        invoices, lines, movements, transfers = [], [], [], []
        for voucher, draft in zip(vouchers, drafts, strict=True):
            numbers.last += 1
            invoice = Invoice(shop=shop, day=day, voucher=voucher, bill=draft, number=f"INV/{year}/{numbers.last:06}")
            invoice.title, invoice.scheme, invoice.seller_gstin = "tax_invoice", shop.scheme, shop.gstin
            whole = gst.Split(0)
            for batch in dice.sample(shelf, 3):
                product, price = batch.product, batch.price_paise or 0
                line = InvoiceLine(
                    shop=shop, day=day, invoice=invoice, product=product, name=product.name, unit="piece"
                )
                line.quantity_milli, line.price_paise, line.amount_paise, line.rate_bp = ONE, price, price, 500
                line.split, line.exempt = gst.split(price, 500), False
                whole += line.split
                lines.append(line)
                movements.append(
                    Movement(voucher=voucher, product=product, batch=batch, reason="sold", quantity_milli=-ONE)
                )
                batch.quantity_milli -= ONE
            invoice.split, invoice.round_off_paise = whole, gst.round_off(whole.gross)
            invoice.total_paise = whole.gross + invoice.round_off_paise
            paid_to = dice.choice(khatas) if dice.random() < 0.15 else dice.choice(tills[:2])
            invoice.party_id = paid_to.party_id
            invoices.append(invoice)
            transfers.append(
                Transfer(
                    voucher=voucher,
                    source=tills[2],
                    target=paid_to,
                    amount_paise=invoice.total_paise,
                    party_id=paid_to.party_id,
                )
            )
        Invoice.objects.bulk_create(invoices)
        InvoiceLine.objects.bulk_create(lines)
        Movement.objects.bulk_create(movements)
        Transfer.objects.bulk_create(transfers)
    NumberSeries.objects.bulk_create(series.values())
    for batch in shelf:
        batch.product.stock_milli = batch.quantity_milli
        batch.save(update_fields=["quantity_milli"])
        batch.product.save(update_fields=["stock_milli"])
    close_day(Actor(owner.member, via="command", at=timezone.now() - timedelta(days=1)))


if __name__ == "__main__":
    fill(int(sys.argv[1]))
