"""Storing a card's questions, and putting them to whoever may answer."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Button, Card, Option, escape, said
from agentbot.in_hand import bill_in_hand
from agentbot.models import Question, Update
from store.compiled import compiled
from store.models import Member
from store.selectors.shops import owners

QUESTION_LIFE = timedelta(minutes=45)


def unanswered(member: Member) -> QuerySet[Question]:
    return member.questions.filter(answered_at=None, asked_at__gt=timezone.now() - QUESTION_LIFE).order_by("pk")


def pending(member: Member, update: Update) -> list[Question]:
    """What this message can answer in words: only the questions raised by the one just before it."""
    if not _asked_since(member, update.received_at - QUESTION_LIFE):
        return []  # as it mostly is, and this is the cheaper question
    earlier = update.chat.updates.filter(pk__lt=update.pk, part_of=None, done_at__isnull=False).order_by("-pk")
    earlier = earlier.exclude(kind=Update.Kind.EDIT, replies=None)  # Telegram reports edits that nobody made
    # The one answered last, which after a Retry is not the one sent last.
    before = max(earlier.values_list("done_at", "pk")[:3], default=(None, None))[1]
    # Those that this turn has settled stay listed, so that the options keep the numbers that the model was given.
    listed = unanswered(member) | member.questions.filter(answered_at__gte=update.received_at)
    # A message that was already on its way cannot be the answer.
    seen = listed.filter(update=before, owners_only=False, asked_at__lte=update.received_at)
    return list(seen.order_by("pk")) if before else []


@compiled
def _asked_since(member: Member, since: datetime) -> QuerySet[Question, int]:
    latest = Question.objects.filter(member=member, asked_at__gt=since).order_by("-asked_at")  # so by their index
    return latest.values_list("pk", flat=True)[:1]


def reask(questions: QuerySet[Question]) -> list[Ask]:
    """Close these, to be asked again on a newer card. Those put to an owner stay where they are."""
    questions = questions.filter(owners_only=False)
    asks = [Ask(each.text, [Option(**option) for option in each.options]) for each in questions]
    questions.update(answered_at=timezone.now())
    return asks


def drop(questions: QuerySet[Question]) -> list[Card]:
    """Close these unanswered, and say so of whatever was waiting on them."""
    waiting = dict.fromkeys(question.rest[0]["of"] for question in questions if question.rest)
    questions.update(answered_at=timezone.now())
    return [not_done(words) for words in waiting]


def not_done(message: str) -> Card:
    return said(
        "⚠️ " + _("The rest of “{message}” was not done. Say it again if you still want it.").format(message=message)
    )


def hold_back(cards: list[Card], rest: Sequence[Arguments]) -> bool:
    """Have the `rest` of a message wait for a question's answer. False if no question has options to answer with."""
    asking = next((card for card in cards if any(ask.options for ask in card.asks)), None)
    if asking:
        asking.rest = [*asking.rest, *rest]
    return asking is not None


def pose(member: Member, update: Update, card: Card) -> list[Card]:
    """The card with its questions written in, and a card for each owner who must decide one."""
    lines, buttons, for_owners = [], [], []
    held = bill_in_hand(member) if card.rest else None
    for ask in card.asks:
        question = Question.objects.create(
            member=member,
            update=update,
            text=ask.text,
            options=[asdict(option) for option in ask.options],
            topic=card.topic,
            owners_only=bool(ask.for_owner),
            rest=[request | {"in_hand": held and held.pk} for request in card.rest],
            hearsay=card.hearsay,
        )
        if ask.for_owner:
            lines.append("⏳ " + escape(_("{what} I have asked the owner.").format(what=ask.text)))
            request = "❓ " + escape(_("{name} asks: {what}").format(name=member.name, what=ask.for_owner))
            for_owners += [Card(request, choices(question), to=owner.pk) for owner in owners(member.shop)]
        else:
            lines.append(("❓ " if ask.options or ask.text.endswith("?") else "⚠️ ") + escape(ask.text))
            buttons += choices(question)
    if lines:
        lines += [escape(_("The rest of your message waits for this."))] * bool(card.rest)
        card.html = "\n\n".join(filter(None, [card.html, "\n".join(lines)]))
        card.buttons = buttons + card.buttons
    return [card, *for_owners]


def choices(question: Question) -> list[Button]:
    return [
        Button(option["label"], "choose", {"question": question.pk, "option": number})
        for number, option in enumerate(question.options)
    ]
