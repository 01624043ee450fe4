"""A forgotten bill is never dropped silently: its customer may have paid."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.questions import owners
from agentbot.tools.bill_cards import open_card
from billing.models import Bill
from store.books import Actor

FORGOTTEN_AFTER = timedelta(minutes=30)


def remind_of_forgotten_bills() -> None:
    forgotten = Bill.objects.filter(
        status=Bill.Status.OPEN, reminded=False, touched_at__lt=timezone.now() - FORGOTTEN_AFTER
    )
    for bill in forgotten.select_related("member__shop"):
        with transaction.atomic():
            if forgotten.filter(pk=bill.pk).update(reminded=True) and bill.lines.exists():
                member = bill.member
                to = member if member.active else owners(member)[0]
                card = open_card(
                    Actor(to, via="reminder"), bill, heading=_("This bill is still open. Finish or cancel it?")
                )
                outbox.queue(outbox.chat_of(to), to, card.stored())
