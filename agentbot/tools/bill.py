"""The counter's tool. Good lines go on the bill; each line with a problem becomes its own question."""

from typing import Annotated, Literal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agentbot.cards import Card, said, undo_button
from agentbot.in_hand import bill_in_hand, take_in_hand
from agentbot.questions import drop, unanswered
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Hidden, Lower, Rupees, about
from agentbot.tools.bill_cards import finished_cards, open_card
from agentbot.tools.bill_counter import AtCounter
from agentbot.tools.bill_items import Item, index_catalogue
from billing.models import Bill
from billing.payments import Tender
from billing.selectors.bills import the_bill
from billing.services.bills import cancel_bill, set_buyer, set_payment, start_bill
from billing.services.drafts import Draft, working_on
from store.books import open_books
from store.compiled import compiled
from store.errors import Refused
from store.models import Member, Shop
from store.selectors.catalogue import referenced_id

CURRENT = ("open", "current")


class Pay(Strict):
    mode: Annotated[Literal["cash", "upi", "card", "khata"], Lower]
    amount: Annotated[Rupees | None, about("Omit for the rest")] = None
    ref: str = ""


class Buyer(Strict):
    gstin: str | None = None
    address: str | None = None
    state: str | None = None


@tool(prepare=index_catalogue)
def bill(
    ctx: Context,
    items: list[Item] | None = None,
    bill: Annotated[str, about("Open bill's number. Omit for a new bill")] = "",
    customer: str = "",
    buyer: Buyer | None = None,
    discount: Annotated[str, about("10 or 5%")] = "",
    total: Annotated[Rupees | None, about("503 ka 500")] = None,
    pay: list[Pay] | None = None,
    advance: Annotated[bool, about("Change stays on khata")] = False,
    note: str | None = None,
    then: Annotated[Literal["finish", "cancel"] | None, Lower] = None,
    seen: Hidden[int | None] = None,
) -> Card | list[Card]:
    """Sell. 'Make a bill' starts one and leaves it open, even with pay; add, drop and 'make it' change the current
    one. Finish on 'done' or a sale already made (becha, 2 maggi cash)."""
    actor = ctx.actor
    with open_books(actor) as shop:
        chosen = _choose(ctx, bill, items or [], has_customer=bool(customer), closing=then is not None)
        # A new bill is not pinned: a forward's preview rolls it back.
        ctx.arguments["bill"] = chosen.reference if chosen else ""
        meant = chosen or _start(ctx)
        # Not for an old card's button, nor when an owner is answering for them.
        if meant.is_open and actor.member == ctx.update.member:
            take_in_hand(actor.member, meant)
        if ctx.answering and meant.is_open and meant.touched_at > ctx.answering.asked_at:
            # The bill has changed since the question, so the answer alone must not finish it.
            ctx.arguments.pop("then", None)
            then = None
        if then == "cancel":
            return _cancel(ctx, meant)
        if meant.status == Bill.Status.FINISHED and not (items or customer or buyer or discount or total is not None):
            return finished_cards(actor, meant.invoice, again=True)
        draft = Draft(actor, meant, is_new=not chosen)
        if seen is not None and meant.is_open and seen != (priced := draft.quote()).total_paise:
            return open_card(actor, meant, priced, heading=_("This bill has changed. Check the total, then tap again."))
        if pay and shop.payment_finishes_bill:
            ctx.arguments["then"] = then = "finish"

        counter = AtCounter(ctx, draft)
        with working_on(draft):
            if pay or advance:
                tenders = [Tender(each.mode, each.amount, each.ref) for each in pay or ()]
                set_payment(actor, meant, tenders or [Tender(**each) for each in meant.tenders], keep_change=advance)
            if buyer or note is not None:
                set_buyer(actor, meant, note=note, **(dict(buyer) if buyer else {}))
            counter.name_customer(customer)
            counter.put_on(items or [])
            if discount or total is not None:
                counter.give_discount(discount, total)
            if then == "finish":
                counter.finish()
        return counter.cards()


def _choose(ctx: Context, words: str, items: list[Item], *, has_customer: bool, closing: bool) -> Bill | None:
    """None where a new one is meant."""
    only_adds = bool(items) and all(item.op == "add" for item in items)
    if not words and only_adds:
        return None
    current = bill_in_hand(ctx.actor.member) if referenced_id(words) is None else None
    if words and words.casefold() not in CURRENT:
        return the_bill(ctx.shop, words, current)
    if current and (current.is_open or (closing and not items)):
        return current
    if only_adds or (not items and not closing and (has_customer or not words)):
        return None
    raise Refused(_("No bill is open."))


def _start(ctx: Context) -> Bill:
    """Empty bills are cleared away, but for those that wait on a question."""
    member = ctx.actor.member
    for empty in _empty_bills(ctx.shop, member):
        if not any(question.options for question in unanswered(member).filter(topic=empty.reference)):
            cancel_bill(ctx.actor, empty)
    return start_bill(ctx.actor)


@compiled
def _empty_bills(shop: Shop, member: Member) -> QuerySet[Bill]:
    return Bill.objects.filter(shop=shop, status=Bill.Status.OPEN, member=member, lines=None)


def _cancel(ctx: Context, bill: Bill) -> Card | list[Card]:
    if bill.status == Bill.Status.FINISHED:
        words = _("That bill is already finished as {number}.").format(number=bill.invoice.number)
        return said(words, undo_button(bill.invoice.voucher))
    if bill.is_open:
        cancel_bill(ctx.actor, bill)
    card = said(_("{bill} is cancelled. Nothing was sold.").format(bill=bill))
    card.topic, card.changed = bill.reference, True
    return [card, *drop(unanswered(ctx.actor.member).filter(topic=bill.reference))]
