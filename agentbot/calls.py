"""Exactly one effect: a call's postings, result and cards commit together, under a key that cannot repeat."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

import agentbot.tools  # noqa: F401 (registers them)
from agentbot.cards import Arguments, Card, refusal
from agentbot.dispatch import Malformed, read_call, ready
from agentbot.leases import Held
from agentbot.models import Call, Update
from agentbot.questions import hold_back, pose
from agentbot.records import Record, TakeAgain
from agentbot.toolbox import TOOLS, Context
from store.books import Actor, open_books
from store.errors import Refused
from store.models import Member

MAX_RESULT = 4000

log = logging.getLogger(__name__)


class Echo(Exception):
    pass


@dataclass(frozen=True)
class Turn:
    record: Record
    member: Member
    lease: Held

    @property
    def update(self) -> Update:
        return self.record.update


def run_call(
    turn: Turn, step: int, position: int, name: str, arguments: Arguments | str, *, rest: Sequence[Arguments] = ()
) -> Call:
    """Run it, unless it has run already. The model's arguments come as the text it wrote, as do the `rest`."""
    update = turn.update
    run: Callable[[], list[Card]] | None = None
    if ran := turn.record.call_at(step, position):
        return ran
    call = Call(update=update, step=step, position=position, tool=name[:64])
    with _noting_refusal(call):
        if isinstance(arguments, str):
            arguments, call.last = read_call(name, arguments)
        call.arguments = arguments
        if any(_is_echo(call, earlier) for earlier in turn.record.calls):
            raise Echo
        actor = Actor(turn.member, via=update.chat.channel, update_id=update.pk, at=_when_it_happened(turn))
        run = ready(Context(actor, update, hearsay=step > 0 and update.is_hearsay), name, arguments)
    with turn.lease.writing():
        if run is not None:
            with _noting_refusal(call):
                _check_its_day(turn, actor)
                cards = run()
                goes_on = bool(rest) and name == rest[0]["name"] == "answer"  # to a card's next question
                waits = (
                    bool(rest) and not goes_on and hold_back(cards, [each | {"of": update.text[:200]} for each in rest])
                )
                _note_cards(turn, call, cards)
                call.status = Call.Status.WAITING if waits else Call.Status.DONE if goes_on else call.status
        call.save()
    turn.record.calls.append(call)
    log.info("Call %s.%s, %s: %s.", step, position, call.tool if call.tool in TOOLS else "unknown", call.status)
    return call


def _is_echo(call: Call, earlier: Call) -> bool:
    """A model that misses its own result sends the call again. Only calls made together can be meant twice."""
    return (
        earlier.changed
        and earlier.step < call.step
        and (earlier.tool, earlier.arguments) == (call.tool, call.arguments)
    )


def _when_it_happened(turn: Turn) -> datetime | None:
    """A message that waited out a power cut is entered for its own time, but never before the entry ahead of it."""
    if not turn.update.is_late:
        return None
    ahead = turn.member.shop.vouchers.order_by("-pk").values_list("created_at", flat=True)[:1]
    return max([turn.update.sent_at, *ahead])


def _check_its_day(turn: Turn, actor: Actor) -> None:
    """Days never go backwards in the books, and a later day's entry may have come before we had the lock."""
    if actor.at:
        with open_books(actor):
            if timezone.localdate(_when_it_happened(turn)) != actor.today:
                raise TakeAgain


def skip_call(turn: Turn, position: int, name: str, stopped_by: Call) -> None:
    waits = stopped_by.status == Call.Status.WAITING
    result = (
        "Not run yet: it runs by itself once the owner answers."
        if waits
        else "Not run: a call before it did not finish."
    )
    if not turn.record.call_at(stopped_by.step, position):
        call = Call(update=turn.update, step=stopped_by.step, position=position, tool=name[:64], result=result)
        call.status = Call.Status.WAITING if waits else Call.Status.SKIPPED
        with turn.lease.writing():
            call.save()
        turn.record.calls.append(call)


@contextmanager
def _noting_refusal(call: Call) -> Iterator[None]:
    try:
        yield
    except Echo:
        call.status, call.result = Call.Status.REPEATED, "You made this very call already, so it was not run again."
    except Malformed as fault:
        call.status, call.result = Call.Status.MALFORMED, f"Invalid call, nothing done. {fault}"
        if not call.step:
            call.cards = [refusal(_("I could not read that ({fault}).").format(fault=fault)).stored()]
    except Refused as problem:
        call.status, call.result = Call.Status.REFUSED, f"Refused, nothing done: {problem}"
        call.cards = [refusal(str(problem)).stored()]


def _note_cards(turn: Turn, call: Call, cards: list[Card]) -> None:
    call.status = Call.Status.ASKED if any(card.asks for card in cards) else Call.Status.DONE
    call.changed = any(card.changed for card in cards)
    cards = [posed for card in cards for posed in pose(_asker(turn, card), turn.update, card)]
    call.cards = [card.stored() for card in cards if not card.for_model]
    call.result = "\n\n".join(_for_model(card) for card in cards if card.to is None)[:MAX_RESULT] or "Done."


def _asker(turn: Turn, card: Card) -> Member:
    return turn.member if card.to is None else turn.member.shop.members.get(pk=card.to)


def _for_model(card: Card) -> str:
    return "Shown to the owner only." if card.secret else card.text
