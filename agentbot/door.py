"""Who is writing. Strangers and groups are answered here, and reach neither the books nor the model."""

import re

from django.utils.translation import gettext as _

from agentbot.cards import Card, said
from agentbot.models import Chat, Update
from agentbot.tools.help import greeting
from store.errors import Refused
from store.models import Member
from store.services.members import join

_START = re.compile(r"/start(?:@\w+)?\s+(\S+)", re.IGNORECASE)


def member_behind(update: Update) -> Member | None:
    members = Member.objects.filter(active=True).select_related("shop")
    if update.chat.channel == Chat.Channel.TERMINAL:
        return members.filter(pk=update.chat.address).first()
    if update.kind == Update.Kind.GROUP or update.sender_id is None:
        return None
    return members.filter(telegram_id=update.sender_id).first()


def is_at_the_door(update: Update) -> bool:
    return update.member is None or _invite_code(update) is not None


def answer(update: Update) -> Card:
    if update.kind == Update.Kind.GROUP:
        return said(_("I keep a shop's books private, so I do not work in groups. Write to me directly."))
    code = _invite_code(update)
    if code is None or update.sender_id is None:
        return said(_("This bot keeps a shop's private books. To join, open the invite link that its owner sent you."))
    try:
        update.member = join(code=code, telegram_id=update.sender_id, name=update.sender_name)
    except Refused as problem:
        # The code may still be good, so it is not kept.
        Update.objects.filter(pk=update.pk).update(text="/start")
        return said(str(problem))
    update.text = "/start"
    update.save(update_fields=["member", "text"])
    return greeting(update.member)


def _invite_code(update: Update) -> str | None:
    typed = update.kind == Update.Kind.TEXT and update.chat.channel == Chat.Channel.TELEGRAM
    match = _START.fullmatch(update.text) if typed else None
    return match[1] if match else None
