"""The shelves at a glance. Each gives None where there is nothing to say."""

from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, first_few, shown
from billing.reports.running_low import running_low
from billing.reports.shelves import expiring
from store.books import Actor

EXPIRING_WITHIN_DAYS = 30


def low(actor: Actor) -> Card | None:
    rows, unlisted = running_low(actor.shop, actor.today)
    buttons = [Button(_("Make the orders"), "stock", {"show": "order"})] * any(each.order_milli for each in rows)
    few = first_few(rows)
    return shown("running_low", *buttons, rows=few["rows"], more=few["more"] + unlisted) if rows else None


def soon_expiring(actor: Actor) -> Card | None:
    batches = expiring(actor.shop, actor.today, EXPIRING_WITHIN_DAYS)
    facts = {"days": EXPIRING_WITHIN_DAYS, "worth": sum(batch.cost_paise or 0 for batch in batches)}
    return shown("expiring", **first_few(batches), **facts, owner=actor.member.is_owner) if batches else None
