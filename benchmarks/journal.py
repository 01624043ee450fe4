"""Postings as bare rows. The services would take hours over a million bills; `audit` says whether these are right."""

import json
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache

from django.db.models import OuterRef, Subquery, Sum

from benchmarks.bulk import Rows
from billing.models import Bill, BillLine, DayClose, Invoice, InvoiceLine, Purchase, PurchaseLine
from billing.reports.drawer import drawer_report
from khata.models import Account, Transfer
from khata.selectors import account_balance
from store import gst, money
from store.models import Batch, Movement, NumberSeries, Product, Shop, Voucher
from store.selectors.shops import keeper
from store.units import ONE

TABLES = (Voucher, Transfer, Batch, Movement, Bill, BillLine, Invoice, InvoiceLine, Purchase, PurchaseLine, DayClose)

rupees = cache(money.rupees)


@dataclass(eq=False)
class Goods:
    """A product, sold in whole units."""

    product: Product
    price_paise: int
    cost_paise: int
    rate_bp: int
    stock: int = 0
    batches: deque[tuple[int, int]] = field(default_factory=deque)  # id and units, oldest first


@cache
def _priced(goods: Goods, units: int) -> tuple[gst.Split, tuple[object, ...]]:
    product, price, rate = goods.product, goods.price_paise, goods.rate_bp
    split, cost = gst.split(price * units, rate), gst.split(goods.cost_paise * units, rate, interstate=True).taxable
    drafted = (product.pk, units * ONE, product.mrp_paise, price)
    named = (product.name, product.hsn, product.unit)
    return split, (*drafted, *named, split.gross, split.taxable, split.cgst, split.sgst, rate, not rate, cost)


def _sum(model: type[Batch | Movement], link: str, name: str) -> Subquery:
    rows = model.objects.filter(**{link: OuterRef("pk")}).values(link)
    return Subquery(rows.annotate(total=Sum(name)).values("total"))


