"""Shopkeepers who keep writing whatever happens, and the check of what became of each message."""

import csv
import itertools
import re
import threading
import time
from collections import Counter, defaultdict
from decimal import Decimal
from random import Random
from typing import NamedTuple

from tests.fakes.model import call, last
from tests.street import shop_name, telegram_id

SHOPS, MEMBERS = 3, 3
GIVEN_UP = "could not make that file"  # after a dozen kills while it was being made
MOST_BEHIND = 40
KINDS = ("credit", "command", "sale", "sale", "both", "printed")


class Said(NamedTuple):
    """Each message has an amount of its own, by which its entries and its replies are known."""

    shop: int
    chat: int
    kind: str
    amount: int

    @property
    def entries(self):
        return {"both": ["credit", "sale"], "command": ["credit"], "printed": ["sale"]}.get(self.kind, [self.kind])


class Traffic:
    def __init__(self, telegram, model, seed):
        self.telegram, self.dice, self.said = telegram, Random(seed), []
        self.amounts, self.asks = defaultdict(lambda: itertools.count(101)), itertools.count()
        self.over, self.thinking = threading.Event(), lambda: None
        self.writing = threading.Lock()
        model.otherwise, self.model = self.answer, model

    def run(self, a_second):
        while not self.over.wait(self.dice.expovariate(a_second)):
            # People stop writing to a bot that is far behind. Two in three messages bring a single reply.
            if len(self.said) * 4 // 3 - len(self.telegram.sent) < MOST_BEHIND or self.dice.random() < 0.1:
                self.say(self.dice.choice(KINDS))

    def say(self, kind):
        with self.writing:
            shop = self.dice.randrange(SHOPS)
            said = Said(shop, telegram_id(shop, self.dice.randrange(MEMBERS)), kind, next(self.amounts[shop]))
            self.said.append(said)
            self.telegram.say(said.chat, f"{'/credit Ramesh' if kind == 'command' else kind} {said.amount}")
            return said

    def answer(self, request):
        """Never the same call twice, so that only a saved answer keeps a resumed turn from posting again."""
        self.thinking()
        time.sleep(self.dice.uniform(0.02, 0.3))
        self.model.requests.clear()
        messages, spaces = request["messages"], " " * (next(self.asks) % 7)
        at = max(at for at, message in enumerate(messages) if message["role"] == "user")
        kind, amount = messages[at]["content"].split()
        credit = {"name": f"Ramesh{spaces}", "do": "credit", "amount": int(amount)}
        sale = {
            "items": [{"item": f"sugar{spaces}", "amount": int(amount)}],
            "pay": [{"mode": "upi"}],
            "then": "finish",
        }
        if kind == "printed":
            return [call("bill", **sale), last("invoice")]
        if kind == "credit":
            return last("khata", **credit)
        return call("khata", **credit) if kind == "both" and messages[-1]["role"] == "user" else last("bill", **sale)

    def heard(self, chat):
        """How many times each entry was reported in the chat, in the order of first hearing."""
        pattern = r"✅ (?:₹([\d,]+) on Ramesh|Sold.*?Total ₹([\d,]+))"
        found = [match for sent in self.telegram.to(chat) for match in re.findall(pattern, sent.text, re.DOTALL)]
        return Counter(
            ("credit" if credit else "sale", int((credit or sale).replace(",", ""))) for credit, sale in found
        )

    def meant(self, chat):
        return [(entry, said.amount) for said in self.said if said.chat == chat for entry in said.entries]

    def is_answered(self, said):
        return (said.entries[-1], said.amount) in self.heard(said.chat)

    def all_answered(self):
        return all(set(self.meant(chat)) <= set(self.heard(chat)) and not self.pdfs_owed(chat) for chat in self.chats)

    def pdfs_owed(self, chat):
        printed = sum(said.chat == chat and said.kind == "printed" for said in self.said)
        return printed > sum(sent.file.startswith(b"%PDF") or GIVEN_UP in sent.text for sent in self.telegram.to(chat))

    @property
    def chats(self):
        return {said.chat for said in self.said}

    def faults(self, machine):
        for chat in self.chats:
            heard, meant = self.heard(chat), self.meant(chat)
            if list(heard) != meant:
                yield f"Chat {chat}'s replies are missing {set(meant) - set(heard)}, or are out of order."
            if self.pdfs_owed(chat):
                yield f"Chat {chat} is owed a PDF."
        for shop in range(SHOPS):
            yield from self.faults_in_books(machine, shop)

    def faults_in_books(self, machine, shop):
        machine.run("audit", "--shop", shop_name(shop))
        machine.run("export", f"books-{shop}", "--shop", shop_name(shop))

        def rows(name):
            with (machine.home / f"books-{shop}" / name).open(encoding="utf-8-sig") as file:
                return list(csv.DictReader(file))

        posted = [
            ("credit" if row["to_party"] else "sale", int(Decimal(row["amount"]))) for row in rows("transfers.csv")
        ]
        meant = {chat: self.meant(chat) for chat in {said.chat for said in self.said if said.shop == shop}}
        everyones = Counter(itertools.chain(*meant.values()))
        if Counter(posted) != everyones:
            yield f"Shop {shop} lost {everyones - Counter(posted)}, and doubled {Counter(posted) - everyones}."
        for chat, entries in meant.items():
            if [entry for entry in posted if entry in set(entries)] != entries:
                yield f"Chat {chat}'s entries are not in the books in its order."
        numbers = [int(row["number"].rpartition("/")[2]) for row in rows("invoices.csv")]
        if numbers != list(range(1, sum(kind == "sale" for kind, _amount in everyones) + 1)):
            yield f"Shop {shop}'s invoice numbers have a gap or a repeat."
