"""A chat's messages, one turn at a time and in order."""

import logging
from collections.abc import Callable, Iterator
from contextlib import nullcontext

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agentbot import door, outbox
from agentbot.calls import Turn
from agentbot.cards import Arguments, Card, escape, said
from agentbot.guard import own_words
from agentbot.inbox import unanswered_in
from agentbot.leases import PASSING, Held, LeaseLost, holding
from agentbot.loop import what_was_recorded
from agentbot.models import Call, Lease, Update
from agentbot.records import Record, TakeAgain, read_records, record_so_far
from agentbot.routing import answer
from agentbot.shares import Shares
from agentbot.trail import following
from store.compiled import compiled
from store.redaction import without_secrets
from store.services.rows import save_fields

MAX_ATTEMPTS = 12  # a message that keeps killing its worker must not block the chat for ever

log = logging.getLogger(__name__)


def run_turns(chat_id: int, send: Callable[[int], None] = lambda chat_id: None) -> None:
    """Answer whatever is waiting, unless another worker has the chat."""
    while take_turn(chat_id, send):
        pass


def take_turn(chat_id: int, send: Callable[[int], None], shares: Shares | None = None) -> bool:
    """Answer the oldest message, and return whether another waits. `send` hears of each chat with new replies."""
    if shares and shares.has_queued(chat_id):
        return False
    with holding(chat_id, Lease.Job.TURNS) as lease:
        if lease is None:
            return False
        if update := _oldest.first(chat_id):
            update.member = door.member_behind(update)
            with following(update.pk), shares.one(update.member, chat_id) if shares else nullcontext():
                for addressee in _attempt(update, lease):
                    send(addressee)
    # Looking after the release catches a message whose own worker found the lease taken.
    return bool(_oldest(chat_id))


@compiled
def _oldest(chat_id: int) -> QuerySet[Update]:
    return unanswered_in(chat_id).select_related("chat")[:1]


def _attempt(update: Update, lease: Held) -> set[int]:
    # Committed by itself, so that it counts whatever goes wrong next.
    update.attempts = min(update.attempts + 1, 2 * MAX_ATTEMPTS)
    lease.save(update, "member", "attempts")
    log.info("Turn begun, attempt %s.", update.attempts)
    with translation.override(update.member.language if update.member else "en"):
        try:
            if update.attempts <= MAX_ATTEMPTS:
                return _answer(record_so_far(update), lease)
            log.error("It is set aside: its turn was cut short %s times.", MAX_ATTEMPTS)
        except TakeAgain:
            return set()
        except (LeaseLost, *PASSING):
            raise  # the sweep brings the turn back
        except Exception:
            log.exception("It failed, and is set aside.")
        return _set_aside(update, lease)


def _answer(record: Record, lease: Held) -> set[int]:
    update = record.update
    if door.stops(update):
        with lease.writing():
            return _finish(record, lease, door.answer(update))
    assert update.member
    return _finish(record, lease, answer(Turn(record, update.member, lease)))


def _set_aside(update: Update, lease: Held) -> set[int]:
    update.refresh_from_db(fields=["member", "text"])  # one who had just joined has been rolled back
    update.text = without_secrets(update.text)
    lease.save(update, "text")
    apology, (record,) = "⚠️ " + _("Something went wrong on my side with that message."), read_records([update])
    try:
        return _finish(record, lease, [said(f"{apology} {what_was_recorded(record)}")])
    except (LeaseLost, *PASSING):
        raise
    except Exception:
        log.exception("Its cards cannot be sent either.")
    return _finish(Record(update), lease, [said(f"{apology} " + _("Check the books before you enter it again."))])


def _finish(record: Record, lease: Held, closing: list[Card]) -> set[int]:
    """The cards go to the outbox in the commit that marks the message answered."""
    update, calls = record.update, [call for call in record.calls if not call.posted]
    cards = [card for call in calls if not _was_mended(call, calls) for card in call.cards]
    # Someone who was removed in mid-turn is shown none of it.
    cards = _without_repeats([dict(card) for card in cards if update.member or card["to"]])
    cards += [card.stored() for card in closing]
    if cards and update.member:
        cards[0]["html"] = escape("".join(f"{line}\n\n" for line in _preamble(update))) + cards[0]["html"]
    update.done_at = timezone.now()
    with lease.writing():
        _mark_posted(calls)
        save_fields(update, "done_at", "stalled")
        chats = outbox.post(update, cards)
    log.info("Answered, with %s cards.", len(cards))
    return chats


def _mark_posted(calls: list[Call]) -> None:
    """A Retry reopens the turn, and must not send these again. A code is kept only in its reply."""
    for call in calls:
        call.posted = True
        call.cards = [card | {"html": without_secrets(card["html"])} if card["secret"] else card for card in call.cards]
        save_fields(call, "posted", "cards")


def _preamble(update: Update) -> Iterator[str]:
    if update.is_late:
        sent = date_format(timezone.localtime(update.sent_at), "j M, g:i A")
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
