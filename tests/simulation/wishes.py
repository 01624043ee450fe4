"""What people ask for, at random. Stock is low and amounts are few, so that shortages and repeats are common."""

from tests.simulation.naive.shop import CUSTOMERS, PRICE, STRANGERS, SUGAR

WEIGHTS = {
    "new bill": 20, "add": 9, "change": 4, "finish": 10, "cancel": 2, "credit": 9, "payment": 6, "payout": 2,
    "expense": 5, "delivery": 10, "take_back": 5, "undo": 6, "close": 1,
}  # fmt: skip
AMOUNTS = (20_00, 50_00, 150_50, 400_00)


def wish(dice, books):
    (kind,) = dice.choices(list(WEIGHTS), list(WEIGHTS.values()))
    amount, till, product = dice.choice(AMOUNTS), dice.choice(("cash", "upi")), dice.choice(list(PRICE))
    match kind:
        case "new bill":
            then = {"then": "finish"} if dice.random() < 0.65 else {}
            return {"do": "bill", "items": _items(dice), **_payment(dice), **then}
        case "add":
            return {"do": "bill", "bill": "open", "items": _items(dice)}
        case "change":
            item = ("set", product, _quantity(dice, product)) if dice.random() < 0.6 else ("drop", product, 0)
            return {"do": "bill", "bill": "open", "items": [item]}
        case "finish":
            return {"do": "bill", "bill": "open", "then": "finish", **_payment(dice)}
        case "cancel":
            return {"do": "bill", "bill": "open", "then": "cancel"}
        case "credit":
            return {"do": kind, "name": dice.choice((*CUSTOMERS, *CUSTOMERS, *STRANGERS)), "amount": amount}
        case "payment":
            return {"do": kind, "name": dice.choice(CUSTOMERS), "amount": amount, "till": till}
        case "payout":
            return {"do": kind, "amount": amount, "till": till}
        case "delivery":
            quantity = dice.choice((5000, 12_000))
            return {"do": kind, "product": product, "quantity": quantity, "on_credit": dice.random() < 0.5}
        case "take_back" if sales := [entry for entry in books.entries if entry.kind == "sale"][-6:]:
            sale = dice.choice(sales)
            product = dice.choice(list(sale.lines))
            return {"do": kind, "sale": sale, "lines": {product: 250 if product == SUGAR else 1000}}
        case "undo":
            return {"do": kind}
        case "close":
            return closing(dice, books)
    return {"do": "expense", "amount": amount}


def closing(dice, books):
    counted = max(books.money["cash"] + dice.choice((0, 0, -50_00, 10_00)), 0)
    return {"do": "close", "counted": dice.choice((None, counted, counted))}


def _items(dice):
    return [("add", each, _quantity(dice, each)) for each in dice.sample([*PRICE, "atta"], dice.choice((1, 1, 2, 3)))]


def _quantity(dice, product):
    return dice.choice((250, 750, 2500, 9000) if product == SUGAR else (1000, 1000, 2000, 3000, 9000))


def _payment(dice):
    customer = {"customer": dice.choice(CUSTOMERS)}
    return dice.choice(
        (
            {},
            {"pay": (0, "cash")},
            {"pay": (0, "upi")},
            {"pay": (10_00, "upi")},
            {"pay": (0, "khata")},
            {"pay": (0, "khata"), **customer},
            {"pay": (10_00, "khata"), **customer},
        )
    )
