"""A chat's messages, one turn at a time and in order."""

import logging
from collections.abc import Callable, Iterator

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agentbot import companions, door, outbox
from agentbot.calls import Turn
from agentbot.cards import Arguments, Card, escape, said
from agentbot.guard import own_words
from agentbot.leases import Held, LeaseLost, holding
from agentbot.loop import what_was_recorded
from agentbot.models import Call, Lease, Update
from agentbot.routing import answer

MAX_ATTEMPTS = 12  # a message that keeps killing its worker must not block the chat for ever

log = logging.getLogger(__name__)


def run_turns(chat_id: int, send: Callable[[int], None] = lambda chat_id: None) -> None:
    """Answer whatever is waiting. `send` hears of each chat that has new replies."""
    waiting = Update.objects.filter(chat_id=chat_id, done_at=None).select_related("chat").order_by("pk")
    # Looking again after the release catches a message whose own worker found the lease taken.
    while waiting.exists():
        with holding(chat_id, Lease.Job.TURNS) as lease:
            if lease is None:
                return
            while update := waiting.first():
                for addressee in _take_turn(update, lease):
                    send(addressee)


def _take_turn(update: Update, lease: Held) -> set[int]:
    with transaction.atomic():
        lease.renew()
        update.member = member = door.member_behind(update)
        update.attempts += 1
        update.save(update_fields=["member", "attempts"])
        with translation.override(member.language if member else "en"):
            if at_the_door := door.answer(update):
                return _finish(update, lease, at_the_door)
    assert member
    with translation.override(member.language):
        try:
            if update.attempts <= MAX_ATTEMPTS:
                return _finish(update, lease, answer(Turn(update, member, lease)))
        except companions.MoreCame:
            return set()  # it is still waiting, so it is taken again, whole
        except (LeaseLost, OperationalError, InterfaceError):
            raise  # passing trouble: the sweep brings the turn back
        except Exception:
            log.exception("Message %s failed and is set aside.", update.pk)
        apology = _("Something went wrong on my side with that message.")
        return _finish(update, lease, [said(f"⚠️ {apology} {what_was_recorded(update)}")])


@transaction.atomic
def _finish(update: Update, lease: Held, closing: list[Card]) -> set[int]:
    lease.renew()
    calls = list(update.calls.filter(posted=False))
    cards = [card for call in calls if not _was_mended(call, calls) for card in call.cards]
    cards = _without_repeats(cards) + [card.stored() for card in closing]
    if cards and update.member:
        cards[0]["html"] = escape("".join(f"{line}\n\n" for line in _preamble(update))) + cards[0]["html"]
    update.calls.update(posted=True)
    update.done_at = timezone.now()
    update.save(update_fields=["done_at", "stalled"])
    return outbox.post(update, cards)


def _preamble(update: Update) -> Iterator[str]:
    if update.is_late:
        sent = date_format(timezone.localtime(update.sent_at), "j M, g:i a")
        yield "⏰ " + _("This answers your message of {sent}.").format(sent=sent)
    if heard := [part.text for part in update.with_parts if part.kind == Update.Kind.VOICE and part.text]:
        yield f"🎤 “{own_words(' '.join(heard))}”"


def _was_mended(call: Call, calls: list[Call]) -> bool:
    """A refusal that the model then put right is of no interest. Repeating the calls that it skipped mends nothing."""
    later = [
        each.status
        for each in calls
        if each.tool == call.tool and (each.step, each.position) > (call.step, call.position)
    ]
    return call.status == Call.Status.REFUSED and later.count(Call.Status.DONE) > later.count(Call.Status.SKIPPED)


def _without_repeats(cards: list[Arguments]) -> list[Arguments]:
    """Keep a topic's last card, and any earlier one that asks something or alone tells of a change."""

    def is_outdated(card: Arguments, later: list[Arguments]) -> bool:
        if not card["topic"]:
            return card in later and not card["changed"]
        same = [other for other in later if other["topic"] == card["topic"] and other["changed"] >= card["changed"]]
        return bool(same) and not card["asks"]

    return [card for at, card in enumerate(cards) if not is_outdated(card, cards[at + 1 :])]
