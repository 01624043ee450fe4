"""Who is writing. Strangers and groups are answered here, and reach neither the books nor the model."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agentbot import subscriptions
from agentbot.cards import Card, said
from agentbot.flood import place_in_minute
from agentbot.inbox import invite_code
from agentbot.models import Chat, Update
from agentbot.tools.help import greeting
from store.compiled import compiled
from store.errors import Refused
from store.models import Member
from store.services.members import join

STRANGERS_A_MINUTE = 10


def member_behind(update: Update) -> Member | None:
    if update.chat.channel != Chat.Channel.TELEGRAM:
        return _member.first(update.chat.address, None)
    if update.kind == Update.Kind.GROUP or update.sender_id is None:
        return None
    return _member.first(None, update.sender_id)


@compiled
def _member(pk: int | None, telegram_id: int | None) -> QuerySet[Member]:
    members = Member.objects.filter(active=True).select_related("shop")
    return members.filter(telegram_id=telegram_id) if pk is None else members.filter(pk=pk)


def stops(update: Update) -> bool:
    """False for a member's ordinary message, which goes on to its turn."""
    as_customer = update.text in ("/stop", "/statement") and update.chat.subscriptions.exists()
    return not update.member or as_customer or bool(_invite_code(update))


def answer(update: Update) -> list[Card]:
    if code := _invite_code(update):
        # A refused code may still be good, so none is kept.
        update.text = "/start"
        update.save(update_fields=["text"])
        try:
            return [_let_in(update, code)]
        except Refused as problem:
            return [] if _has_had_enough(update) else [said(str(problem))]
    if _has_had_enough(update):
        return []
    if update.kind == Update.Kind.GROUP:
        return [said(_("I keep a shop's books private, so I do not work in groups. Write to me directly."))]
    return subscriptions.answer(update.chat, update.text) or [
        said(_("This bot keeps a shop's private books. To join, open the invite link that its owner sent you."))
    ]


def _has_had_enough(update: Update) -> bool:
    """Strangers' answers come out of the same thirty a second as every shop's bills."""
    if update.member or update.text == "/stop" or not settings.KIRANA_MESSAGES_A_MINUTE:
        return False
    return place_in_minute("answered", update.chat.address, update.sent_at, update.key) > STRANGERS_A_MINUTE


def _let_in(update: Update, code: str) -> Card:
    if code.startswith(subscriptions.PREFIX):
        return subscriptions.opt_in(update.chat, code, update.sender_name, update.member)
    update.member = join(code=code, telegram_id=update.sender_id or 0, name=update.sender_name)
    update.save(update_fields=["member"])
    return greeting(update.member)


def _invite_code(update: Update) -> str | None:
    return invite_code(update.kind, update.sender_id, update.text)
