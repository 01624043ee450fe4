"""Replies wait here until their channel has taken them."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from agentbot.cards import Arguments
from agentbot.inbox import chat_at
from agentbot.models import Chat, Reply, Update
from store.errors import Refused
from store.models import Member

# Telegram's limits, in UTF-16 units. Markup is counted too, which leaves a margin.
MESSAGE_LIMIT, CAPTION_LIMIT = 4096, 1024
MAX_BUTTONS = 60


def post(update: Update, cards: list[Arguments]) -> set[int]:
    """Queue a turn's cards. Returns the chats that they are for."""
    chats = set()
    for card in cards:
        member = Member.objects.get(pk=card["to"]) if card["to"] else update.member
        chat = chat_of(member) if member and card["to"] else update.chat
        queue(chat, member, card, update)
        chats.add(chat.pk)
    return chats


def queue(chat: Chat, member: Member | None, card: Arguments, update: Update | None = None) -> None:
    """A long card goes as several messages; the last carries the buttons and the file."""
    parts = list(_split(card["html"]))
    if not parts or (card["document"] and _units(parts[-1]) > CAPTION_LIMIT):
        parts.append("")
    replies = [Reply(chat=chat, member=member, update=update, html=part) for part in parts]
    replies[-1].buttons, replies[-1].document = card["buttons"][:MAX_BUTTONS], card["document"]
    Reply.objects.bulk_create(replies)


def chat_of(member: Member) -> Chat:
    if latest := member.updates.select_related("chat").order_by("-pk").first():
        return latest.chat
    if member.telegram_id:
        return chat_at(Chat.Channel.TELEGRAM, member.telegram_id)
    return chat_at(Chat.Channel.TERMINAL, member.pk)


def button_data(reply: Reply, position: int) -> str:
    return f"{reply.pk}:{position}"


def pressed(update: Update) -> tuple[str, Arguments]:
    """The call behind a tap. Its data can be forged, so it must name a button that was sent to this member."""
    match = re.fullmatch(r"([0-9]{1,15}):([0-9]{1,2})", update.text.partition(" ")[0])
    reply = Reply.objects.filter(pk=match[1], member=update.member).first() if match else None
    if not (match and reply and int(match[2]) < len(reply.buttons)):
        raise Refused(_("That button no longer works."))
    button = reply.buttons[int(match[2])]
    update.text = f"{match[0]} {button['label']}"
    update.save(update_fields=["text"])
    return button["tool"], button["arguments"]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _split(markup: str) -> Iterator[str]:
    """Between lines where it can, since tags never span them; else between words, and never inside an entity."""
    part, size = "", 0
    for line in markup.splitlines(keepends=True):
        for piece in [line] if _units(line) <= MESSAGE_LIMIT else re.findall(r"&#?\w+;|[^&\s]{1,50}|\s", line):
            if size + _units(piece) > MESSAGE_LIMIT:
                yield from filter(None, [part.strip()])
                part, size = "", 0
            part, size = part + piece, size + _units(piece)
    yield from filter(None, [part.strip()])
