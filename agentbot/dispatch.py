"""Running a tool: all of it or none, with the books' doubts turned into questions."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from pydantic import ValidationError

from agentbot.cards import RECORDED, Arguments, Ask, Card, Option
from agentbot.toolbox import BUTTONS_ONLY, TOOLS, Context, check_items
from billing.errors import InsufficientStock
from store.books import all_or_nothing
from store.checks import printable
from store.errors import Incomplete, NeedsApproval, Refused, Unclear
from store.snapshot import snapshot

HEARSAY = "hearsay"
MAX_DEPTH = 8  # of a call's JSON; a bill's needs three
MAX_CALL = 200_000  # letters of it


class Malformed(Exception):
    """The call does not fit the tool. The message is for the model."""


def read_call(name: str, text: str) -> tuple[Arguments, bool]:
    """The arguments as the model wrote them, and whether it said that this is its last call."""
    if name not in TOOLS or TOOLS[name].skill == BUTTONS_ONLY:
        raise Malformed("There is no such tool.")
    if len(text) > MAX_CALL:
        raise Malformed(f"The arguments are over {MAX_CALL} characters.")
    try:
        arguments = _printable(json.loads(text or "{}"))
    except ValueError, RecursionError:
        arguments = None
    if not isinstance(arguments, dict):
        raise Malformed("The arguments are not a JSON object.")
    return arguments, arguments.pop("last", False) in (True, "true")


def ready(ctx: Context, name: str, arguments: Arguments) -> Callable[[], list[Card]]:
    """Check the arguments and do the tool's slow preparation. What it returns runs the tool, in a transaction."""
    tool = TOOLS[name]
    for value in arguments.values():
        if isinstance(value, list) and tool.skill != BUTTONS_ONLY:  # we wrote a button's, and it may name a catalogue
            check_items(value)
    try:
        checked = dict(tool.shape.model_validate(arguments))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
        raise Malformed("; ".join(faults)[:500]) from error
    ctx = replace(ctx, arguments=dict(arguments), prepared=tool.prepare(ctx, **checked) if tool.prepare else None)

    only_reads = tool.only_reads(checked)

    def run() -> list[Card]:
        try:
            with snapshot() if only_reads else all_or_nothing(ctx.actor):
                answer = tool.function(ctx, **checked)
                cards = answer if isinstance(answer, list) else [answer]
                if ctx.hearsay and any(card.changed for card in cards):
                    raise _preview(cards)
        except (NeedsApproval, Unclear, Incomplete) as doubt:
            cards = [Card(asks=[ask_about(ctx, doubt, name, ctx.arguments)])]
        for card in cards:
            card.hearsay |= ctx.hearsay
        return cards

    if only_reads:
        cards = run()
        return lambda: cards
    return run


def ask_about(ctx: Context, doubt: Refused, name: str, arguments: Arguments, *, decline: Option | None = None) -> Ask:
    """Each option is the same call again, with the doubt settled one way."""
    grants = sorted(ctx.actor.granted)
    options, unclear = [], doubt if isinstance(doubt, Unclear) else None
    if isinstance(doubt, NeedsApproval):
        label = _("I have it") if isinstance(doubt, InsufficientStock) else _("Yes")
        options.append(Option(label, name, arguments, [*grants, doubt.concern]))
        unclear = doubt.instead
    if unclear:
        for label, reference, product in unclear.candidates:
            options.append(
                Option(
                    label, name, _swap(arguments, unclear.said, reference), grants, said=unclear.said, product=product
                )
            )
    if options:
        options.append(decline or Option(_("No")))
    return Ask(str(doubt), options, doubt.for_owner if isinstance(doubt, NeedsApproval) else "")


def _swap(value: Any, said: str, reference: str, key: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _swap(inner, said, reference, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_swap(inner, said, reference, key) for inner in value]
    return reference if key in NAMING_KEYS and str(value).strip() == said else value


# Arguments that name a product, a person or a bill. A note or an alias may hold the same words, and keeps them.
NAMING_KEYS = frozenset({"item", "items", "name", "customer", "supplier", "product", "bill", "entry", "into", "source"})


def _preview(cards: list[Card]) -> NeedsApproval:
    """Forwarded or photographed words are someone else's, so what they would do is shown and rolled back."""
    effect = "\n".join(card.text.removeprefix(RECORDED).strip() for card in cards if card.changed)
    effect += "".join(f"\n❓ {ask.text}" for card in cards for ask in card.asks)
    question = _(
        "Nothing is recorded from a forward or a photo until you agree. It would do this:\n\n{effect}\n\nGo ahead?"
    )
    return NeedsApproval(question.format(effect=effect), concern=HEARSAY)


def _printable(value: Any, depth: int = 1) -> Any:
    """JSON can spell characters, and nest to depths, that a database refuses."""
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise Malformed(f"The arguments nest more than {MAX_DEPTH} deep.")
    if isinstance(value, dict):
        return {printable(key): _printable(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_printable(inner, depth + 1) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return printable(value) if isinstance(value, str) else value
