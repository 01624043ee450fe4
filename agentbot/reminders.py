"""A forgotten bill is never dropped silently: its customer may have paid."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.tools.bill_cards import still_open
from billing.models import Bill
from store.books import Actor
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
