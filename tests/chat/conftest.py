from datetime import timedelta

import pytest
from django.utils import timezone

import kirana.celery  # noqa: F401
from agentbot import tasks
from agentbot.telegram.poller import poll_once
from khata.services.parties import open_khata
from store.models import Member
from tests.counter import stocked


def tick():
    """What beat asks for."""
    tasks.keep_appointments()
    tasks.sweep()


def later(time_machine, seconds=60):
    time_machine.move_to(timezone.now() + timedelta(seconds=seconds))
    tasks.sweep()


class Phone:
    """One person's Telegram. Each action goes round through the Bot API and returns the replies as one text."""

    def __init__(self, telegram, user, model=None):
        self.telegram, self.user, self.model = telegram, user, model

    def say(self, text, *answers, **extras):
        if answers:
            self.model.script[:] = answers
        return self.after(lambda: self.telegram.say(self.user, text, **extras))

    def send(self, kind, content, *answers, **extras):
        if answers:
            self.model.script[:] = answers
        return self.after(lambda: self.telegram.send_file(self.user, kind, content, **extras))

    def tap(self, label, data=None):
        return self.after(lambda: self.telegram.tap(self.user, label, data))

    def after(self, act):
        seen = len(self.telegram.to(self.user))
        act()
        if offset := poll_once(None, 0):
            poll_once(offset, 0)
        self.replies = self.telegram.to(self.user)[seen:]
        return "\n\n".join(reply.text for reply in self.replies)

    @property
    def buttons(self):
        return [label for reply in self.replies for label in reply.buttons]


@pytest.fixture
def shelf(owner):
    open_khata(owner, name="Ramesh")
    return {
        "sugar": stocked(owner, "Sugar", 44, cost=40, unit="kg"),
        "maggi": stocked(owner, "Maggi 70g", 14, mrp=14, cost=12, stock=20),
        "atta": stocked(owner, "Aashirvaad Atta 5kg", 285, mrp=285),
        "other atta": stocked(owner, "Pillsbury Atta 1kg", 58, mrp=58),
        "butter": stocked(owner, "Amul Butter 100g", 58, mrp=58),
        "other butter": stocked(owner, "Amul Butter 500g", 285, mrp=285),
        "jeera": stocked(owner, "Cumin Seeds", 380, unit="kg"),
        "parle 5": stocked(owner, "Parle-G 45g", 5, mrp=5),
        "parle 10": stocked(owner, "Parle-G 90g", 10, mrp=10),
    }


@pytest.fixture
def keypad(owner, shelf, telegram):
    """The owner's phone, with no model set. Its cards stay English, whatever words a test sends."""
    Member.objects.create(shop=owner.shop, name="Boss", role="owner", telegram_id=111)
    owner.shop.members.update(language_is_fixed=True)
    return Phone(telegram, 111)


@pytest.fixture
def phone(keypad, model):
    keypad.model = model
    return keypad


@pytest.fixture
def helper(staff, phone):
    Member.objects.filter(pk=staff.member.pk).update(language_is_fixed=True)
    phone.say("/start")
    return Phone(phone.telegram, staff.member.telegram_id, phone.model)
