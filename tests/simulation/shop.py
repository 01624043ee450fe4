"""A real shop beside its naive twin, and the checks that hold the two together."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from django.db import connection

from agentbot.inbox import chat_at
from billing.audit import audit
from khata.services.entries import open_balance
from khata.services.parties import PartyDetails, open_khata
from store.books import Actor
from store.models import Member
from store.selectors.shops import keeper
from store.services.shops import create_shop
from tests.counter import stocked
from tests.simulation.naive import shop as facts
from tests.simulation.naive.talk import Talk

MEMBERS = {"Asha": "owner", "Bala": "owner", "Chetan": "staff", "Divya": "staff"}
_TOTAL = re.compile(r"<b>Total ₹([\d,]+)</b> · (?:Cash ₹(\d+) \+ )?(\w+)")


@dataclass(frozen=True)
class Button:
    person: facts.Person
    label: str
    data: str
    call: dict  # what the person takes it to mean


class Shop:
    def __init__(self, number, now):
        self.name, self.talk = f"Shop {number}", Talk()
        self.row = create_shop(name=self.name, gstin="27ABCDE1234F1Z0" * (number % 2))
        self.stock_up(replace(Actor(keeper(self.row), via="command"), at=now))
        self.row.members.update(active=False)
        self.people, self.accounts, self.chats = {}, {}, {}
        for account, (name, role) in enumerate(MEMBERS.items(), number * 10):
            member = Member.objects.create(
                shop=self.row, name=name, role=role, telegram_id=account, language_is_fixed=True
            )
            self.people[member.pk] = person = facts.Person(name, role == "owner")
            self.accounts[person], self.chats[person] = account, chat_at("telegram", account).pk
        # The database's ids are only names: each stands for the twin's thing that was made in the same place in order.
        self.entries, self.bills, self.questions = {}, {}, {}
        self.last_voucher, self.questions_seen = self.row.vouchers.latest("pk").pk, 0
        self.buttons, self.told_not_done = [], 0

    def stock_up(self, actor):
        for name, price in facts.PRICE.items():
            price = (facts.GHEE_MRP if name == facts.GHEE else price) // 100
            terms = {"unit": "kg"} if name == facts.SUGAR else {"mrp": price}
            stocked(actor, name, price, cost=facts.COST[name] // 100, stock=facts.OPENING_STOCK // 1000, **terms)
        for name in facts.CUSTOMERS:
            party = open_khata(actor, name=name, details=PartyDetails(credit_limit_paise=facts.LIMITS.get(name)))
            open_balance(actor, party, facts.OPENING_DUES)
        open_khata(actor, name=facts.SUPPLIER, kind="supplier")

    def rows(self, sql, *more):
        """Plain SQL is quick, and leans on none of the product's selectors."""
        with connection.cursor() as cursor:
            cursor.execute(sql, [self.row.pk, *more])
            return cursor.fetchall()

    def check_books(self):
        books = self.talk.books
        vouchers = self.rows(
            "SELECT v.id, v.kind, v.day, v.member_id, i.number, i.total_paise FROM store_voucher v LEFT JOIN"
            " billing_invoice i ON i.voucher_id = v.id WHERE v.shop_id + 0 = %s AND v.id > %s ORDER BY v.id",
            self.last_voucher,
        )
        entries = books.entries[len(self.entries) :]
        same(
            "new entries",
            [(kind, str(day), self.people[who].name, number, total) for _, kind, day, who, number, total in vouchers],
            [(each.kind, str(each.act.at.date()), each.act.person.name, each.number, each.total) for each in entries],
        )
        for (self.last_voucher, *_), entry in zip(vouchers, entries, strict=True):
            self.entries[f"id:{self.last_voucher}"] = entry
        stock = self.rows("SELECT name, stock_milli FROM store_product WHERE shop_id = %s")
        same("stock", dict(stock), {product: books.stock(product) for product in facts.PRICE})
        side = "(SELECT COALESCE(SUM(amount_paise), 0) FROM khata_transfer WHERE {}_id = a.id)"
        money = self.rows(
            f"SELECT COALESCE(p.name, a.kind), {side.format('target')} - {side.format('source')} FROM khata_account a"
            " LEFT JOIN khata_party p ON p.id = a.party_id"
            " WHERE a.shop_id = %s AND a.kind IN ('party', 'cash', 'upi', 'card')"
        )
        same("money", {way: paise for way, paise in money if paise}, {way: n for way, n in books.money.items() if n})
        self.check_bills()

    def check_bills(self):
        bills = {}
        for pk, status, product, quantity in self.rows(
            "SELECT b.id, b.status, p.name, l.quantity_milli FROM billing_bill b"
            " LEFT JOIN billing_billline l ON l.bill_id = b.id AND b.status = 'open'"
            " LEFT JOIN store_product p ON p.id = l.product_id WHERE b.shop_id = %s ORDER BY b.id"
        ):
            lines = bills.setdefault(f"id:{pk}", (status, {}))[1]
            if product:
                lines[product] = lines.get(product, 0) + quantity
        expected = [(bill.status, bill.lines if bill.status == "open" else {}) for bill in self.talk.bills]
        same("bills", dict(enumerate(bills.values())), dict(enumerate(expected)))
        self.bills = dict(zip(bills, self.talk.bills, strict=True))

    def check_day(self):
        same("audit", audit(self.row), [])
        series = Counter()
        for (number,) in self.rows("SELECT number FROM billing_invoice WHERE shop_id = %s ORDER BY id"):
            prefix, _, serial = number.rpartition("/")
            series[prefix] += 1
            same(f"place of {number}", int(serial), series[prefix])

    def read(self, replies):
        """Check that the right people were asked the right questions, and note each button that they could tap."""
        self.told_not_done += sum(reply.html.count("was not done. Say it again") for reply in replies)
        same("notices that the rest of a message was not done", self.told_not_done, self.talk.not_done)
        asked = {}
        for reply in replies:
            for button in reply.buttons:
                if button["tool"] == "choose" and (pk := button["arguments"]["question"]) not in self.questions:
                    labels = asked.setdefault(pk, {}).setdefault(self.people[reply.member_id], {})
                    labels[button["arguments"]["option"]] = button["label"]
        questions = [each for each in self.talk.questions[self.questions_seen :] if each.options]
        self.questions_seen = len(self.talk.questions)
        if len(asked) != len(questions):
            same("questions", list(asked.values()), [list(each.options) for each in questions])
        for pk, question in zip(sorted(asked), questions, strict=True):
            self.questions[pk] = question
            self.check_question(question, asked[pk])
        for reply in replies:
            for position, button in enumerate(reply.buttons):
                if call := self.meaning(reply.html, **button):
                    data = f"{reply.pk}:{position}:{reply.created_at.timestamp():.3f}"
                    self.buttons.append(Button(self.people[reply.member_id], button["label"], data, call))

    def check_question(self, question, shown):
        owners = [person for person in self.people.values() if person.is_owner]
        readers = owners if question.for_owner else [question.person]
        same("who was asked", {person.name for person in shown}, {person.name for person in readers})
        labels = shown[readers[0]].values()
        question.shown = [
            next((each for each in question.options if label.startswith(each)), label) for label in labels
        ]
        expected = set(question.options) & set(question.shown) if question.some else set(question.options)
        same("options", set(question.shown), expected)

    def meaning(self, html, label, tool, arguments):
        """Only which thing a button is about comes from its arguments. The rest is read off its card."""
        if tool == "choose":
            question = self.questions[arguments["question"]]
            return {"do": "choose", "question": question, "label": question.shown[arguments["option"]]}
        if label == "Undo":
            return {"do": "undo", "entry": self.entries[arguments["entry"]]}
        if tool != "bill":
            return None
        call = {"do": "bill", "bill": self.bills[arguments["bill"]]}
        if label == "Cancel":
            return call | {"then": "cancel"}
        total, cash, way = _TOTAL.search(html).groups("0")
        pay = (int(cash) * 100, way.lower()) if label.startswith("Done") else (0, label.lower())
        return call | {"then": "finish", "pay": pay, "seen": int(total.replace(",", "")) * 100}


def same(what, found, expected):
    if found == expected:
        return
    if isinstance(found, dict):
        differ = [key for key in found | expected if found.get(key) != expected.get(key)]
        found, expected = ({key: side.get(key) for key in differ} for side in (found, expected))
    raise AssertionError(f"The {what} should be {expected}, not {found}.")
