"""Whatever was sold, every sheet and the JSON add up to the invoices."""

from collections import Counter
from random import Random

import pytest

from billing.models import Invoice
from billing.selectors.invoices import returnable
from billing.services.lines import Wanted
from billing.services.returns import Back, take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.selectors import account_balance
from store.services.shops import set_details
from tests.counter import approving, open_bill
from tests.pack.reading import DECEMBER, KARNATAKA_GSTIN, LOCAL_GSTIN, Opened, goods, on, paise_in

AFAR = {"name": "Mess", "address": "Hubli", "state": "29"}
BUYERS = [{}, {}, {}, AFAR, {"name": "Hotel", "gstin": LOCAL_GSTIN}, {"name": "Lodge", "gstin": KARNATAKA_GSTIN}]
DAYS = ["2026-03-30", "2026-11-30", "2026-12-01", "2026-12-16", "2026-12-31"]


def trade(owner, dice, *, changes_scheme):
    opening = on(owner, DAYS[0])
    shelf = [
        goods(opening, name, dice.randrange(1000, 30000) / 100, gst=gst, hsn=hsn, unit=unit, stock=900)
        for name, gst, hsn, unit in [
            ("Rice", 0, "1006", "kg"),
            ("Sugar", 5, "1701", "kg"),
            ("Oil", 5, "", "litre"),
            ("Soap", 5, "3401", "piece"),
            ("Detergent", 18, "3401", "piece"),
        ]
    ]
    shelf.append(goods(opening, "Cigarettes", 95, mrp=95, gst=40, hsn="2402", stock=900, taxed_on_mrp=True))
    ghee = goods(opening, "Ghee drum", 60_001, hsn="0405")
    sales = []
    for day in DAYS:
        actor = on(owner, day)
        composition = changes_scheme and day == DAYS[3]
        set_details(actor, scheme="composition" if composition else "regular")
        for at in range(6):
            buyer = {} if composition else dice.choice(BUYERS)
            lines = [
                Wanted(each, dice.randint(100, 5000) if each.is_loose else dice.randint(1, 5) * 1000, discount_bp=off)
                for each in dice.sample(shelf, dice.randint(1, 4))
                for off in [dice.choice([None, None, 333, 1000])]
            ]
            pay = dice.choice(["cash", "upi"])
            if at == 0 and not composition:
                lines, buyer, pay = [*lines, Wanted(ghee, 2000)], AFAR, "upi"
            bill = open_bill(actor, *lines, off=dice.randrange(90) / 100, pay=[pay], **buyer)
            invoice = approving(actor, finish_bill, bill)
            if dice.random() < 0.15:
                approving(actor, undo, invoice.voucher)
            else:
                sales.append(invoice)
        for invoice in dice.sample(sales, min(len(sales), 4)):
            if left := returnable(invoice):
                line, most = dice.choice(list(left.items()))
                step = 1 if line.product.is_loose else 1000
                take_back(actor, invoice, [Back(line.product, dice.randint(1, most // step) * step)])


def booked(shop):
    """Added up row by row, with none of the pack's code."""
    sums = Counter()
    for invoice in Invoice.objects.filter(shop=shop, day__range=(DECEMBER.first, DECEMBER.last)):
        sums["issued"] += invoice.scheme == "regular"
        if invoice.is_cancelled:
            continue
        sums["total"] += invoice.sign * invoice.total_paise
        for line in invoice.lines.all():
            if invoice.original and str(invoice.original.day) == DAYS[0]:
                continue
            kind = "composition" if invoice.scheme == "composition" else "taxable" if line.rate_bp else "exempt"
            for head, paise in {kind: line.taxable_paise, "iamt": line.igst_paise, "camt": line.cgst_paise}.items():
                sums[head] += line.sign * paise
    return sums


def found(node, key):
    if isinstance(node, dict):
        return paise_in([node.get(key)]) + found(list(node.values()), key)
    return sum(found(each, key) for each in node) if isinstance(node, list) else 0


@pytest.mark.parametrize("seed", range(6))
def test_random_bills_discounts_and_returns_tie_to_the_paisa(owner, seed):
    trade(owner, Random(seed), changes_scheme=seed % 2)
    files, sums = Opened(owner), booked(owner.shop)
    signs = {"b2b": 1, "b2cl": 1, "b2cs": 1, "cdnr": -1, "cdnur": -1}

    def in_json(key):
        return sum(sign * found(files.json.get(table), key) for table, sign in signs.items())

    def in_hsn(heading):
        return files.total("hsn(b2b)", heading) + files.total("hsn(b2c)", heading)

    in_sheets = sum(
        sign * files.total(name.replace("b2b", "b2b,sez,de"), "Taxable Value") for name, sign in signs.items()
    )
    assert in_sheets == in_json("txval") == sums["taxable"] != 0
    assert in_json("iamt") == in_hsn("Integrated Tax Amount") == sums["iamt"]
    assert in_json("camt") == in_json("samt") == in_hsn("Central Tax Amount") == sums["camt"]
    assert files.total("exemp", files.header("exemp")[2]) == found(files.json["nil"], "expt_amt") == sums["exempt"]
    assert in_hsn("Taxable Value") == sums["taxable"] + sums["exempt"]
    table_3_1 = [paise_in([cell]) for cell in files.line("GSTR-3B", "(a)")]
    assert table_3_1 == [sums["taxable"], sums["iamt"], sums["camt"], sums["camt"]]
    assert files.total("Sales register", "Total") == sums["total"]
    assert [paise_in(line[:1]) for line in files.lines("Summary", "Total")] == [sums["total"]] * 2
    assert sum(count for (count,) in files.rows("docs", "Total Number")) == sums["issued"]
    assert paise_in(files.rows("Cash book", "Balance")[-1]) == account_balance(owner.shop, "cash")
    if seed % 2:
        assert paise_in(files.line("CMP-08", "1.")[:1]) == sums["composition"] != 0
