"""Statements, the list of dues, and reminders."""

from collections import defaultdict
from datetime import date

from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, first_few, link_button, said, shown
from agentbot.tools.khata_words import standing
from billing.models import InvoiceLine
from billing.reports.ageing import Dues, ageing, bucket_names
from khata.models import Party
from khata.reminders import reminder, whatsapp_link
from khata.selectors import advances, balance, statement
from store.books import Actor
from store.models import Shop

RECENT_ENTRIES, MOST_ENTRIES = 8, 150
PATIENCE_DAYS = 7
LANGUAGES = {"english": "English", "hindi": "हिन्दी", "hinglish": "Hinglish", "tamil": "தமிழ்"}


def statement_card(actor: Actor, party: Party, since: date | None) -> Card:
    if party.is_supplier:
        actor.must_own(_("see a supplier's account"))  # its entries would give the costs away
    limit = MOST_ENTRIES if since else RECENT_ENTRIES
    lines = statement(party, latest=limit + 1, since=since or date.min)
    cut, lines = len(lines) > limit, lines[-limit:]
    goods = defaultdict(list)
    for sold in InvoiceLine.objects.filter(invoice__voucher__in=[line.voucher for line in lines]).select_related(
        "invoice"
    ):
        goods[sold.invoice.voucher_id].append(sold)
    owed = balance(party)
    buttons = [Button(_("Remind"), "khata", {"name": party.reference, "do": "remind"})] * (
        owed > 0 and not party.is_supplier
    )
    since_day = str(since) if since else None
    buttons.append(Button(_("Statement PDF"), "statement", {"name": party.reference, "since": since_day}))
    if cut and not since:
        buttons.append(Button(_("Full statement"), "khata", {"name": party.reference, "day": date.min.isoformat()}))
    side = -1 if party.is_supplier else 1  # what the shop owes a supplier reads as positive
    return shown(
        "khata",
        *buttons,
        party=party,
        owed=owed,
        standing=standing(party, owed),
        lines=[(line, side * line.change_paise, side * line.balance_paise, goods[line.voucher.pk]) for line in lines],
        brought_forward=side * (lines[0].balance_paise - lines[0].change_paise) if lines else 0,
        today=actor.today,
    )


def dues_card(actor: Actor) -> Card:
    shop, today = actor.shop, actor.today
    customers, suppliers = ageing(shop, today), ageing(shop, today, Party.Kind.SUPPLIER)
    # A supplier's account would give the costs away.
    seen = advances(shop, None if actor.member.is_owner else Party.Kind.CUSTOMER)
    return shown(
        "khatas",
        **first_few(sorted(customers.parties, key=lambda dues: -dues.oldest_days), 40),
        customers=customers,
        buckets=[bucket for bucket in zip(bucket_names(), customers.buckets, strict=True) if bucket[1]],
        suppliers=suppliers if actor.member.is_owner else None,
        advances=seen[:20],
        today=today,
    )


def overdue(shop: Shop, today: date) -> list[Dues]:
    """Those whose oldest dues have waited a week, or whose promised day has come."""
    return [
        dues
        for dues in ageing(shop, today).parties
        if (promised <= today if (promised := dues.party.promised_on) else dues.oldest_days >= PATIENCE_DAYS)
    ]


def overdue_card(actor: Actor) -> Card | None:
    late = overdue(actor.shop, actor.today)
    buttons = [
        Button(_("Remind {name}").format(name=dues.party), "khata", {"name": dues.party.reference, "do": "remind"})
        for dues in late[:8]
    ]
    total = sum(dues.total_paise for dues in late)
    return shown("overdue", *buttons, **first_few(late), total=total, today=actor.today) if late else None


def reminder_cards(party: Party) -> list[Card]:
    """The reminder is a message by itself, so that it can be forwarded as it is."""
    owed = balance(party)
    if owed <= 0:
        return [said(_("{standing}, so there is nothing to remind them of.").format(standing=standing(party, owed)))]
    text = reminder(party, owed)
    link = whatsapp_link(party, text)
    buttons = [link_button(_("Send on WhatsApp"), link)] if link else []
    buttons += [
        Button(label, "remind_in", {"name": party.reference, "language": language})
        for language, label in LANGUAGES.items()
        if language != party.language
    ]
    return [said(text), said(_("Forward that to {name}.").format(name=party.name), *buttons)]
