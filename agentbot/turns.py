"""A chat's messages, one turn at a time and in order."""

import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot import door, model, outbox, slash
from agentbot.calls import Turn, run_call
from agentbot.cards import Arguments, Card, refusal, said
from agentbot.inbox import MAX_TEXT
from agentbot.leases import Held, LeaseLost, holding
from agentbot.loop import converse, what_was_recorded
from agentbot.models import Call, Lease, Update
from store.errors import Refused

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
        if at_the_door := door.answer(update):
            return _finish(update, lease, at_the_door)
    assert member
    try:
        if update.attempts <= MAX_ATTEMPTS:
            return _finish(update, lease, _answer(Turn(update, member, lease)))
    except (LeaseLost, OperationalError, InterfaceError):
        raise  # passing trouble: the sweep brings the turn back
    except Exception:
        log.exception("Message %s failed and is set aside.", update.pk)
    apology = _("Something went wrong on my side with that message.")
    return _finish(update, lease, [said(f"⚠️ {apology} {what_was_recorded(update)}")])


def _answer(turn: Turn) -> list[Card]:
    """Run the message's calls. Returns only the closing words, since the calls keep their own cards."""
    update = turn.update
    if update.kind == Update.Kind.EDIT:
        return [said(_("Editing a message changes nothing in the books. Send the correction as a new message."))]
    if update.kind == Update.Kind.OTHER:
        return [said(_("I can read only typed messages, so nothing was recorded."))]
    if len(update.text) > MAX_TEXT:
        return [refusal(_("That message is too long: the limit is {limit} letters.").format(limit=MAX_TEXT))]
    if update.calls.filter(step=0).exists():
        return []
    try:
        direct = _direct_call(turn)
    except Refused as problem:
        return [refusal(str(problem))]
    if direct:
        run_call(turn, 0, 0, *direct)
        return []
    if model.is_set_up() or update.steps.exists():
        return converse(turn)
    return [said(_("To use plain words, set OPENAI_API_KEY and restart; until then, /help lists what works."))]


def _direct_call(turn: Turn) -> tuple[str, Arguments] | None:
    update = turn.update
    if update.kind == Update.Kind.TAP:
        return outbox.pressed(update)
    if update.forwarded:
        return None
    if update.text.startswith("/"):
        return slash.read(turn.member, update.text)
    if not turn.member.shop.name and not model.is_set_up():
        # A new owner has just been asked the shop's name, and there is no model to read the answer.
        return "remember", {"what": "shop_name", "value": update.text}
    return None


@transaction.atomic
def _finish(update: Update, lease: Held, closing: list[Card]) -> set[int]:
    lease.renew()
    calls = list(update.calls.all())
    cards = [card for call in calls if not _was_mended(call, calls) for card in call.cards]
    update.done_at = timezone.now()
    update.save(update_fields=["done_at"])
    return outbox.post(update, _without_repeats(cards) + [card.stored() for card in closing])


def _was_mended(call: Call, calls: list[Call]) -> bool:
    """A refusal that the model then put right is of no interest. Repeating the calls that it skipped mends nothing."""
    later = [
        each.status
        for each in calls
        if each.tool == call.tool and (each.step, each.position) > (call.step, call.position)
    ]
    return call.status == Call.Status.REFUSED and later.count(Call.Status.DONE) > later.count(Call.Status.SKIPPED)


def _without_repeats(cards: list[Arguments]) -> list[Arguments]:
    """Keep a topic's last card, and any earlier one that asks something."""

    def is_outdated(card: Arguments, later: list[Arguments]) -> bool:
        if not card["topic"]:
            return card in later and not card["changed"]
        return not card["asks"] and any(other["topic"] == card["topic"] for other in later)

    return [card for at, card in enumerate(cards) if not is_outdated(card, cards[at + 1 :])]
