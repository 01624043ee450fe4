"""Taking up an earlier message again: after the model failed, or after it was edited."""

from dataclasses import replace

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.cards import Ask, Card, Option, said, undo_button
from agentbot.inbox import Incoming, accept
from agentbot.models import Update
from agentbot.questions import unanswered
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from agentbot.tools.undo import undo
from store.errors import Refused
from store.models import Voucher


@tool(BUTTONS_ONLY)
def retry(ctx: Context, message: int) -> list[Card]:
    """Reopen its turn, which keeps what it had done and goes on from there."""
    own = ctx.update.chat.updates.filter(member=ctx.actor.member)
    if own.filter(pk__gt=message, calls__changed=True).exists():
        raise Refused(_("Other things have been entered since. Send that message again if you still need it."))
    if not own.filter(pk=message, stalled=True).update(stalled=False, done_at=None, attempts=1):
        return [said(_("That message has been answered."))]
    return []


@tool(BUTTONS_ONLY)
def offer_correction(ctx: Context) -> list[Card]:
    edit, words = ctx.update, _("Editing a message changes nothing in the books.")
    versions = edit.chat.updates.filter(member=ctx.actor.member, message_id=edit.message_id, pk__lt=edit.pk)
    before = versions.order_by("-pk").first()
    if before and before.text == edit.text:
        return []  # Telegram reports edits that change nothing
    # The old words must not be acted on later, by a Retry or a Yes.
    versions.update(stalled=False)
    unanswered(ctx.actor.member).filter(update__in=versions).update(answered_at=timezone.now())
    # Its entries include those made on a tap that answered one of its questions.
    turns = [*versions.values_list("pk", flat=True), *versions.values_list("questions__answered_by", flat=True)]
    standing = ctx.shop.vouchers.filter(update_id__in=filter(None, turns), reversal=None)
    entries = list(standing.exclude(kind=Voucher.Kind.REVERSAL).order_by("-pk"))
    if not (entries and edit.text and all(map(_stands_alone, versions))):
        return [said(f"{words} " + _("Send the correction as a new message."), *map(undo_button, entries[:1]))]
    question = _("Undo “{entries}” and enter “{text}” instead?")
    question = question.format(entries="; ".join(entry.summary for entry in entries), text=edit.text[:300])
    arguments = {"edit": edit.pk, "entries": [entry.reference for entry in entries]}
    return [
        Card(asks=[Ask(f"{words} {question}", [Option(_("Yes, correct it"), "correct", arguments), Option(_("No"))])])
    ]


@tool(BUTTONS_ONLY)
def correct(ctx: Context, edit: int, entries: list[str]) -> list[Card]:
    """The undo commits together with the new message, which then has a turn of its own."""
    edited = Update.objects.filter(pk=edit, member=ctx.actor.member).first()
    if not edited:
        raise Refused(_("That button no longer works."))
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


def _stands_alone(message: Update) -> bool:
    """Whether it can be said again. "Done" or "yes" meant the bill or question of its moment."""
    if message.file or message.calls.filter(Q(tool__in=["answer", "undo"]) | Q(tool="bill", step=0)).exists():
        return False
    bills = [call.arguments for call in message.calls.filter(tool="bill", changed=True)]
    return all(each.get("items") and not each.get("bill") for each in bills)
