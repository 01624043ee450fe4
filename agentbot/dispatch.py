"""Running a tool: all of it or none, with the books' doubts turned into questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from agentbot.cards import RECORDED, Arguments, Ask, Card, Option
from agentbot.toolbox import TOOLS, Context
from billing.errors import InsufficientStock
from store.errors import Incomplete, NeedsApproval, Refused, Unclear


class Malformed(Exception):
    """The call does not fit the tool. The message is for the model."""


def invoke(ctx: Context, name: str, arguments: Arguments) -> list[Card]:
    tool = TOOLS[name]
    try:
        checked = tool.shape.model_validate(arguments)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
        raise Malformed("; ".join(faults)[:500]) from error
    ctx = replace(ctx, arguments=dict(arguments))
    try:
        with all_or_nothing(ctx):
            answer = tool.function(ctx, **dict(checked))
            cards = answer if isinstance(answer, list) else [answer]
            if ctx.update.forwarded and any(card.changed for card in cards):
                raise _preview(cards)
            return cards
    except (NeedsApproval, Unclear, Incomplete) as doubt:
        return [Card(asks=[ask_about(ctx, doubt, name, ctx.arguments)])]


@contextmanager
def all_or_nothing(ctx: Context) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except Refused:
        # The rollback does not reach the copy in memory.
        ctx.shop.refresh_from_db()
        raise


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
                Option(label, name, _swap(arguments, unclear.said, reference), grants, unclear.said, product)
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
    """Forwarded words are someone else's, so what they would do is shown and rolled back."""
    effect = "\n".join(card.text.removeprefix(RECORDED).strip() for card in cards if card.changed)
    question = _("That message was forwarded, so nothing is recorded yet. It would do this:\n\n{effect}\n\nGo ahead?")
    return NeedsApproval(question.format(effect=effect), concern="forwarded")
