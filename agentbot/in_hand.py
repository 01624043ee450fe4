"""Which bill each member is working on."""

from django.db.models import QuerySet

from agentbot.models import InHand
from billing.models import Bill
from store.compiled import compiled
from store.models import Member


def bill_in_hand(member: Member) -> Bill | None:
    held = _in_hand.first(member)
    return held.bill if held else None


@compiled
def _in_hand(member: Member) -> QuerySet[InHand]:
    return InHand.objects.filter(member=member).select_related("bill")


def take_in_hand(member: Member, bill: Bill) -> None:
    held = InHand(member=member, bill=bill)
    InHand.objects.bulk_create([held], update_conflicts=True, unique_fields=["member"], update_fields=["bill"])
