"""Sending the reports that are due. None of it needs the model."""

import logging
from datetime import datetime

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.cards import Card, said
from agentbot.leases import PASSING
from agentbot.models import Schedule, Subscription
from agentbot.scheduling import latest_due, next_due, period_covered, start_defaults
from agentbot.subscriptions import instructions
from agentbot.tools import report_cards, stock_cards
from agentbot.tools.khata_cards import overdue, overdue_card
from billing.reports.periods import Period
from billing.reports.sales import invoices_in
from khata.reminders import reminder
from store.books import Actor
from store.models import Shop
from store.selectors.shops import keeper, owners

Report = Schedule.Report

log = logging.getLogger(__name__)


def send_due_reports() -> None:
    now = timezone.now()
    for shop in Shop.objects.filter(schedules=None):
        start_defaults(shop, shop.created_at)
    for schedule in Schedule.objects.filter(state=Schedule.State.ON, next_due__lte=now).select_related("shop"):
        _keep(schedule, now)


def _keep(schedule: Schedule, now: datetime) -> None:
    """After downtime, only the latest missed one is sent."""
    period = period_covered(schedule, latest_due(schedule, now))
    covered = f"{period.first}/{period.last}"
    readers = [] if covered == schedule.last_period else owners(schedule.shop)
    cards = {language: _written_in(language, schedule, period) for language in {each.language for each in readers}}
    with transaction.atomic():
        # Whoever moves the due time on is the one who sends, in the same commit.
        still_due = Schedule.objects.filter(pk=schedule.pk, next_due=schedule.next_due, state=Schedule.State.ON)
        if still_due.update(next_due=next_due(schedule, now), last_period=covered) and any(cards.values()):
            for owner in readers if schedule.by_chat else ():
                for card in cards[owner.language]:
                    outbox.tell(owner, card.stored())
            send_outward(schedule, cards[readers[0].language])


def _written_in(language: str, schedule: Schedule, period: Period) -> list[Card]:
    with translation.override(language):
        try:
            return cards_for(schedule, period)
        except PASSING:
            raise
        except Exception:
            log.exception("Schedule %s failed.", schedule.pk)
            return [said("⚠️ " + _("I could not make “{report}”.").format(report=schedule.get_report_display()))]


def cards_for(schedule: Schedule, period: Period) -> list[Card]:
    """Nothing, where there is nothing to say."""
    actor, report = Actor(keeper(schedule.shop), via="schedule"), schedule.report
    card: Card | None
    if report == Report.KHATA:
        card = overdue_card(actor)
    elif report == Report.LOW_STOCK:
        card = stock_cards.low(actor)
    elif report == Report.EXPIRY:
        card = stock_cards.soon_expiring(actor)
    elif report == Report.PACK:
        card = report_cards.pack(actor, period)
    elif invoices_in(actor.shop, period).exists() or invoices_in(actor.shop, period.previous).exists():
        card = (report_cards.deck if report == Report.DECK else report_cards.sales)(actor, period)
    else:
        card = None
    return [card] if card else []


def send_outward(schedule: Schedule, cards: list[Card]) -> None:
    """What goes beyond the owners' chats: the email, and reminders to customers who asked for them."""
    if schedule.email:
        outbox.queue_email(schedule.shop, schedule.email, cards)
    if schedule.report == Report.KHATA:
        owed = {dues.party.pk: dues for dues in overdue(schedule.shop, timezone.localdate())}
        for subscription in Subscription.objects.filter(party__in=owed).select_related("chat"):
            if subscription.chat:
                dues = owed[subscription.party_id]
                outbox.queue(
                    subscription.chat,
                    None,
                    said(f"{reminder(dues.party, dues.total_paise)}\n\n{instructions()}").stored(),
                )
