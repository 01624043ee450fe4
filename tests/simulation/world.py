"""The inbox, the workers, the model and the clock, with faults between them and checks after them."""

import logging
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from itertools import count
from threading import Event
from types import SimpleNamespace
from unittest import mock
from zoneinfo import ZoneInfo

import time_machine
from django.db import connections
from django.test import override_settings

from agentbot import leases
from agentbot.cards import plain
from agentbot.inbox import Incoming, accept
from agentbot.models import Reply, Update
from agentbot.reminders import drop_expired_questions, remind_of_forgotten_bills
from agentbot.turns import run_turns
from tests.fakes.model import FakeModel, call, last
from tests.simulation.faults import PAUSED, Coverage, Process
from tests.simulation.naive.asking import Message
from tests.simulation.shop import Shop, same
from tests.simulation.wording import as_command, as_tool

INDIA = ZoneInfo("Asia/Kolkata")
# People act on even minutes, and recovery takes under one, so no rule's five or 45 minutes is ever a close call.
SLOT = timedelta(minutes=2)
LEASE_LAPSES = leases.LIFE + timedelta(seconds=1)
NO_THREADS = SimpleNamespace(Event=Event, Thread=lambda **details: SimpleNamespace(start=lambda: None))
MAX_FAULTS = 3  # in one slot


class Clock:
    def __init__(self, traveller, now):
        self.traveller, self.now, self.faults_left = traveller, now, MAX_FAULTS

    def tick(self, span=timedelta(milliseconds=1)):
        self.traveller.shift(span)

    def go_to(self, now):
        self.now, self.faults_left = now, MAX_FAULTS
        self.traveller.move_to(now.timestamp())


class Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


@contextmanager
def a_world(start=datetime(2027, 3, 30, 9, tzinfo=INDIA)):
    with ExitStack() as stack:
        model, errors = FakeModel(), Errors()
        stack.callback(model.close)
        settings = {"OPENAI_API_KEY": "test-key", "OPENAI_BASE_URL": f"{model.url}/v1", "KIRANA_DAILY_CALLS": 10**6}
        stack.enter_context(override_settings(**settings))
        # A paused process's heartbeat is paused too.
        stack.enter_context(mock.patch.object(leases, "threading", NO_THREADS))
        stack.enter_context(mock.patch.object(logging.getLogger(), "handlers", [errors]))
        rival = stack.enter_context(ThreadPoolExecutor(1))
        stack.callback(rival.submit, connections.close_all)
        traveller = stack.enter_context(time_machine.travel(start.timestamp(), tick=False))
        yield World(Clock(traveller, start), model, rival, errors.seen)


