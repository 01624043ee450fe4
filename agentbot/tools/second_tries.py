"""Taking up an earlier message again: after the model failed, or after it was edited."""

from dataclasses import replace

from django.utils.translation import gettext as _

from agentbot.cards import Ask, Card, Option, said
from agentbot.inbox import Incoming, accept
from agentbot.models import Update
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from agentbot.tools.undo import undo
from store.errors import Refused


@tool(BUTTONS_ONLY)
def retry(ctx: Context, message: int) -> list[Card]:
    """Reopen its turn, which keeps what it had done and goes on from there."""
    own = ctx.update.chat.updates.filter(member=ctx.actor.member)
    if own.filter(pk__gt=message, calls__changed=True).exists():
        raise Refused(_("Other things have been entered since. Send that message again if you still need it."))
    if not own.filter(pk=message, stalled=True).update(stalled=False, done_at=None, attempts=0):
        return [said(_("That message has been answered."))]
    return []


@tool(BUTTONS_ONLY)
def offer_correction(ctx: Context) -> list[Card]:
    edit, words = ctx.update, _("Editing a message changes nothing in the books.")
    versions = edit.chat.updates.filter(member=ctx.actor.member, message_id=edit.message_id, pk__lt=edit.pk)
    before = versions.order_by("-pk").first()
    if before and before.text == edit.text:
        return []  # Telegram reports edits that change nothing
    # Its entries include those made on a tap that answered one of its questions.
    turns = [*versions.values_list("pk", flat=True), *versions.values_list("questions__answered_by", flat=True)]
    entries = list(
        ctx.shop.vouchers.filter(update_id__in=filter(None, turns), reverses=None, reversal=None).order_by("-pk")
    )
    if not entries or not edit.text or versions.filter(file__isnull=False).exists():
        return [said(f"{words} " + _("Send the correction as a new message."))]
    question = _("Undo “{entries}” and enter “{text}” instead?")
    question = question.format(entries="; ".join(entry.summary for entry in entries), text=edit.text[:300])
    arguments = {"edit": edit.pk, "entries": [entry.reference for entry in entries]}
    return [
        Card(asks=[Ask(f"{words} {question}", [Option(_("Yes, correct it"), "correct", arguments), Option(_("No"))])])
    ]


@tool(BUTTONS_ONLY)
def correct(ctx: Context, edit: int, entries: list[str]) -> list[Card]:
    """The undo and the new message commit together, so the correction cannot half happen."""
    edited = Update.objects.get(pk=edit, member=ctx.actor.member)
    cards = [
        card for entry in entries for card in undo(replace(ctx, arguments={}), entry, why=_("The message was edited"))
    ]
    chat = edited.chat
    accept(
        Incoming(
            f"edit:{edit}",
            chat.channel,
            chat.address,
            Update.Kind.TEXT,
            edited.text,
            edited.sender_id,
            forwarded=edited.forwarded,
            message_id=edited.message_id,
        )
    )
    return cards
