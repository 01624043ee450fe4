"""Storing a card's questions, and putting them to whoever may answer."""

from dataclasses import asdict
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, escape
from agentbot.models import Question, Update
from store.models import Member

QUESTION_LIFE = timedelta(minutes=30)


def unanswered(member: Member) -> QuerySet[Question]:
    return member.questions.filter(answered_at=None, expires_at__gt=timezone.now()).order_by("pk")


def pending(member: Member, update: Update) -> list[Question]:
    """What this message can answer in words: only the questions raised by the one just before it."""
    before = update.chat.updates.filter(pk__lt=update.pk).order_by("-pk").values("pk")[:1]
    return list(unanswered(member).filter(update__in=before, owners_only=False))


def pose(member: Member, update: Update, card: Card) -> list[Card]:
    """The card with its questions written in, and a card for each owner who must decide one."""
    lines, buttons, for_owners = [], [], []
    for ask in card.asks:
        question = Question.objects.create(
            member=member,
            update=update,
            text=ask.text,
            options=[asdict(option) for option in ask.options],
            topic=card.topic,
            owners_only=bool(ask.for_owner),
            expires_at=timezone.now() + QUESTION_LIFE,
        )
        choices = [
            Button(option.label, "choose", {"question": question.pk, "option": number})
            for number, option in enumerate(ask.options)
        ]
        if ask.for_owner:
            lines.append("⏳ " + escape(_("{what} I have asked the owner.").format(what=ask.text)))
            request = "❓ " + escape(_("{name} asks: {what}").format(name=member.name, what=ask.for_owner))
            for_owners += [Card(request, choices, to=owner.pk) for owner in owners(member)]
        else:
            lines.append(("❓ " if ask.options or ask.text.endswith("?") else "⚠️ ") + escape(ask.text))
            buttons += choices
    if lines:
        card.html = "\n\n".join(filter(None, [card.html, "\n".join(lines)]))
        card.buttons = buttons + card.buttons
    return [card, *for_owners]


def owners(member: Member) -> list[Member]:
    """The shop's owners on Telegram or, where there are none, the one at the terminal."""
    everyone = list(member.shop.members.filter(role=Member.Role.OWNER, active=True))
    return [owner for owner in everyone if owner.telegram_id] or everyone
