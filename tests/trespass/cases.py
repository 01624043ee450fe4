"""Calls of every tool, naming one shop's rows in each way that they can be named."""

from typing import NamedTuple

from django.utils import timezone

CHANGES, SHOWS, SENDS = "changes the books", "shows the books", "sends a file"


class Case(NamedTuple):
    tool: str
    arguments: dict
    effect: str  # when the shop's own owner calls it: one of the three above, or words of the reply
    owners_only: bool

    def __str__(self):
        return f"{self.tool} {self.arguments}"


def cases(its):
    def anyone(tool, effect, /, **arguments):
        return Case(tool, arguments, effect, False)

    def owners(tool, effect, /, **arguments):
        return Case(tool, arguments, effect, True)

    sugar, tea, party, supplier = (row.reference for row in (its.sugar, its.tea, its.party, its.supplier))
    kilo, today = [{"item": sugar, "qty": "1"}], str(timezone.localdate())
    return [
        anyone("bill", CHANGES, items=kilo, customer=party, pay=[{"mode": "khata"}], then="finish"),
        anyone("bill", CHANGES, items=[{"item": "mithas", "qty": "1", "rate": 1}, {"item": its.barcode}]),
        anyone("bill", CHANGES, bill=its.bill.reference, then="finish"),
        anyone("bill", CHANGES, bill=str(its.bill.token), then="cancel"),
        anyone("scan", SHOWS, codes=[its.barcode, tea]),
        anyone("invoice", SENDS, number=its.invoice.reference),
        anyone("invoice", SHOWS, number=its.invoice.number),
        anyone("invoice", SHOWS, customer=party, day=today),
        anyone("take_back", CHANGES, items=kilo, invoice=its.invoice.reference),
        anyone("take_back", CHANGES, items=kilo, customer=party),
        anyone("undo", CHANGES, entry=its.credit.reference),
        anyone("undo", CHANGES, entry=its.invoice.number),
        owners("undo", CHANGES, entry=its.payout.reference),
        anyone("undo", SHOWS, entry="no such words"),
        anyone("stock", SHOWS, items=[sugar, its.barcode]),
        anyone("stock", SHOWS, show="expiring"),
        anyone("stock", "", show="order"),
        owners("stock", "Stock", show="value"),
        anyone("receive", CHANGES, items=kilo),
        anyone("receive", CHANGES, items=kilo, supplier=supplier, total=45, number="771"),
        anyone("product", CHANGES, name=sugar, price=1),
        anyone("product", CHANGES, name=tea, hsn="0902"),
        owners("product", CHANGES, name=sugar, cost=30),
        anyone("edit_product", CHANGES, name=tea, reorder_at="5"),
        anyone("prices", CHANGES, items=[{"item": sugar, "price": 60}]),
        anyone("write_off", CHANGES, items=kilo, why="damaged"),
        anyone("count", CHANGES, items=kilo),
        anyone("repack", CHANGES, source=tea, qty="1", into=sugar, made="250 g"),
        anyone("send_back", CHANGES, supplier=supplier, items=kilo),
        owners("rates", SHOWS),
        owners("set_rates", CHANGES, products=[its.soap.pk], rate_bp=500),
        owners("import_file", CHANGES, upload=its.upload.pk, confirmed=True),
        anyone("khata", SHOWS),
        anyone("khata", SHOWS, name=its.mobile),
        anyone("khata", SHOWS, name=party, do="remind"),
        owners("khata", SHOWS, name=supplier),
        *(anyone("khata", CHANGES, name=party, do=do, amount=5) for do in ("credit", "got", "gave", "waive")),
        anyone("khata", CHANGES, name=supplier, do="gave", amount=5),
        anyone("khata", CHANGES, name=its.paid_ahead.reference, do="got", amount=500),
        anyone("remind_in", CHANGES, name=party, language="hinglish"),
        anyone("person", CHANGES, name=party, nickname="Ramu"),
        anyone("person", CHANGES, name=supplier, phone="9000000001"),
        owners("merge", CHANGES, name=its.twin.reference, into=party),
        owners("khata_link", CHANGES, name=party),
        anyone("statement", SENDS, name=party),
        owners("statement", SHOWS, name=supplier),
        anyone("expense", CHANGES, amount=5, what="tea"),
        *(anyone("report", SHOWS, kind=kind) for kind in ("sales", "best")),
        anyone("report", SHOWS, kind="dead", period="today"),
        anyone("report", "", kind="hours"),
        anyone("report", SHOWS, item=sugar),
        anyone("report", SHOWS, customer=party),
        anyone("report", CHANGES, kind="close", counted=0),
        owners("report", "Purchases", kind="spending"),
        owners("report", SENDS, kind="deck"),
        owners("pack", SENDS, start=today, end=today),
        owners("export", SENDS),
        owners("export", SENDS, backup=True),
        owners("brand", CHANGES, logo=True),
        owners("schedule", CHANGES, do="pause", report="summary"),
        owners("schedule", SHOWS, do="run", report="summary"),
        owners("remember", CHANGES, what="default", value="meetha", product=sugar),
        owners("remember", CHANGES, what="upi_id", value="someone@upi"),
        anyone("remember", SHOWS, what="list"),
        owners("members", SHOWS),
        owners("members", CHANGES, do="invite", role="owner"),
        owners("members", CHANGES, do="remove", name=its.helper.reference),
        anyone("admin", "/signin/"),
        owners("choose", CHANGES, question=its.question.pk, option=0),
        owners("answer", CHANGES, option=1),
        owners("retry", CHANGES, message=its.stalled.pk),
        owners("correct", CHANGES, edit=its.edit.pk, entries=[its.credit.reference]),
        anyone("offer_correction", ""),
        anyone("start", SHOWS),
        anyone("start_afresh", "Bill"),
        anyone("commands", "/bill"),
        anyone("show_link", "wa.me", url="https://wa.me/"),
        anyone("skill", "", name="members"),
    ]


def suppliers_as_customers(its):
    """An exact reference must not get round the rule that staff see no supplier's account."""
    supplier = its.supplier.reference
    asked = [
        ("khata", {"name": supplier, "do": "remind"}),
        ("khata", {"name": supplier, "do": "promise"}),
        ("khata", {"name": its.paid_ahead.reference, "do": "waive"}),
        ("remind_in", {"name": supplier, "language": "hindi"}),
        ("report", {"customer": supplier}),
    ]
    return [Case(tool, arguments, "", True) for tool, arguments in asked]
