"""How a bill and an invoice look in the chat."""

from itertools import islice

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, escape, recorded, shown, undo_button
from agentbot.questions import choices, unanswered
from agentbot.tools.khata_words import effect_on_khata
from billing.models import Bill, Invoice, InvoiceLine
from billing.payments import Tender
from billing.pricing import Quote, quote
from billing.selectors.bills import tenders_of, unfinished
from billing.selectors.invoices import payments_of
from khata.models import Mode
from store.books import Actor
from store.compiled import compiled
from store.money import rupees

SHOWN_OPEN_BILLS = 3


def open_card(actor: Actor, bill: Bill, priced: Quote, *, heading: str = "", asking: bool = False) -> Card:
    if not priced.lines:
        card = Card() if asking else shown("bill_empty", _cancel(bill), bill=bill)
    else:
        tenders = tenders_of(bill, actor.shop)
        buttons = _payment_buttons(bill, tenders, priced.total_paise)
        card = shown("bill", *buttons, bill=bill, quote=priced, paying=_paying(tenders), heading=heading)
    card.topic, card.changed = bill.reference, bool(priced.lines) and not heading
    return card


def finished_cards(actor: Actor, invoice: Invoice, *, again: bool = False) -> list[Card]:
    """The invoice, then each bill that this member has left open."""
    card = invoice_card(invoice, again=again)
    card.topic = invoice.bill.reference if invoice.bill else ""
    return [card] if again else [card, *left_open(actor)]


def left_open(actor: Actor) -> list[Card]:
    left = (bill for bill in unfinished(actor.shop) if bill.member_id == actor.member.pk)
    return list(islice(filter(None, (still_open(actor, bill, _("Still open:")) for bill in left)), SHOWN_OPEN_BILLS))


def invoice_card(invoice: Invoice, *, again: bool = False) -> Card:
    """For one that has just been issued, unless it is shown `again`."""
    lines = _lines(invoice)
    buttons = [Button(_("PDF"), "invoice", {"number": invoice.reference})]
    if not (again and invoice.is_cancelled):
        buttons.append(undo_button(invoice.voucher))
    return (shown if again else recorded)(
        "invoice",
        *buttons,
        invoice=invoice,
        lines=lines,
        discount=sum(line.discount_paise for line in lines),
        payments=[(Mode(paid.mode).label, paid) for paid in payments_of(invoice)],
        khata=effect_on_khata(invoice.voucher) if (invoice.party_id or invoice.original_id) and not again else "",
        again=again,
    )


@compiled
def _lines(invoice: Invoice) -> QuerySet[InvoiceLine]:
    return InvoiceLine.objects.filter(invoice=invoice)


def still_open(actor: Actor, bill: Bill, heading: str) -> Card | None:
    """With the buttons of any question that holds it up. None for an empty bill that waits on nothing."""
    waiting = [
        each for each in unanswered(actor.member).filter(topic=bill.reference, owners_only=False) if each.options
    ]
    card = open_card(actor, bill, quote(bill, actor.shop, actor.today), heading=heading, asking=True)
    if not (card.html or waiting):
        return None
    card.html = "\n".join([card.html or escape(f"{heading} {bill}"), *(f"❓ {escape(each.text)}" for each in waiting)])
    card.buttons = [button for each in waiting for button in choices(each)] + (card.buttons or [_cancel(bill)])
    card.topic = f"left:{bill.pk}"
    return card


def _paying(tenders: list[Tender]) -> str:
    return " + ".join(
        f"{Mode(each.mode).label} {rupees(each.amount_paise) if each.amount_paise else ''}".strip() for each in tenders
    )


def _payment_buttons(bill: Bill, tenders: list[Tender], total_paise: int) -> list[Button]:
    """Each carries the total on its card, so that a stale one cannot finish a bill that has since changed."""
    finish = {"bill": bill.reference, "then": "finish", "seen": total_paise}
    planned = tenders[0].mode if len(tenders) == 1 else None
    done = _("Done: {mode}").format(mode=Mode(planned).label) if planned else _("Done")
    # The payment is spelt out too, for the same reason.
    pay = [
        {"mode": each.mode, "amount": each.amount_paise and rupees(each.amount_paise), "ref": each.reference}
        for each in tenders
    ]
    others = [mode for mode in (Mode.CASH, Mode.UPI, Mode.KHATA) if mode != planned]
    return [
        Button(done, "bill", finish | {"pay": pay, "advance": bill.keep_change}),
        *(Button(str(mode.label), "bill", finish | {"pay": [{"mode": mode.value}]}) for mode in others),
        _cancel(bill),
    ]


def _cancel(bill: Bill) -> Button:
    return Button(_("Cancel"), "bill", {"bill": bill.reference, "then": "cancel"})
