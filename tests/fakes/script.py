"""A good model's answers to the ten messages of agentbot.rehearsal."""

from tests.fakes.model import last

GOODS = [("sugar", "2kg"), ("Aashirvaad atta 5kg", "1"), ("Maggi", "4"), ("Amul butter", "1")]
CALLS = [
    last("receive", items=[{"item": "Maggi", "qty": "50 packets", "cost": 12, "mrp": 14}]),
    last("bill", items=[{"item": item, "qty": qty} for item, qty in GOODS], pay=[{"mode": "upi"}]),
    last("bill", bill="1", items=[{"item": "butter", "op": "drop"}, {"item": "Maggi", "qty": "6", "op": "set"}]),
    last("bill", bill="1", then="finish"),
    last("stock", items=["sugar"]),
    last("khata", name="Ramesh", do="credit", amount=500),
    last("khata", name="Ramesh", do="got", amount=300),
    last("report", kind="sales"),
    last("invoice"),
    last("report", kind="deck", period="week"),
]
