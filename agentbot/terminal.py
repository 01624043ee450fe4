"""The same conversation in a terminal or on the admin's counter page, through the same inbox and outbox."""

import time
import uuid
from dataclasses import dataclass, field

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.attachments import attachments, keep
from agentbot.cards import escape, plain
from agentbot.inbox import Incoming, accept, chat_at
from agentbot.models import Chat, Reply, Update
from agentbot.outbox import button_data
from agentbot.turns import run_turns
from store.models import Member
from store.redaction import without_secrets


@dataclass
class Heard:
    """Everything that one line brought back."""

    messages: list[str] = field(default_factory=list)  # Telegram's HTML
    buttons: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(plain(message) for message in self.messages if message)


class Seat:
    """A member's chat on a channel that answers in its own process and fetches its own replies."""

    def __init__(self, member: Member, channel: Chat.Channel) -> None:
        self.member = member
        self.chat = chat_at(channel, member.pk)

    def put(self, kind: Update.Kind, text: str, key: uuid.UUID) -> Update:
        """The same key again is the same message."""
        chat = self.chat
        return accept(Incoming(f"{chat.channel}:{chat.address}:{key.hex}", chat.channel, chat.address, kind, text))

    def answer(self) -> None:
        """Returns at once if another process has the chat, which then answers for it."""
        run_turns(self.chat.pk)

    def mark_seen(self, replies: list[Reply]) -> None:
        if waiting := [reply.pk for reply in replies if reply.status == Reply.Status.WAITING]:
            self.chat.replies.filter(pk__in=waiting).update(status=Reply.Status.SENT)


class Terminal(Seat):
    def __init__(self, member: Member) -> None:
        super().__init__(member, Chat.Channel.TERMINAL)
        self.opened_at = timezone.now()

    def say(self, line: str) -> Heard:
        command, _space, wanted = line.strip().partition(" ")
        if not command:
            return Heard()
        kind, text = Update.Kind.TEXT, line
        if command.casefold() == "/tap":
            kind, text = Update.Kind.TAP, self._button(wanted.strip().casefold())
            if not text:
                return Heard([escape(_("No button says “{label}”.").format(label=wanted.strip()[:60]))])
        update = self.put(kind, text, uuid.uuid4())
        self.answer()
        while self.chat.updates.filter(pk=update.pk, done_at=None).exists():
            time.sleep(0.05)  # another process has the chat, or died with it a moment ago
            self.answer()
        return self._collect(update)

    def _button(self, wanted: str) -> str:
        """The newest that holds the words, and on one card, the one that is just those words."""
        for reply in self.chat.replies.exclude(buttons=[]).order_by("-pk").iterator(50):
            labels = [button["label"].casefold() for button in reply.buttons]
            if fits := [at for at, label in enumerate(labels) if wanted and wanted in label]:
                return button_data(reply, labels.index(wanted) if wanted in labels else fits[0])
        return ""

    def _collect(self, update: Update) -> Heard:
        """Its own replies, and those that no other open terminal is waiting for."""
        theirs = Q(update__chat=self.chat, update__received_at__gte=self.opened_at)
        replies = list(self.chat.replies.filter(Q(update=update) | (Q(status=Reply.Status.WAITING) & ~theirs)))
        heard = Heard()
        for reply in replies:
            if (blanked := without_secrets(reply.html)) != reply.html:
                self.chat.replies.filter(pk=reply.pk).update(html=blanked)
            heard.files += [str(keep(self.member.shop_id, file)) for file in attachments(reply)]
            heard.messages.append(reply.html)
            heard.buttons += [button["label"] for button in reply.buttons]
        self.mark_seen(replies)
        return heard
