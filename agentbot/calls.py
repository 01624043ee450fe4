"""Exactly one effect: a call's postings, result and cards commit together, under a key that cannot repeat."""

import json
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

import agentbot.tools  # noqa: F401 (registers them)
from agentbot.cards import Arguments, Card, said
from agentbot.dispatch import Malformed, invoke
from agentbot.leases import Held
from agentbot.models import Call, Update
from agentbot.questions import pose
from agentbot.toolbox import BUTTONS_ONLY, TOOLS, Context
from store.books import Actor
from store.errors import Refused
from store.models import Member

MAX_RESULT = 4000


@dataclass(frozen=True)
class Turn:
    update: Update
    member: Member
    lease: Held


def run_call(
    turn: Turn, step: int, position: int, name: str, arguments: Arguments | str, *, skip: bool = False
) -> Call:
    """Run it, unless it has run already. The model's arguments come as the text it wrote."""
    if ran := turn.update.calls.filter(step=step, position=position).first():
        return ran
    call = Call(update=turn.update, step=step, position=position, tool=name[:64])
    with transaction.atomic():
        turn.lease.renew()
        if skip:
            call.status, call.result = Call.Status.SKIPPED, "Not run, because the call before it did not finish."
        else:
            _run(turn, call, arguments)
        call.save()
    return call


def _run(turn: Turn, call: Call, arguments: Arguments | str) -> None:
    update = turn.update
    ctx = Context(Actor(turn.member, via=update.chat.channel, update_id=update.pk), update)
    try:
        if isinstance(arguments, str):
            arguments = _read(call.tool, arguments)
            call.last = arguments.pop("last", False) in (True, "true")
        cards = invoke(ctx, call.tool, arguments)
    except Malformed as fault:
        call.status, call.result = Call.Status.MALFORMED, f"Invalid call, nothing done. {fault}"
        if not call.step:
            call.cards = [refusal(_("I could not read that ({fault}).").format(fault=fault)).stored()]
        return
    except Refused as problem:
        call.status, call.result = Call.Status.REFUSED, f"Refused, nothing done: {problem}"
        call.cards = [refusal(str(problem)).stored()]
        return
    call.status = Call.Status.ASKED if any(card.asks for card in cards) else Call.Status.DONE
    call.changed = any(card.changed for card in cards)
    cards = [posed for card in cards for posed in pose(_asker(turn, card), update, card)]
    call.cards = [card.stored() for card in cards if not card.for_model]
    call.result = "\n\n".join(_for_model(card) for card in cards if card.to is None)[:MAX_RESULT]


def refusal(problem: str) -> Card:
    return said(f"⚠️ {problem}\n" + _("That was not recorded."))


def _read(name: str, text: str) -> Arguments:
    if name not in TOOLS or TOOLS[name].skill == BUTTONS_ONLY:
        raise Malformed("There is no such tool.")
    try:
        arguments = json.loads(text or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise Malformed("The arguments are not a JSON object.")
    return arguments


def _asker(turn: Turn, card: Card) -> Member:
    return turn.member if card.to is None else turn.member.shop.members.get(pk=card.to)


def _for_model(card: Card) -> str:
    return "Shown to the owner only." if card.secret else card.text
