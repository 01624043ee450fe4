"""The shelves at a glance. Each gives None where there is nothing to say."""

from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, first_few, shown
from billing.reports.shelves import expiring, running_low
from store.books import Actor

EXPIRING_WITHIN_DAYS = 30


def low(actor: Actor) -> Card | None:
    rows = running_low(actor.shop, actor.today)
    buttons = [Button(_("Make the orders"), "stock", {"show": "order"})] * any(each.order_milli for each in rows)
    return shown("running_low", *buttons, **first_few(rows)) if rows else None


def soon_expiring(actor: Actor) -> Card | None:
    batches = expiring(actor.shop, actor.today, EXPIRING_WITHIN_DAYS)
    facts = {"days": EXPIRING_WITHIN_DAYS, "worth": sum(batch.cost_paise or 0 for batch in batches)}
    return shown("expiring", **first_few(batches), **facts, owner=actor.member.is_owner) if batches else None
