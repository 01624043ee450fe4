"""Who is writing. Strangers and groups are answered here, and reach neither the books nor the model."""

import re

from django.utils.translation import gettext as _

from agentbot import subscriptions
from agentbot.cards import Card, said
from agentbot.models import Chat, Update
from agentbot.tools.help import greeting
from store.errors import Refused
from store.models import Member
from store.services.members import join

_START = re.compile(r"/start(?:@\w+)?\s+(\S+)", re.IGNORECASE)


def member_behind(update: Update) -> Member | None:
    members = Member.objects.filter(active=True).select_related("shop")
    if update.chat.channel != Chat.Channel.TELEGRAM:
        return members.filter(pk=update.chat.address).first()
    if update.kind == Update.Kind.GROUP or update.sender_id is None:
        return None
    return members.filter(telegram_id=update.sender_id).first()


def answer(update: Update) -> list[Card]:
    """Nothing, for a member's ordinary message: that goes on to its turn."""
    if update.kind == Update.Kind.GROUP:
        return [said(_("I keep a shop's books private, so I do not work in groups. Write to me directly."))]
    if code := _invite_code(update):
        try:
            card = _let_in(update, code)
        except Refused as problem:
            card = said(str(problem))
        # A refused code may still be good, so none is kept.
        update.text = "/start"
        update.save(update_fields=["member", "text"])
        return [card]
    if update.member and update.text not in ("/stop", "/statement"):
        return []
    if (as_customer := subscriptions.answer(update.chat, update.text)) or update.member:
        return as_customer
    return [said(_("This bot keeps a shop's private books. To join, open the invite link that its owner sent you."))]


def _let_in(update: Update, code: str) -> Card:
    if code.startswith(subscriptions.PREFIX):
        return subscriptions.opt_in(update.chat, code, update.sender_name, update.member)
    update.member = join(code=code, telegram_id=update.sender_id or 0, name=update.sender_name)
    return greeting(update.member)


def _invite_code(update: Update) -> str | None:
    typed = update.kind == Update.Kind.TEXT and update.sender_id is not None
    match = _START.fullmatch(update.text) if typed else None
    return match[1] if match else None
