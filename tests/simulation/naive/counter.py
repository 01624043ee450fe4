"""Open bills. A line with a problem becomes a question, and the rest of the bill stands."""

from collections import Counter
from dataclasses import dataclass, field, replace

from tests.simulation.naive.asking import Option, Outcome, Question
from tests.simulation.naive.books import worth
from tests.simulation.naive.shop import ATTAS, CUSTOMERS, GHEE, STRANGERS, Doubt, No


@dataclass(eq=False)
class Bill:
    person: object
    status: str = "open"
    lines: dict = field(default_factory=dict)
    vouched: Counter = field(default_factory=Counter)  # the part of each line that the books do not have
    pay: tuple = (0, "cash")  # so much in cash, and the rest this way
    customer: str = ""
    ghee_agreed: int = 0
    touched: int = 0


def starts_a_bill(call):
    return "bill" not in call and only_adds(call)


def only_adds(call):
    return bool(call.get("items")) and all(op == "add" for op, _, _ in call["items"])


class Sale:
    """One call's work on one bill."""

    def __init__(self, talk, act, call, answering):
        self.talk, self.books, self.act, self.call, self.answering = talk, talk.books, act, call, answering
        self.then, self.asks = call.get("then"), []
        self.bill = self.choose()

    def choose(self):
        call, person = self.call, self.act.person
        if isinstance(call.get("bill"), Bill):
            return call["bill"]
        closing = self.then and not call.get("items")
        if not starts_a_bill(call) and person.bill and (person.bill.status == "open" or closing):
            return person.bill
        if not only_adds(call):
            raise No
        waiting = [question.bill for question in self.talk.live(person) if question.options]
        for bill in self.talk.bills:
            if bill.status == "open" and bill.person is person and not bill.lines and bill not in waiting:
                self.cancel(bill)
        self.talk.bills.append(Bill(person))
        return self.talk.bills[-1]

    def cancel(self, bill):
        if bill.status == "open":
            bill.status, bill.touched = "cancelled", next(self.talk.count)

    def run(self):
        act, call, bill, answering = self.act, self.call, self.bill, self.answering
        if bill.status != "open":
            if self.then != "cancel" and (bill.status == "cancelled" or call.get("items") or call.get("customer")):
                raise No
            if bill.status == "finished":
                return Outcome()
        elif act.person is act.message.person:
            act.person.bill = bill
        if answering and bill.touched > answering.order:
            self.then = None
        questions = [question for question in self.talk.live(act.person) if question.bill is bill]
        if self.then == "cancel":
            self.cancel(bill)
            self.talk.drop(questions)
            return Outcome(changed=True)
        if call.get("seen", worth(bill.lines)) != worth(bill.lines):
            return Outcome()

        bill.person, bill.touched = act.person, next(self.talk.count)
        bill.pay, bill.customer = call.get("pay", bill.pay), call.get("customer", bill.customer)
        for item in call.get("items", ()):
            self.put_on(*item)
        its_own = (act.message, answering and answering.message)
        held_up = self.asks or any(each.message in its_own or each.order > act.message.order for each in questions)
        if self.then == "finish" and not held_up and self.finish():
            self.talk.drop(questions)
            return Outcome(changed=True)
        again = [each for each in questions if answering and each.message is answering.message and not each.for_owner]
        self.asks[:0] = [replace(each, rest=[]) for each in again]
        for each in again:
            each.closed = True
        return Outcome(bool(bill.lines), self.asks)

    def again(self, concern=None, **changes):
        call = {"do": "bill", "bill": self.bill, "then": self.then, **changes}
        return Option(call, self.act.agreed | {concern} - {None})

    def ask(self, options, **details):
        leave = {"Leave it": Option({"do": "bill", "bill": self.bill}, declines=True)}
        self.asks.append(Question(options and options | leave, self.bill, **details))

    def held(self, product, *, but=None):
        bills = [bill for bill in self.talk.bills if bill.status == "open" and bill is not but]
        return sum(bill.lines.get(product, 0) - bill.vouched[product] for bill in bills)

    def put_on(self, op, product, quantity):
        bill, items = self.bill, [(op, product, quantity)]
        if product == "atta":
            return self.ask({atta: self.again(items=[(op, atta, quantity)]) for atta in ATTAS})
        if op == "drop":
            bill.vouched[product] = 0
            return bill.lines.pop(product, None) or self.ask({})
        replaced = op == "set"
        free = max(self.books.stock(product) - self.held(product, but=bill if replaced else None), 0)
        missing, concern = max(quantity - free, 0), ("short", (product, quantity))
        if missing > bill.vouched[product] * replaced and concern not in self.act.agreed:
            only = {"Only": self.again(items=[(op, product, free)])} if free else {}
            return self.ask({"I have it": self.again(concern, items=items)} | only)
        try:
            if product == GHEE:
                self.agree_to_ghee(quantity)
        except Doubt as doubt:
            return self.ask({"Yes": self.again(doubt.concern, items=items)}, for_owner=doubt.for_owner)
        if product == GHEE:
            bill.ghee_agreed = max(bill.ghee_agreed, quantity)
        if replaced:
            bill.lines.pop(product, None)
            bill.vouched[product] = 0
        bill.lines[product] = bill.lines.get(product, 0) + quantity
        bill.vouched[product] += missing
        return None

    def agree_to_ghee(self, quantity):
        if quantity > self.bill.ghee_agreed:
            self.act.needs(("below cost", quantity), owner=True)

    def finish(self):
        """Whether it could be."""
        bill, stock, (cash, way) = self.bill, self.books.stock, self.bill.pay
        if not bill.lines:
            return self.ask({})
        rest = worth(bill.lines) - cash
        try:
            self.agree_to_ghee(bill.lines.get(GHEE, 0))
            if short := [line for line in bill.lines.items() if line[1] - bill.vouched[line[0]] > stock(line[0])]:
                self.act.needs(("short", *short))
            if way == "khata" and not bill.customer:
                names = {name: self.again(customer=name) for name in (*CUSTOMERS, *STRANGERS)}
                return self.asks.append(Question(names, bill, some=True))
            if way == "khata":
                self.books.within_limit(self.act, way := bill.customer, rest)
        except Doubt as doubt:
            label = "I have it" if doubt.concern[0] == "short" else "Yes"
            return self.ask({label: self.again(doubt.concern)}, for_owner=doubt.for_owner)
        found = Counter()
        for product, quantity in bill.lines.items():
            free = max(stock(product) - self.held(product, but=bill), 0)
            found[product] = max(quantity - stock(product), min(bill.vouched[product], quantity - free))
        self.books.sale(self.act, bill.lines, +found, Counter({"cash": cash}) + Counter({way: rest}))
        bill.status = "finished"
        return True
