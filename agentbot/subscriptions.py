"""Customers who opt in get their own reminders and statement, and nothing else. No model reads their messages."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.cards import Card, document, said
from agentbot.models import Chat, Subscription
from khata.models import Party
from khata.selectors import balance
from store.books import Actor, open_books
from store.errors import Refused
from store.models import Member
from store.money import rupees
from store.selectors.shops import owners
from store.services.members import digest, new_code

PREFIX = "khata-"
LINK_LIFE = timedelta(days=7)


def offer(actor: Actor, party: Party) -> str:
    """A code for one customer. It replaces their earlier link, and whoever had opened that."""
    with open_books(actor):
        withdraw(actor, party)
        code = PREFIX + new_code()
        Subscription.objects.create(party=party, code_hash=digest(code), expires_at=actor.now + LINK_LIFE)
        return code


def withdraw(actor: Actor, party: Party) -> bool:
    """Returns whether there was a link."""
    actor.must_own(_("share a khata with its customer"))
    return bool(Subscription.objects.filter(party=party).delete()[0])


def void_offers(actor: Actor) -> None:
    """End the links that nobody has opened yet."""
    actor.must_own(_("share a khata with its customer"))
    Subscription.objects.filter(party__shop=actor.shop, chat=None).delete()


@transaction.atomic
def opt_in(chat: Chat, code: str, name: str, member: Member | None) -> Card:
    live = Subscription.objects.filter(code_hash=digest(code), chat=None, expires_at__gt=timezone.now())
    found = live.select_related("party__shop").first()
    if found and member and member.shop_id == found.party.shop_id:
        raise Refused(_("That link is for {name}. It is still unused: forward it to them.").format(name=found.party))
    if not found or not live.update(chat=chat):
        raise Refused(_("This link is used, expired or mistyped. Ask the shop for a new one."))
    party = found.party
    news = _("{who} opened {name}'s link, and will get that khata's reminders.").format(who=name, name=party)
    for owner in owners(party.shop):
        outbox.tell(owner, said(news).stored())
    return said(f"{_balance(party)}\n{instructions()}")


def answer(chat: Chat, text: str) -> list[Card]:
    """Nothing, for someone who is nobody's opted-in customer."""
    parties = [each.party for each in chat.subscriptions.select_related("party__shop")]
    if not parties:
        return []
    command = text.casefold().partition("@")[0].strip()
    if command == "/stop":
        chat.subscriptions.all().delete()
        return [said(_("Stopped. You will get no more khata messages."))]
    cards = [said(_balance(party)) for party in parties]
    if command != "/statement":
        return [*cards, said(instructions())]
    for card, party in zip(cards, parties, strict=True):
        card.documents = [document("statement", party.shop_id, party=party.pk, since=None)]
    return cards


def _balance(party: Party) -> str:
    owed = balance(party)
    words = (
        _("{shop}: {name}, you have {amount} in advance.") if owed < 0 else _("{shop}: {name}, your khata is {amount}.")
    )
    return words.format(shop=party.shop, name=party.name, amount=rupees(abs(owed)))


def instructions() -> str:
    return _("/statement shows the details. /stop ends these messages.")
