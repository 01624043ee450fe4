"""Stock and money. Each act checks everything first, so that nothing has to be rolled back."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

from tests.simulation.naive.shop import COST, CUSTOMERS, LIMITS, OPENING_DUES, OPENING_STOCK, PRICE, SUPPLIER, No

JUST_NOW = timedelta(minutes=5)


@dataclass(eq=False)
class Entry:
    kind: str
    act: object
    shift: int
    money: dict  # what it added to a till, or to what someone owes
    goods: list = field(default_factory=list)  # (product, lot, change, why)
    what: object = None  # what would make another entry a repeat of it
    number: str | None = None
    total: int | None = None
    lines: dict = field(default_factory=dict)
    sale: Entry | None = None  # that a credit note is against
    undone: bool = False


def worth(lines):
    """To the nearest rupee."""
    return (sum(PRICE[product] * quantity for product, quantity in lines.items()) + 50_000) // 100_000 * 100


class Books:
    def __init__(self):
        self.lots = {product: [OPENING_STOCK] for product in PRICE}
        self.money = Counter(dict.fromkeys(CUSTOMERS, OPENING_DUES))
        self.khatas = {*CUSTOMERS, SUPPLIER}
        self.entries, self.numbers, self.shift = [], Counter(), 0

    def stock(self, product):
        return sum(self.lots[product])

    def standing(self, kind):
        return [entry for entry in self.entries if entry.kind == kind and not entry.undone]

    def latest(self, person):
        return next((e for e in reversed(self.entries) if e.act.person is person and e.kind != "reversal"), None)

    def post(self, act, kind, money, **details):
        self.money.update(money)
        self.entries.append(Entry(kind, act, self.shift, money, **details))
        return self.entries[-1]

    def move(self, entry, product, lot, change, why):
        if lot == len(self.lots[product]):
            self.lots[product].append(0)
        self.lots[product][lot] += change
        entry.goods.append((product, lot, change, why))

    def number(self, act, prefix):
        year = (act.at.year if act.at.month >= 4 else act.at.year - 1) % 100
        series = f"{prefix}/{year}{year + 1}"
        self.numbers[series] += 1
        return f"{series}/{self.numbers[series]:06}"

    def not_a_repeat(self, act, kind, what):
        for entry in reversed(self.standing(kind)):
            if entry.what == what and act.at - entry.act.at < JUST_NOW and entry.act.message is not act.message:
                return act.needs(("repeat", entry))
        return None

    def within_limit(self, act, name, more):
        if name in LIMITS and self.money[name] + more > LIMITS[name]:
            act.needs(("limit", name, self.money[name] + more), owner=True)

    def credit(self, act, name, amount):
        if name not in self.khatas:
            act.needs(("open", name))
        self.not_a_repeat(act, "credit", (name, amount))
        self.within_limit(act, name, amount)
        self.khatas.add(name)
        self.post(act, "credit", {name: amount}, what=(name, amount))

    def payment(self, act, name, amount, till):
        self.not_a_repeat(act, "payment", (name, amount))
        if amount > self.money[name]:
            act.needs(("overpaid", name, amount, self.money[name]))
        self.post(act, "payment", {name: -amount, till: amount}, what=(name, amount))

    def payout(self, act, amount, till):
        self.not_a_repeat(act, "payout", amount)
        if self.money[SUPPLIER] + amount > 0:
            act.needs(("advance", amount, self.money[SUPPLIER]), owner=True)
        self.post(act, "payout", {SUPPLIER: amount, till: -amount}, what=amount)

    def expense(self, act, amount):
        self.not_a_repeat(act, "expense", amount)
        self.post(act, "expense", {"cash": -amount}, what=amount)

    def since_last_delivery(self, product):
        for entry in reversed(self.entries):
            if entry.kind == "delivery" and not entry.undone and entry.what[0] == product:
                return
            yield entry

    def found(self, product):
        """Sold with "I have it", and not yet explained by a delivery."""
        sales = [entry for entry in self.since_last_delivery(product) if entry.kind == "sale" and not entry.undone]
        return sum(change for sale in sales for each, _, change, why in sale.goods if (each, why) == (product, "found"))

    def delivery(self, act, product, quantity, on_credit, sold_early):
        money = {SUPPLIER: -COST[product] * quantity // 1000} if on_credit else {}
        entry, lot = self.post(act, "delivery", money, what=(product, quantity)), len(self.lots[product])
        self.move(entry, product, lot, quantity, "received")
        if sold_early:
            self.move(entry, product, lot, -sold_early, "sold early")

    def sale(self, act, lines, found, money):
        sale = self.post(act, "sale", money, number=self.number(act, "INV"), total=worth(lines), lines=dict(lines))
        for product, quantity in found.items():
            self.move(sale, product, len(self.lots[product]), quantity, "found")
        for product, quantity in lines.items():
            for lot, there in enumerate(self.lots[product]):
                if part := min(quantity, there):
                    self.move(sale, product, lot, -part, "sold")
                    quantity -= part
            assert not quantity

    def notes_on(self, sale):
        return [note for note in self.standing("return") if note.sale is sale]

    def take_back(self, act, sale, lines=None):
        notes = self.notes_on(sale)
        back = sum((Counter(note.lines) for note in notes), Counter())
        left = Counter(sale.lines) - back
        lines = Counter(lines or left)
        if sale.undone or not lines or lines - left:
            raise No
        if not act.person.is_owner:
            act.needs(("return", sale, *sorted(lines.items())), owner=True)
        due = total = worth(back + lines) - sum(note.total for note in notes)
        money = {}
        for way in sorted(sale.money, key=lambda way: way not in self.khatas):
            money[way] = -min(due, sale.money[way] + sum(note.money[way] for note in notes))
            due += money[way]
        note = self.post(act, "return", money, number=self.number(act, "CN"), total=total, lines=lines, sale=sale)
        out = Counter()
        for product, lot, change, why in (move for entry in (sale, *notes) for move in entry.goods):
            out[product, lot] -= change * (why != "found")
        for product, quantity in lines.items():
            for lot in range(len(self.lots[product])):
                if part := min(quantity, out[product, lot]):
                    self.move(note, product, lot, part, "returned")
                    quantity -= part

    def close(self, act, counted):
        """Whether there was anything to close."""
        gap = 0 if counted is None else counted - self.money["cash"]
        if self.shift and not gap and not any(entry.shift == self.shift for entry in self.entries):
            return False
        self.post(act, "close", {"cash": gap})
        self.shift += 1
        return True

    def undo(self, act, entry):
        person, own = act.person, entry.act.person is act.person
        if entry.undone or (entry.kind == "close" and not person.is_owner):
            raise No
        if not (self.latest(person) is entry if person.is_owner else own and act.at - entry.act.at < JUST_NOW):
            act.needs(("undo", entry), owner=True)
        closed = entry.shift < self.shift or entry.act.at.date() < act.at.date()
        if entry.kind == "sale" and (closed or self.notes_on(entry)):
            return self.take_back(act, entry)
        if entry.kind == "return" and (closed or self.notes_on(entry.sale)[-1] is not entry):
            raise No
        if entry.kind == "close" and any(each.shift > entry.shift for each in self.entries):
            raise No
        changes = Counter()
        for product, lot, change, why in entry.goods:
            if why != "found" or entry in self.since_last_delivery(product):
                changes[product, lot] -= change
        if any(self.lots[product][lot] + change < 0 for (product, lot), change in changes.items()):
            raise No
        if entry.kind == "close":
            self.shift = entry.shift
        entry.undone = True
        reversal = self.post(act, "reversal", {way: -amount for way, amount in entry.money.items()})
        for (product, lot), change in changes.items():
            self.move(reversal, product, lot, change, "undone")
        return None
