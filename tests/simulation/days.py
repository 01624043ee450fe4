"""Random shop days, from one seed."""

from datetime import datetime, timedelta
from itertools import product
from random import Random

from tests.simulation.faults import BEFORE, FAULTS
from tests.simulation.naive.asking import QUESTION_LIFE
from tests.simulation.wishes import closing, wish
from tests.simulation.wording import as_command
from tests.simulation.world import INDIA, SLOT

SHOPS = 2
FAULT_CHANCE = 0.025  # at each commit
PAUSES = {1: 80, 2: 10, 3: 5, 16: 3, 24: 2}  # slots until someone acts again, and how often


class Days:
    def __init__(self, world, seed):
        self.world, self.dice = world, Random(seed)
        world.fault_at = self.fault_at

    def fault_at(self, kind, boundary):
        """A fault that this boundary has not had yet goes first."""
        hits = self.world.coverage.at(kind, boundary)
        if untried := [fault for fault in FAULTS if not hits[fault]]:
            return self.dice.choice(untried)
        if "step" in boundary and self.dice.random() < 0.1:
            return BEFORE  # so that the model is asked again
        return self.dice.choice(FAULTS) if self.dice.random() < FAULT_CHANCE else None

    def run(self, operations, *, slots_a_day=150, after_each_day=lambda: None):
        """Each set of shops trades through three midnights. For one set in four, the second begins a financial year."""
        world = self.world
        for year, month in product(range(2027, 2099), (3, 6, 9, 12)):
            world.clock.go_to(first_day := datetime(year, month, 30, tzinfo=INDIA))
            world.shops.clear()
            world.delivered.clear()  # Telegram gives up after a day
            for _ in range(SHOPS):
                world.open_shop()
            for day in (1, 2, 3):
                self.trade(first_day + timedelta(days=day), slots_a_day, operations)
                after_each_day()
                if world.counts["operations"] >= operations:
                    return
        raise ValueError("The calendar has run out. Run fewer operations, on more seeds.")

    def trade(self, midnight, slots, operations):
        world, dice = self.world, self.dice
        pauses = dice.choices(list(PAUSES), list(PAUSES.values()), k=slots)
        now = max(midnight - SLOT * sum(pauses[: slots * 2 // 3]), world.clock.now)
        for pause in pauses:
            if world.counts["operations"] >= operations:
                break
            world.clock.go_to(now := now + SLOT * pause)
            self.slot(dice.choice(world.shops), pause)
        for shop in world.shops:
            world.clock.go_to(now := now + SLOT)
            person = dice.choice(list(shop.accounts))
            world.send(shop, person, world.command(closing(dice, shop.talk.books)))
            world.work(shop, person)
            shop.check_day()
        world.counts["shop days"] += len(world.shops)

    def slot(self, shop, pause):
        world, dice = self.world, self.dice
        if dice.random() < (0.5 if pause > 3 else 0.01):
            world.beat()
        acts = self.acts(shop)
        if dice.random() < 0.15:
            acts += self.acts(shop, acts[0][0] if dice.random() < 0.7 else None)
        # What was sent while Kirana was down arrives all at once.
        backlog = pause > 3 and dice.random() < 0.4
        while backlog and len(acts) < 4:
            acts += self.acts(shop, acts[0][0])
        sent = [(next(world.numbers), *act) for act in acts]
        arrived = dice.sample(sent, len(sent)) if dice.random() < 0.4 else sent
        world.counts["reordered updates"] += sum(one is not other for one, other in zip(sent, arrived, strict=True))
        for key, person, what in arrived:
            is_late = backlog and what["kind"] in ("command", "words")
            world.counts["late updates"] += is_late
            world.send(shop, person, what, key=key, sent_at=world.clock.now - SLOT * (pause - 1) if is_late else None)
            if dice.random() < 0.03:
                world.redeliver(world.delivered[-1])
        for _, person in dice.sample(list(world.waiting), len(world.waiting)):
            world.work(shop, person)
        if dice.random() < 0.05:
            world.redeliver(dice.choice(world.delivered))

    def acts(self, shop, person=None):
        """One person's message or tap, and perhaps its double."""
        world, dice, talk = self.world, self.dice, shop.talk
        if dice.random() < 0.45 and (button := self.button(shop, person)):
            taps = [button]
            if dice.random() < 0.2:
                twins = [
                    each for each in shop.buttons[-40:] if each.call.get("question") is button.call.get("question")
                ]
                others = [each for each in twins if each.person is not button.person and "question" in each.call]
                taps.append(dice.choice(others or [button]))
                world.counts["approvals tapped by two owners" if others else "double taps"] += 1
            if why := self.staleness(button.call):
                world.counts[f"stale buttons: {why}"] += 1
            return [(each.person, world.tap(each)) for each in taps]
        person = person or dice.choice(list(shop.accounts))
        call = wish(dice, talk.books)
        if dice.random() < 0.9 and as_command(call):
            return [(person, world.command(call))]
        was_asked = any(each.message is person.last_message and each.shown for each in talk.questions[-8:])
        return [(person, world.words(self.plan(talk.books, answers=dice.random() < (0.5 if was_asked else 0.03))))]

    def button(self, shop, person):
        dice = self.dice
        buttons = [each for each in shop.buttons[-120:] if person in (None, each.person)]
        live = [each for each in buttons if not self.staleness(each.call)]
        questions = [each for each in live if "question" in each.call]
        agreeing = [each for each in questions if each.label not in ("No", "Leave it")]
        (among,) = dice.choices((agreeing[-4:], questions, live[-12:], buttons), (40, 25, 17, 18))
        return dice.choice(among) if among else None

    def staleness(self, call):
        if question := call.get("question"):
            has_expired = self.world.clock.now - question.asked_at > QUESTION_LIFE
            return "question expired" if has_expired else "question settled" * question.closed
        if "entry" in call:
            return "entry undone" * call["entry"].undone
        return "bill no longer open" * (call["bill"].status != "open")

    def plan(self, books, *, answers):
        """A model that makes up its mind afresh each time that it is asked."""
        dice, steps, said = self.dice, self.dice.choice((1, 1, 1, 1, 2)), []

        def plan(step):
            if step >= steps:
                return [], True
            calls = [wish(dice, books) for _ in range(dice.choice((1, 1, 1, 2, 2, 3)))]
            if answers and not step:
                calls[0] = {"do": "answer", "option": dice.choice((1, 1, 2, 3))}
            if step and dice.random() < 0.3 and said[-1]["do"] != "answer":
                calls[0] = said[-1]  # it missed its own result
            said.extend(calls)
            return calls, step == steps - 1

        return plan
