"""Replies wait here until their channel has taken them."""

import re
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Card
from agentbot.inbox import chat_at
from agentbot.models import Chat, Reply, Update
from store.compiled import compiled
from store.errors import Refused
from store.models import Member, Shop
from store.services.rows import save_fields

# Telegram's limits, in UTF-16 units. Markup is counted too, which leaves a margin.
MESSAGE_LIMIT, CAPTION_LIMIT = 4096, 1024
MAX_BUTTONS = 60
STILL_THERE = timedelta(hours=1)


def post(update: Update, cards: list[Arguments]) -> set[int]:
    """Queue a turn's cards. Returns the chats that they are for."""
    chats = set()
    for card in cards:
        if card["to"]:
            chats |= tell(Member.objects.get(pk=card["to"]), card, update)
        else:
            queue(update.chat, update.member, card, update)
            chats.add(update.chat_id)
    return chats


def tell(member: Member, card: Arguments, update: Update | None = None) -> set[int]:
    """Write to someone unasked: on Telegram, and wherever else they have just been working."""
    latest = member.updates.select_related("chat").order_by("-pk")
    chats = {}
    if member.telegram_id:
        heard = latest.filter(chat__channel=Chat.Channel.TELEGRAM).first()
        chat = heard.chat if heard else chat_at(Chat.Channel.TELEGRAM, member.telegram_id)
        chats[chat.pk] = chat
        latest = latest.filter(received_at__gt=timezone.now() - STILL_THERE)
    if heard := latest.first():
        chats[heard.chat_id] = heard.chat
    for chat in chats.values() or [chat_at(Chat.Channel.TERMINAL, member.pk)]:
        queue(chat, member, card, update)
    return set(chats)


def queue(chat: Chat, member: Member | None, card: Arguments, update: Update | None = None) -> None:
    """A long card goes as several messages, the last with its buttons; so does one with several files."""
    parts, documents = list(_split(card["html"])), card["documents"]
    if not parts or (documents and units(parts[-1]) > CAPTION_LIMIT):
        parts.append("")
    replies = [Reply(chat=chat, member=member, update=update, html=part) for part in parts]
    replies[-1].buttons, replies[-1].documents = card["buttons"][:MAX_BUTTONS], documents[:1]
    replies += [Reply(chat=chat, member=member, update=update, documents=[document]) for document in documents[1:]]
    Reply.objects.bulk_create(replies)


def queue_email(shop: Shop, address: str, cards: list[Card]) -> None:
    html, documents = "\n\n".join(card.html for card in cards), [each for card in cards for each in card.documents]
    Reply.objects.create(chat=chat_at(Chat.Channel.EMAIL, shop.pk), email=address, html=html, documents=documents)


def channels_sent_to() -> list[str]:
    """The terminal and the counter page fetch their own replies."""
    return [Chat.Channel.EMAIL, *([Chat.Channel.TELEGRAM] if settings.TELEGRAM_BOT_TOKEN else [])]


def unsent() -> QuerySet[Reply]:
    return Reply.objects.filter(status=Reply.Status.WAITING, chat__channel__in=channels_sent_to())


def button_data(reply: Reply, position: int) -> str:
    """The time is there because a restored shop uses its reply ids again."""
    return f"{reply.pk}:{position}:{reply.created_at.timestamp():.3f}"


def pressed(update: Update) -> tuple[str, Arguments]:
    """The call behind a tap. Its data can be forged, so it must name a button that was sent to this member."""
    data = update.text.partition(" ")[0]
    match = re.match(r"([0-9]{1,15}):([0-9]{1,2}):", data)
    reply = _sent_to.first(update.member, int(match[1])) if match else None
    if not (match and reply and int(match[2]) < len(reply.buttons) and data == button_data(reply, int(match[2]))):
        raise Refused(_("That button no longer works."))
    button = reply.buttons[int(match[2])]
    update.text = f"{data} {button['label']}"
    save_fields(update, "text")
    return button["tool"], button["arguments"]


@compiled
def _sent_to(member: Member | None, reply_id: int) -> QuerySet[Reply]:
    return Reply.objects.filter(pk=reply_id, member=member)


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _split(markup: str) -> Iterator[str]:
    """Between lines where it can, since tags never span them; else between words, and never inside an entity."""
    part, size = "", 0
    for line in markup.splitlines(keepends=True):
        for piece in [line] if units(line) <= MESSAGE_LIMIT else re.findall(r"&#?\w+;|[^&\s]{1,50}|\s", line):
            if size + units(piece) > MESSAGE_LIMIT:
                yield from filter(None, [part.strip()])
                part, size = "", 0
            part, size = part + piece, size + units(piece)
    yield from filter(None, [part.strip()])
