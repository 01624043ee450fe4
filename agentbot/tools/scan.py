from django.utils.translation import gettext as _

from agentbot.cards import Ask, Button, Card
from agentbot.dispatch import ready
from agentbot.in_hand import bill_in_hand
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from store.selectors.catalogue import resolve


@tool(BUTTONS_ONLY)
def scan(ctx: Context, codes: list[str]) -> list[Card]:
    """A barcode goes on the open bill or, with none open, is looked up."""
    known = [code for code in codes if resolve(ctx.shop, code).verdict == "match"]
    question = _("No product has the barcode {code}. Send /change NAME, barcode {code}, or tell me: which is it?")
    cards = [Card(asks=[Ask(question.format(code=code))]) for code in codes if code not in known]
    if not known:
        return cards
    add, bill = (
        {"bill": "open", "items": [{"item": code, "qty": "1"} for code in known]},
        bill_in_hand(ctx.actor.member),
    )
    if bill and bill.is_open:
        return ready(ctx, "bill", add)() + cards
    looked_up = ready(ctx, "stock", {"items": known})()
    looked_up[0].buttons.append(Button(_("Put it on a bill"), "bill", add))
    return looked_up + cards
