"""Slash commands. Each only spells out a tool call, so the counter works with no model."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from agentbot.cards import Arguments
from agentbot.toolbox import MAX_WORDING, check_items
from store.errors import Refused
from store.models import Member, Shop
from store.money import rupees
from store.resolver import name_key
from store.selectors.catalogue import resolve
from store.spoken import OrderLine, read_order, split_order

ToolCall = tuple[str, Arguments]

_AMOUNT = r"(?:₹|rs\.?)?\s*-?[\d.,]*\d(?:/-)?"
_MODE = r"cash|upi|card"
_DELIVERY_TERMS = "cost|mrp|price|total|free|each"
_SHOP_DETAILS = {"name": "shop_name", "upi": "upi_id", "gst": "gstin"}


def read(member: Member, text: str) -> ToolCall:
    command, *rest = text[1:].split(maxsplit=1) or [""]
    reader = READERS.get(command.partition("@")[0].lower())
    if not reader:
        raise Refused(_("I do not know /{command}. /help lists what I do.").format(command=command[:30]))
    # Single spaces and no empty lines: the patterns below would try every way to share out a long gap.
    lines = (" ".join(line.split()) for line in "".join(rest).split("\n"))
    return reader(member.shop, "\n".join(filter(None, lines)))


def _match(pattern: str, text: str, example: str) -> Arguments:
    match = re.fullmatch(pattern, " ".join(text.split()), re.IGNORECASE) if len(text) <= MAX_WORDING else None
    if not match:
        raise Refused(_("Write it like this: {example}").format(example=example))
    return {key: value for key, value in match.groupdict().items() if value}


def _order(shop: Shop, text: str) -> list[OrderLine]:
    check_items(split_order(text))
    return read_order(text, lambda phrase: resolve(shop, phrase).verdict != "none")


def _items(shop: Shop, text: str, op: str = "add") -> list[Arguments]:
    return [
        {"item": line.item, "qty": line.quantity, "op": op}
        | {
            key: rupees(paise)
            for key, paise in (("amount", line.amount_paise), ("rate", line.rate_paise))
            if paise is not None
        }
        for line in _order(shop, text)
    ]


def _terms(text: str, names: str) -> tuple[str, Arguments]:
    """Take `cost 12, mrp 14` off the goods that they describe."""
    term = re.compile(rf"[,\s]\s*({names})\b[\s:=]*({_AMOUNT}%?)(?=[,\s]|$)", re.IGNORECASE)
    return term.sub("", text).strip(" ,"), {name.lower(): value for name, value in term.findall(text)}


def _bill(shop: Shop, text: str) -> ToolCall:
    goods, comma, last = text.rpartition(",")
    if comma and re.fullmatch(_MODE, last.strip().lower()):
        return "bill", {"bill": "open", "items": _items(shop, goods), "pay": [{"mode": last.strip()}]}
    return "bill", {"bill": "open", "items": _items(shop, text)}


def _done(shop: Shop, text: str) -> ToolCall:
    said = _match(rf"(?:(?P<mode>{_MODE}|khata)(?: (?P<customer>.+))?)?", text, "/done upi, /done khata Ramesh")
    pay = {"pay": [{"mode": said.pop("mode")}]} if said else {}
    return "bill", {"bill": "open", "then": "finish", **pay, **said}


def _receive(shop: Shop, text: str) -> ToolCall:
    """One product a line, and at the end perhaps `, from Agarwal`."""
    text, *supplier = re.split(r"[,\n]\s*from\s+", text, maxsplit=1, flags=re.IGNORECASE)
    items: list[Arguments] = []
    lines = list(filter(str.strip, re.split(r"[;\n]", text)))
    check_items(lines)
    for line in lines:
        # "BAULI CHOCO MRP 25" is a name, so what comes before the first comma is tried as it stands.
        first, comma, rest = line.partition(",")
        named = _order(shop, first)
        if len(named) == 1 and _is_named_exactly(shop, named[0].item):
            goods, terms = _terms(comma + rest, _DELIVERY_TERMS)
            goods = f"{first}, {goods}" if goods else first
        else:
            goods, terms = _terms(line, _DELIVERY_TERMS)
        order = _order(shop, goods)
        if len(order) != 1 or not order[0].quantity or order[0].amount_paise is not None:
            items = []
            break
        cost = {} if order[0].rate_paise is None else {"cost": rupees(order[0].rate_paise)}
        terms = {{"total": "amount", "each": "carton"}.get(name, name): value for name, value in terms.items()}
        items.append({"item": order[0].item, "qty": order[0].quantity, **cost, **terms})
    if not items:
        raise Refused(_("Write one product a line, like this: /receive 50 maggi, cost 12, mrp 14"))
    return "receive", {"items": items, "supplier": "".join(supplier)}


def _is_named_exactly(shop: Shop, name: str) -> bool:
    return shop.products.filter(key=name_key(name)).exists()


def _product(text: str, *, new: bool) -> ToolCall:
    name, comma, rest = text.partition(",")
    left, terms = _terms(comma + rest, "price|mrp|cost|gst|hsn|barcode")
    if not name or left.lower() not in ("", "kg", "litre") or not (new or terms):
        example = "/item Amul Butter 100g, mrp 62, gst 5" if new else "/change sugar, price 46"
        raise Refused(_("Write it like this: {example}").format(example=example))
    return "product", {"name": name, "new": new, **terms, **({"loose": left} if left else {})}


def _goods(shop: Shop, text: str) -> list[Arguments]:
    return [{"item": line.item, "qty": line.quantity} for line in _order(shop, text)]


def _khata_entry(command: str, do: str, text: str) -> ToolCall:
    mode = rf"(?: (?P<mode>{_MODE})(?: (?P<ref>\S+))?)?" if do != "credit" else ""
    pattern = rf"(?P<name>.+?),? (?P<amount>{_AMOUNT}){mode}(?:, (?P<note>.+))?"
    return "khata", {"do": do} | _match(pattern, text, f"/{command} Ramesh 500")


def _shop(shop: Shop, text: str) -> ToolCall:
    if not text:
        return "remember", {"what": "list"}
    pattern = r"(?P<what>name|address|phone|state|gstin|gst|scheme|upi|payment) (?P<value>.+)"
    said = _match(pattern, text, "/shop name Sharma Stores (or address, phone, state, gstin, scheme, upi, payment)")
    return "remember", said | {"what": _SHOP_DETAILS.get(said["what"].lower(), said["what"])}


READERS: dict[str, Callable[[Shop, str], ToolCall]] = {
    "start": lambda shop, text: ("start", {}),
    "help": lambda shop, text: ("commands", {}),
    "new": lambda shop, text: ("start_afresh", {}),
    "bill": _bill,
    "drop": lambda shop, text: ("bill", {"bill": "open", "items": _items(shop, text, "drop")}),
    "done": _done,
    "return": lambda shop, text: ("take_back", {"items": _goods(shop, text)}),
    "pdf": lambda shop, text: ("invoice", {"number": text}),
    "stock": lambda shop, text: ("stock", {"items": [text]} if text else {}),
    "receive": _receive,
    "item": lambda shop, text: _product(text, new=True),
    "change": lambda shop, text: _product(text, new=False),
    "khata": lambda shop, text: ("khata", {"name": text}),
    "credit": lambda shop, text: _khata_entry("credit", "credit", text),
    "paid": lambda shop, text: _khata_entry("paid", "got", text),
    "gave": lambda shop, text: _khata_entry("gave", "gave", text),
    "remind": lambda shop, text: ("khata", {"do": "remind", "name": text}),
    "open": lambda shop, text: ("expense", {"kind": "opening"} | _match(rf"(?P<amount>{_AMOUNT})", text, "/open 2000")),
    "count": lambda shop, text: ("count", {"items": _goods(shop, text)}),
    "damaged": lambda shop, text: ("write_off", {"items": _goods(shop, text), "why": "damaged"}),
    "order": lambda shop, text: ("stock", {"show": "order"}),
    "language": lambda shop, text: ("remember", {"what": "language", "value": text, "forget": text in ("", "auto")}),
    "logo": lambda shop, text: ("brand", {"logo": True}),
    "export": lambda shop, text: ("export", {}),
    "backup": lambda shop, text: ("export", {"backup": True}),
    "rates": lambda shop, text: ("rates", {}),
    "schedules": lambda shop, text: ("schedule", {}),
    "pack": lambda shop, text: ("pack", {}),
    "members": lambda shop, text: ("members", {}),
    "expense": lambda shop, text: (
        "expense",
        _match(rf"(?P<amount>{_AMOUNT})(?: (?P<what>.+))?", text, "/expense 180 tea"),
    ),
    "today": lambda shop, text: ("report", {"kind": "sales", "period": "today"}),
    "close": lambda shop, text: (
        "report",
        {"kind": "close"} | _match(rf"(?P<counted>{_AMOUNT})?", text, "/close 6410"),
    ),
    "deck": lambda shop, text: ("report", {"kind": "deck", "period": "7_days"}),
    "undo": lambda shop, text: ("undo", {"entry": text}),
    "shop": _shop,
    "invite": lambda shop, text: (
        "members",
        {"do": "invite"} | _match("(?P<role>staff|owner)?", text, "/invite staff"),
    ),
    "admin": lambda shop, text: ("admin", {}),
}
