"""A forgotten bill is never dropped silently: its customer may have paid. Nor is half a message."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.models import Question
from agentbot.questions import QUESTION_LIFE, drop
from agentbot.tools.bill_cards import still_open
from billing.models import Bill
from store.books import Actor
from store.models import Member
from store.selectors.shops import owners

FORGOTTEN_AFTER = timedelta(minutes=30)


def remind_of_forgotten_bills() -> None:
    forgotten = Bill.objects.filter(
        status=Bill.Status.OPEN, reminded=False, touched_at__lt=timezone.now() - FORGOTTEN_AFTER
    )
    for bill in forgotten.select_related("member__shop"):
        to = bill.member if bill.member.active else owners(bill.member.shop)[0]
        with transaction.atomic(), translation.override(to.language):
            heading = _("This bill is still open. Finish or cancel it?")
            if forgotten.filter(pk=bill.pk).update(reminded=True) and (
                card := still_open(Actor(to, "reminder"), bill, heading)
            ):
                outbox.tell(to, card.stored())


def drop_expired_questions() -> None:
    """Only those that held up more of a message need a word."""
    expired = Question.objects.filter(answered_at=None, asked_at__lt=timezone.now() - QUESTION_LIFE)
    for member in Member.objects.filter(pk__in=expired.values("member")):
        with transaction.atomic(), translation.override(member.language):
            for card in drop(expired.filter(member=member).select_for_update()):
                outbox.tell(member, card.stored())
