"""Which bill each member is working on."""

from agentbot.models import InHand
from billing.models import Bill
from store.models import Member


def bill_in_hand(member: Member) -> Bill | None:
    held = InHand.objects.filter(member=member).select_related("bill").first()
    return held.bill if held else None


def take_in_hand(member: Member, bill: Bill) -> None:
    if not InHand.objects.filter(member=member).update(bill=bill):
        InHand.objects.create(member=member, bill=bill)