class Journal:
    def __init__(self, shop: Shop) -> None:
        self.shop, self.figures = shop, asdict(drawer_report(shop))
        self.accounts = {
            kind: Account.objects.get_or_create(shop=shop, kind=kind, party=None)[0]
            for kind in ("cash", "upi", "card", "sales", "purchases", "expenses")
        }
        self.balances = Counter({self.accounts["cash"].pk: account_balance(shop, "cash")})
        self.numbers = Counter(dict(NumberSeries.objects.filter(shop=shop, prefix="INV").values_list("year", "last")))
        self.day = self.year = self.moment = ""

        ours, tax = {"shop": shop.pk, "member": keeper(shop).pk}, "taxable_paise cgst_paise sgst_paise"
        seller = {f"seller_{name}": getattr(shop, name) for name in ("name", "address", "gstin", "state")}
        seller |= {"title": "tax_invoice", "scheme": shop.scheme, "place_of_supply": shop.state}
        self.vouchers = Rows(Voucher, "kind summary note reverses day shift created_at", via="telegram", **ours)
        self.transfers = Rows(Transfer, "voucher day source target amount_paise party")
        self.batches = Rows(Batch, "product mrp_paise price_paise", cost_paise=0)
        self.movements = Rows(Movement, "voucher product batch reason quantity_milli cost_paise")
        self.bills = Rows(Bill, "party name touched_at", token=1, status="finished", **ours)
        self.drafts = Rows(BillLine, "bill product quantity_milli mrp_paise shelf_paise")
        self.invoices = Rows(
            Invoice, f"voucher bill day number party buyer_name {tax} round_off_paise total_paise", **ours, **seller
        )
        line = "invoice day product quantity_milli mrp_paise price_paise name hsn unit amount_paise"
        self.lines = Rows(InvoiceLine, f"{line} {tax} rate_bp exempt cost_paise", **ours)
        self.purchases = Rows(Purchase, "voucher supplier number total_paise", **ours)
        self.bought = Rows(PurchaseLine, "purchase product quantity_milli amount_paise rate_bp")
        self.closes = Rows(DayClose, "voucher expected_paise counted_paise figures")

    def set_clock(self, now: datetime) -> None:
        self.day, self.year = str(now.date()), gst.financial_year(now.date())
        self.moment = str(now.astimezone(UTC).replace(tzinfo=None))

    def sell(self, basket: Sequence[tuple[Goods, int]], paid_to: Account, *, cancelled: bool) -> int:
        """Returns what the shop has sold by it."""
        priced = [_priced(*each) for each in basket]
        half = sum(split.cgst for split, _row in priced)
        whole = gst.Split(sum(split.taxable for split, _row in priced), half, half)
        printed = [units * (goods.product.mrp_paise or 0) for goods, units in basket]
        round_off = gst.round_off(whole.gross, ceiling=sum(printed) if all(printed) else None)
        total, buyer = whole.gross + round_off, (paid_to.party_id, paid_to.party.name if paid_to.party else "")
        summary = f"Sale of {rupees(total)}"
        voucher, bill = self._voucher("sale", summary), self.bills.add(*buyer, self.moment)
        self.numbers[self.year] += 1
        number, taxes = f"INV/{self.year}/{self.numbers[self.year]:06}", (whole.taxable, whole.cgst, whole.sgst)
        invoice = self.invoices.add(voucher, bill, self.day, number, *buyer, *taxes, round_off, total)
        for _split, row in priced:
            self.drafts.add(bill, *row[:4])
            self.lines.add(invoice, self.day, *row)
        self._transfer(voucher, self.accounts["sales"], paid_to, total)
        taken = [part for goods, units in basket for part in self._take(voucher, "sold", goods, units)]
        if not cancelled:
            return total
        undo = self._voucher("reversal", f"Undo of {summary}", reverses=voucher)
        self._transfer(undo, paid_to, self.accounts["sales"], total)
        for goods, batch, units in reversed(taken):
            self._move(undo, "sold", goods, batch, units)
            goods.batches.appendleft((batch, units))
        return 0

    def receive(self, supplier: Account, order: Sequence[tuple[Goods, int]]) -> None:
        voucher = self._voucher("delivery", f"Received {len(order)} items")
        total = sum(goods.cost_paise * units for goods, units in order)
        purchase = self.purchases.add(voucher, supplier.party_id, f"S-{voucher}", total)
        self._transfer(voucher, supplier, self.accounts["purchases"], total)
        for goods, units in order:
            batch = self.batches.add(goods.product.pk, goods.product.mrp_paise, goods.price_paise)
            self.bought.add(purchase, goods.product.pk, units * ONE, goods.cost_paise * units, goods.rate_bp)
            self._move(voucher, "received", goods, batch, units)
            goods.batches.append((batch, units))

    def write_off(self, shelves: Sequence[Goods]) -> None:
        voucher = self._voucher("write_off", "Old stock cleared")
        for goods in shelves:
            self._take(voucher, "expired", goods, goods.stock)

    def pay(self, kind: str, source: Account, target: Account, paise: int, note: str = "") -> None:
        if paise > 0:
            self._transfer(
                self._voucher(kind, f"{rupees(paise)} from {source} to {target}", note), source, target, paise
            )

    def close(self, bills: int, total_paise: int) -> None:
        cash = self.balances[self.accounts["cash"].pk]
        figures = self.figures | {"sales": self.figures["sales"] | {"bills": bills, "total_paise": total_paise}}
        self.closes.add(self._voucher("close", "Day close"), cash, cash, json.dumps(figures))
        self.shop.shift += 1

    def save(self) -> None:
        for rows in vars(self).values():
            if isinstance(rows, Rows):
                rows.save()

    def save_counters(self, shelves: Sequence[Goods]) -> None:
        """The shift, the number series and what is left on the shelves."""
        self.shop.save(update_fields=["shift"])
        for year, last in self.numbers.items():
            NumberSeries.objects.update_or_create(shop=self.shop, prefix="INV", year=year, defaults={"last": last})
        left = Batch.objects.filter(pk__in=[batch for goods in shelves for batch, _units in goods.batches])
        left.update(**{name: _sum(Movement, "batch", name) for name in ("quantity_milli", "cost_paise")})
        self.shop.products.filter(batches__in=left).update(stock_milli=_sum(Batch, "product", "quantity_milli"))

    def _voucher(self, kind: str, summary: str, note: str = "", *, reverses: int | None = None) -> int:
        return self.vouchers.add(kind, summary, note, reverses, self.day, self.shop.shift, self.moment)

    def _transfer(self, voucher: int, source: Account, target: Account, paise: int) -> None:
        self.transfers.add(voucher, self.day, source.pk, target.pk, paise, source.party_id or target.party_id)
        self.balances[source.pk] -= paise
        self.balances[target.pk] += paise

    def _take(self, voucher: int, reason: str, goods: Goods, units: int) -> list[tuple[Goods, int, int]]:
        taken = []
        while units:
            batch, held = goods.batches.popleft()
            if held > (part := min(units, held)):
                goods.batches.appendleft((batch, held - part))
            self._move(voucher, reason, goods, batch, -part)
            taken.append((goods, batch, part))
            units -= part
        return taken

    def _move(self, voucher: int, reason: str, goods: Goods, batch: int, units: int) -> None:
        self.movements.add(voucher, goods.product.pk, batch, reason, units * ONE, units * goods.cost_paise)
        goods.stock += units
