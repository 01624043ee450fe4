from django.utils.translation import gettext as _

from agentbot.cards import Button, Card, document, said
from agentbot.in_hand import bill_in_hand
from agentbot.toolbox import Context, always, tool
from agentbot.tools.arguments import Day
from billing.models import Invoice
from billing.selectors.invoices import latest_invoices, the_invoice
from khata.selectors import resolve_party, the_party
from store.errors import Refused
from store.money import rupees

SHOWN_INVOICES = 10


@tool(only_reads=always)
def invoice(
    ctx: Context,
    number: str = "",
    customer: str = "",
    day: Day | None = None,
    receipt: bool = False,
) -> Card:
    """PDF of a bill, by default the last."""
    member = ctx.actor.member
    if number:
        return _attach(the_invoice(ctx.shop, number), receipt)
    if not (customer or day) and (bill := bill_in_hand(member)) and bill.is_open and bill.lines.exists():
        raise Refused(_("That bill is still open. Finish it first, or give an earlier invoice's number."))
    named_only = latest_invoices(member, day=day, name=customer) if customer else None
    if named_only is not None and named_only.exists() and resolve_party(ctx.shop, customer).verdict != "match":
        invoices = named_only
    else:
        invoices = latest_invoices(member, day=day, party=the_party(ctx.shop, customer) if customer else None)
    found = list(invoices[: SHOWN_INVOICES if day else 1])
    if not found:
        raise Refused(_("There is no such finished bill."))
    if day is None or len(found) == 1:
        return _attach(found[0], receipt)
    buttons = [Button(_label(each), "invoice", {"number": each.reference, "receipt": receipt}) for each in found]
    return said(_("That day has {count} bills. Tap one, or give its number.").format(count=invoices.count()), *buttons)


def _attach(invoice: Invoice, receipt: bool) -> Card:
    card = said(_label(invoice))
    card.documents = [document("invoice", invoice.shop_id, invoice=invoice.pk, receipt=receipt)]
    return card


def _label(invoice: Invoice) -> str:
    cancelled = _("cancelled") if invoice.is_cancelled else ""
    return " · ".join(filter(None, [invoice.number, invoice.buyer_name, rupees(invoice.total_paise), cancelled]))