class World:
    def __init__(self, clock, model, rival, errors):
        self.clock, self.model, self.rival, self.errors = clock, model, rival, errors
        self.counts, self.coverage, self.story = Counter(), Coverage(), deque(maxlen=120)
        self.fault_at = lambda kind, boundary: None
        self.numbers, self.last_reply, self.shops = count(1), 0, []
        self.waiting, self.plans, self.delivered = {}, {}, deque(maxlen=200)
        self.worker_is_stale, self.kind, self.connection = False, "", connections["default"]
        model.otherwise = self.answer

    def open_shop(self):
        self.shops.append(Shop(next(self.numbers), self.clock.now - timedelta(days=2)))
        self.counts["shops"] += 1
        return self.shops[-1]

    def command(self, call):
        return {"kind": "command", "text": as_command(call), "steps": [[call]]}

    def tap(self, button):
        kind = "answer by tap" if button.call["do"] == "choose" else "tap"
        return {"kind": kind, "text": button.label, "button": button, "steps": [[button.call]]}

    def words(self, plan):
        """`plan` gives the model's calls for a step, and whether it is the last. It may never give the same twice."""
        text = f"message {next(self.numbers)}"
        self.plans[text] = plan, (steps := [])
        return {"kind": "words", "text": text, "steps": steps}

    def answer(self, request):
        """A saved answer is never asked for again, so the one that counts is the latest to a worker with the lease."""
        messages = request["messages"]
        began = max(at for at, each in enumerate(messages) if each["content"] in self.plans)
        plan, steps = self.plans[messages[began]["content"]]
        step = sum(each["role"] == "assistant" for each in messages[began:])
        calls, is_last = plan(step)
        self.counts["model asked again"] += step < len(steps)
        if not self.worker_is_stale:
            steps[step:] = [calls]
        tools = [as_tool(each) for each in calls]
        self.story.append(f"    model, step {step + 1}{' (too late)' * self.worker_is_stale}: {tools}")
        self.model.requests.clear()
        made = [call(name, **arguments) for name, arguments in tools]
        if is_last and tools:
            made[-1] = last(tools[-1][0], **tools[-1][1])
        return made or "Anything else?"

    def send(self, shop, person, what, *, key=None, sent_at=None):
        """Store it, however many deliveries that takes. Its turn comes with `work`."""
        message = Message(person, next(shop.talk.count), sent_at or self.clock.now, **what)
        key, account, button = key or next(self.numbers), shop.accounts[person], message.button
        kind, text = ("tap", button.data) if button else ("text", message.text)
        incoming = Incoming(
            f"telegram:{key}", "telegram", account, kind, text, account, message_id=key, sent_at=message.sent_at
        )
        late = f" (sent {message.sent_at:%H:%M})" * bool(sent_at)
        self.story.append(f"{self.clock.now:%d %b %H:%M} {shop.name}, {person.name}{late}: {message.text} [{text}]")
        self.counts.update(["operations", "taps" if button else "messages"])
        self.waiting.setdefault((shop, person), []).append((incoming.key, message))
        self.delivered.append(incoming)
        self.survive("storing", lambda: accept(incoming))

    def redeliver(self, incoming):
        self.story.append(f"{self.clock.now:%d %b %H:%M} redelivered: {incoming.text}")
        self.counts.update(["operations", "redelivered updates"])
        chat = accept(incoming).chat_id
        if not self.waiting:
            run_turns(chat)
            same("replies to a redelivery", self.new_replies(), [])

    def survive(self, kind, work):
        """Start it afresh until one process gets to the end."""
        self.kind = kind
        while not self.process(work):
            self.clock.tick(LEASE_LAPSES)

    def process(self, work):
        def rival():
            process = Process(self.choose, lambda: None, self.clock.tick)
            return process.run(work), process.wrote

        def pause():
            self.clock.tick(LEASE_LAPSES)
            finished, self.worker_is_stale = self.rival.submit(rival).result()
            unfinished.append(not finished)

        unfinished, self.worker_is_stale = [], False
        return Process(self.choose, pause, self.clock.tick).run(work) and not any(unfinished)

    def choose(self, boundary):
        self.worker_is_stale = False  # to commit anything, it must have let go of the lease that it lost
        hits = self.coverage.at(self.kind, boundary)
        fault = self.fault_at(self.kind, boundary) if self.clock.faults_left else None
        if fault == PAUSED and connections["default"] is not self.connection:
            return None  # there is one rival, and it does not pause
        if fault:
            self.clock.faults_left -= 1
            hits[fault] += 1
            self.counts[fault] += 1
            self.story.append(f"    {fault}: {boundary}")
        return fault

    def work(self, shop, person):
        """Take this chat's turns, and then the twin's."""
        waiting, books = self.waiting.pop((shop, person)), shop.talk.books
        kind = waiting[0][1].kind if len(waiting) == 1 else "several updates"
        self.survive(kind, lambda: run_turns(shop.chats[person]))
        posted = {}
        for key, message in waiting:
            before = len(books.entries)
            shop.talk.hear(message, self.clock.now)
            posted[key] = len(books.entries) - before
            self.counts.update(f"entries: {entry.kind}" for entry in books.entries[before:])
            self.plans.pop(message.text, None)
        replies = self.new_replies()
        shop.check_books()
        shop.read(replies)
        self.check_answers(shop.chats[person], replies, posted)

    def check_answers(self, chat, replies, posted):
        updates = dict(Update.objects.filter(key__in=posted, done_at__isnull=False).values_list("pk", "key"))
        answered = [updates.get(reply.update_id) for reply in replies if reply.chat_id == chat]
        in_order = [key for at, key in enumerate(answered) if answered[at - 1 : at] != [key]]
        same("updates answered", in_order, list(posted))
        for pk, key in updates.items():
            own = [reply for reply in replies if reply.update_id == pk]
            # The clock moves at each commit.
            same(f"times that {key} was answered", len({reply.created_at for reply in own}), 1)
            same(f"entries shown for {key}", sum("✅" in reply.html for reply in own), posted[key])

    def beat(self):
        """What the clock brings: reminders of open bills, and questions that expire."""
        self.story.append(f"{self.clock.now:%d %b %H:%M} beat")
        self.counts.update(["operations", "beats"])
        self.survive("beat", lambda: (remind_of_forgotten_bills(), drop_expired_questions()))
        replies = self.new_replies()
        for shop in self.shops:
            shop.talk.expire(self.clock.now)
            shop.read([reply for reply in replies if reply.member_id in shop.people])

    def new_replies(self):
        same("errors", self.errors + self.model.faults, [])
        replies = list(Reply.objects.filter(pk__gt=self.last_reply))
        for reply in replies:
            self.last_reply = reply.pk
            labels = [button["label"] for button in reply.buttons]
            self.story.append(f"    reply {reply.pk}: {plain(reply.html)[:300]!r} {labels or ''}")
        return replies
