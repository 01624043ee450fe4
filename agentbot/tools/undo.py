from typing import Annotated

from django.utils.translation import gettext as _

from agentbot.cards import Card, recorded, said
from agentbot.models import Call
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import about
from agentbot.tools.bill_cards import invoice_card
from agentbot.tools.khata_words import effect_on_khata
from billing.selectors.entries import latest_entry, the_entry
from billing.services import undo as books
from store.errors import Refused
from store.models import Product, Voucher
from store.selectors.shops import owners


@tool()
def undo(
    ctx: Context,
    entry: Annotated[str, about("Omit for the last; or e.g. Ramesh 500")] = "",
    why: str = "",
) -> list[Card]:
    """Reverse an entry. To correct: undo, then redo."""
    actor, member = ctx.actor, ctx.actor.member
    voucher = the_entry(ctx.shop, entry, reader=member) if entry else _last(ctx)
    ctx.arguments["entry"] = voucher.reference
    reversal = books.undo(actor, voucher, reason=why)
    cards = [
        invoice_card(reversal.invoice) if reversal.kind == Voucher.Kind.RETURN else _undone(ctx, voucher, reversal)
    ]
    if not member.is_owner and not (ctx.answering and ctx.answering.owners_only):
        for owner in owners(member.shop):
            cards.append(
                said(_("{name} undid their own entry: {entry}").format(name=member.name, entry=voucher.summary))
            )
            cards[-1].to = owner.pk
    return cards


def _last(ctx: Context) -> Voucher:
    voucher = latest_entry(ctx.actor.member)
    if not voucher:
        raise Refused(_("You have entered nothing to undo."))
    since = Call.objects.filter(update__member=ctx.actor.member, update__gt=voucher.update_id or 0, changed=True)
    if since.exists() and not voucher.is_reversed:
        # They may well mean the line, rate or setting that they have just changed, which is no entry.
        question = _(
            "The last thing you did is not an entry in the books, so change it back by saying so. Or undo “{entry}”?"
        )
        ctx.arguments["entry"] = voucher.reference
        ctx.actor.must_confirm(f"meant:{voucher.pk}", question.format(entry=voucher.summary))
    return voucher


def _undone(ctx: Context, voucher: Voucher, reversal: Voucher) -> Card:
    products = Product.objects.filter(pk__in=reversal.movements.values("product")).order_by("name")[:10]
    return recorded("undone", voucher=voucher, products=products, khata=effect_on_khata(reversal, ctx.actor.member))
