"""A naive call as the model would send it and, where there is one, as a slash command."""

from tests.simulation.naive.shop import COST, GHEE, PRICE, SUGAR, SUPPLIER


def as_tool(call):
    """The tool's name and arguments."""
    match call["do"]:
        case "bill":
            arguments = {key: call[key] for key in ("bill", "customer", "then") if key in call}
            if "pay" in call:
                cash, way = call["pay"]
                arguments["pay"] = [{"mode": "cash", "amount": cash / 100}] * bool(cash) + [{"mode": way}]
            return "bill", arguments | {"items": [_item(*item) for item in call.get("items", ())]}
        case "credit":
            return "khata", {"do": "credit", "name": call["name"], "amount": call["amount"] / 100}
        case "payment":
            return "khata", {"do": "got", "name": call["name"], "amount": call["amount"] / 100, "mode": call["till"]}
        case "payout":
            return "khata", {"do": "gave", "name": SUPPLIER, "amount": call["amount"] / 100, "mode": call["till"]}
        case "expense":
            return "expense", {"amount": call["amount"] / 100, "what": "tea"}
        case "delivery":
            product = call["product"]
            goods = {"item": product, "qty": _quantity(product, call["quantity"]), "cost": COST[product] / 100}
            return "receive", {"items": [goods], "supplier": SUPPLIER * call["on_credit"]}
        case "take_back":
            items = [{"item": product, "qty": _quantity(product, each)} for product, each in call["lines"].items()]
            return "take_back", {"items": items, "invoice": call["sale"].number}
        case "close":
            return "report", {"kind": "close", "counted": call["counted"] and call["counted"] / 100}
        case "undo":
            return "undo", {}
        case "answer":
            return "answer", {"option": call["option"]}
    raise ValueError(call)


def as_command(call):
    """None where no command says just that."""
    name, arguments = as_tool(call)
    match call["do"]:
        case "bill":
            return _bill_command(call)
        case "credit":
            return f"/credit {arguments['name']} {arguments['amount']:.2f}"
        case "payment" | "payout":
            command = "paid" if arguments["do"] == "got" else "gave"
            return f"/{command} {arguments['name']} {arguments['amount']:.2f} {arguments['mode']}"
        case "expense":
            return f"/expense {arguments['amount']:.2f} tea"
        case "delivery":
            goods, supplier = arguments["items"][0], f", from {SUPPLIER}" * call["on_credit"]
            return f"/receive {goods['qty']} {goods['item']}, cost {goods['cost']:g}{supplier}"
        case "close":
            return "/close" if call["counted"] is None else f"/close {arguments['counted']:.2f}"
    return "/undo" if name == "undo" else None


def _bill_command(call):
    items, (cash, way) = call.get("items", ()), call.get("pay", (0, ""))
    if call.get("bill") != "open" or cash:
        return None
    if call.get("then") == "finish" and not items and (way or "customer" not in call):
        return f"/done {way} {call.get('customer', '')}"
    if set(call) == {"do", "bill", "items"} and all(op == "add" and product != GHEE for op, product, _ in items):
        return "/bill " + ", ".join(f"{_quantity(product, quantity)} {product}" for _, product, quantity in items)
    return None


def _item(op, product, quantity):
    if op == "drop":
        return {"item": product, "op": op}
    rate = {"rate": PRICE[GHEE] / 100} if product == GHEE else {}
    return {"item": product, "qty": _quantity(product, quantity), "op": op, **rate}


def _quantity(product, quantity):
    return f"{quantity / 1000:g}" + " kg" * (product == SUGAR)
