"""One shop's conversation: which calls run, which wait for an answer, and which are named as not done."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

from tests.simulation.naive.asking import Option, Outcome, Question, yes_or_no
from tests.simulation.naive.books import Books
from tests.simulation.naive.counter import Sale, starts_a_bill
from tests.simulation.naive.shop import Act, Doubt, No

LATE = timedelta(minutes=5)


class Talk:
    def __init__(self):
        self.books, self.bills, self.questions, self.count = Books(), [], [], count(1)
        self.not_done = 0  # how often someone has been told that the rest of a message was not done
        self.now, self.were_live = None, []

    def live(self, person):
        return [each for each in self.questions if each.person is person and each.is_live(self.now)]

    def drop(self, questions):
        self.not_done += len({each.rest[0][0] for each in questions if each.rest})
        for each in questions:
            each.closed = True

    def expire(self, now):
        self.drop([each for each in self.questions if not each.closed and not each.is_live(now)])

    def hear(self, message, now):
        if now != self.now:
            self.were_live = [each for each in self.questions if each.is_live(now)]
        self.now = at = now
        if now - message.sent_at > LATE:
            at = max([message.sent_at, *(entry.act.at for entry in self.books.entries[-1:])])
        act, done = Act(message.person, message, at), []
        for calls in message.steps:
            self.run_step(act, calls, done)
        message.person.last_message = message

    def run_step(self, act, calls, done):
        earlier = list(done)
        for position, call in enumerate(calls, 1):
            if call in earlier:
                continue
            try:
                outcome = self.run(act, call)
            except No:
                return
            if outcome.changed:
                done.append(call)
                act.person.changes.append(act.message)
            outcome.hold([(act.message, later, False) for later in calls[position:]])
            for ask in outcome.asks:
                ask.person = ask.person or act.person
                ask.message, ask.order, ask.asked_at = act.message, next(self.count), self.now
                ask.bill_in_hand = ask.person.bill
                self.questions.append(ask)
            if outcome.asks:
                return

    def run(self, act, call, answering=None):
        details = {key: value for key, value in call.items() if key != "do"}
        if call["do"] == "bill":
            return Sale(self, act, call, answering).run()
        if call["do"] in ("answer", "choose", "undo", "delivery"):
            return getattr(self, call["do"])(act, **details)
        try:
            return Outcome(changed=getattr(self.books, call["do"])(act, **details) is not False)
        except Doubt as doubt:
            return Outcome(asks=[yes_or_no(act, call, doubt)])

    def delivery(self, act, product, quantity, on_credit, includes_found=None):
        call = {"do": "delivery", "product": product, "quantity": quantity, "on_credit": on_credit}
        try:
            self.books.not_a_repeat(act, "delivery", (product, quantity))
        except Doubt as doubt:
            return Outcome(asks=[yes_or_no(act, call | {"includes_found": includes_found}, doubt)])
        found = min(self.books.found(product), quantity)
        if found and includes_found is None:
            answers = {"Yes, from": True, "No, other": False}
            options = {label: Option(call | {"includes_found": yes}, act.agreed) for label, yes in answers.items()}
            return Outcome(asks=[Question(options)])
        self.books.delivery(act, product, quantity, on_credit, found * bool(includes_found))
        return Outcome(changed=True)

    def undo(self, act, entry=None):
        meant = entry or self.books.latest(act.person)
        if not meant:
            raise No
        try:
            since = [message for message in act.person.changes if message.order > meant.act.message.order]
            if since and not entry and not meant.undone:
                act.needs(("meant", meant))
            self.books.undo(act, meant)
        except Doubt as doubt:
            return Outcome(asks=[yes_or_no(act, {"do": "undo", "entry": meant}, doubt)])
        return Outcome(changed=True)

    def answer(self, act, option):
        """Words answer only what the person's message just before raised, and only once they could have seen it."""
        before = act.person.last_message
        # One that was settled while the message was on its way keeps its numbers, and choosing it does nothing.
        seen = [each for each in self.were_live if each.person is act.person and each.message is before]
        choices = [(each, label) for each in seen if not each.for_owner for label in each.shown]
        if option > len(choices):
            raise No
        return self.choose(act, *choices[option - 1])

    def choose(self, act, question, label):
        if not question.is_live(self.now):
            return Outcome()
        option, person = question.options[label], question.person
        asker = replace(act, person=person, agreed=option.agreed)
        # The questions that one message raised about one bill share its rest.
        alike = [each for each in self.live(person) if (each.message, each.bill) == (question.message, question.bill)]
        holder = next((each for each in alike if each.rest and each.bill and not question.rest), question)
        rest, in_hand = holder.rest, person.bill
        moved_on = in_hand is not holder.bill_in_hand or bool(in_hand and in_hand.touched > holder.order)
        question.closed = True
        try:
            outcome = self.run(asker, option.call, question) if option.call else Outcome()
        except No:
            question.closed = False
            raise
        others = [each for each in alike if each.options and not each.closed]
        if rest and (option.declines or not any(each.rest for each in others)):
            for each in others:
                each.rest = []
            if option.declines:
                self.not_done += 1
            else:
                self.go_on(replace(asker, agreed=frozenset()), outcome, rest, moved_on)
        for ask in outcome.asks:
            ask.person = person
        return outcome

    def go_on(self, act, outcome, rest, moved_on):
        """Words such as "done", "undo" and "yes" meant the bill, entry or question of their own moment."""
        refused, moved_on = False, moved_on or rest[0][2]
        for position, (_, call, _) in enumerate(rest):
            if not refused and outcome.hold([(message, later, moved_on) for message, later, _ in rest[position:]]):
                return
            about_its_bill = call["do"] == "bill" and not starts_a_bill(call)
            if refused or outcome.asks or call["do"] in ("answer", "undo") or (about_its_bill and moved_on):
                self.not_done += 1
                return
            try:
                more = self.run(act, call)
            except No:
                refused = True
                continue
            outcome.changed, outcome.asks = outcome.changed or more.changed, more.asks
            if call["do"] == "bill":
                moved_on = act.person is not act.message.person
