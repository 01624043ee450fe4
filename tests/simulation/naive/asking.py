"""Messages, questions, and what a call comes to."""

from dataclasses import dataclass, field
from datetime import timedelta

QUESTION_LIFE = timedelta(minutes=45)


@dataclass(eq=False)
class Message:
    person: object
    order: int  # messages, questions and changes to bills share one count
    sent_at: object
    text: str = ""
    button: object = None
    steps: list = field(default_factory=list)  # lists of calls: a command's one, or the model's latest answers
    kind: str = "command"


@dataclass(frozen=True)
class Option:
    call: dict | None = None
    agreed: frozenset = frozenset()
    declines: bool = False


@dataclass(eq=False)
class Question:
    options: dict  # by the start of each button's label
    bill: object = None
    for_owner: bool = False
    some: bool = False  # only some of the options need be shown
    rest: list = field(default_factory=list)  # what waits for it: (message, call, whether its bill is out of hand)
    person: object = None
    message: Message | None = None
    bill_in_hand: object = None
    order: int = 0
    asked_at: object = None
    shown: list = field(default_factory=list)  # its options, in the order of its buttons
    closed: bool = False

    def is_live(self, now):
        return not self.closed and now - self.asked_at < QUESTION_LIFE


@dataclass
class Outcome:
    changed: bool = False
    asks: list = field(default_factory=list)

    def hold(self, rest):
        """Whether there is a question that the rest of a message can wait for."""
        if not any(ask.options for ask in self.asks):
            return False
        for ask in self.asks:
            ask.rest = [*ask.rest, *rest]
        return True


def yes_or_no(act, call, doubt):
    options = {"Yes": Option(call, act.agreed | {doubt.concern}), "No": Option(declines=True)}
    return Question(options, for_owner=doubt.for_owner)
