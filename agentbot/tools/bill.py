"""The counter's tool. Good lines go on the bill; each line with a problem becomes its own question."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Literal

from django.db.models import Q
from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Card, Option, escape, said, undo_button
from agentbot.dispatch import ask_about
from agentbot.in_hand import bill_in_hand, take_in_hand
from agentbot.questions import drop, reask, unanswered
from agentbot.toolbox import Context, Strict, tool
from agentbot.tools.arguments import Hidden, Lower, Rupees, about, read_discount
from agentbot.tools.bill_cards import finished_cards, open_card
from agentbot.tools.bill_items import Item, ask_about_item, put_on_bill
from agentbot.tools.product import ask_rate
from billing.errors import CustomerUnknown, RateUnknown
from billing.models import Bill
from billing.payments import Tender
from billing.pricing import quote
from billing.selectors.bills import the_bill
from billing.services.bills import cancel_bill, changing, set_buyer, set_discount, set_payment, start_bill
from billing.services.lines import MAX_LINES
from billing.services.sales import finish_bill
from khata.models import Mode, Party
from khata.selectors import recent_customers, resolve_party
from khata.services.parties import find_or_open_khata
from store.books import open_books
from store.errors import Refused
from store.money import rupees

CURRENT = ("open", "current")


class Pay(Strict):
    mode: Annotated[Literal["cash", "upi", "card", "khata"], Lower]
    amount: Annotated[Rupees | None, about("Omit for the rest")] = None
    ref: str = ""


class Buyer(Strict):
    gstin: str | None = None
    address: str | None = None
    state: str | None = None


@tool()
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
    if len(items or ()) > MAX_LINES:
        raise Refused(_("A bill takes at most {limit} lines.").format(limit=MAX_LINES))
    with open_books(ctx.actor) as shop:
        chosen = _choose(ctx, bill, items or [], has_customer=bool(customer), closing=then is not None)
        # A new bill is not pinned: a forward's preview rolls it back.
        ctx.arguments["bill"] = chosen.reference if chosen else ""
        draft = chosen or _start(ctx)
        if ctx.actor.member == ctx.update.member:  # not when an owner is answering for them
            take_in_hand(ctx.actor.member, draft)
        if ctx.answering and draft.is_open and draft.touched_at > ctx.answering.asked_at:
            # The bill has changed since the question, so the answer alone must not finish it.
            ctx.arguments.pop("then", None)
            then = None
        if then == "cancel":
            return _cancel(ctx, draft)
        if draft.status == Bill.Status.FINISHED and not (items or customer or buyer or discount or total is not None):
            return finished_cards(ctx.actor, draft.invoice, again=True)
        if seen is not None and draft.is_open and seen != quote(draft, shop, ctx.actor.today).total_paise:
            return open_card(ctx.actor, draft, heading=_("This bill has changed. Check the total, then tap again."))
        if pay and shop.payment_finishes_bill:
            ctx.arguments["then"] = then = "finish"

        counter = AtCounter(ctx, draft)
        if pay or advance:
            tenders = [Tender(each.mode, each.amount, each.ref) for each in pay or ()]
            set_payment(ctx.actor, draft, tenders or [Tender(**each) for each in draft.tenders], keep_change=advance)
        if buyer or note is not None:
            set_buyer(ctx.actor, draft, note=note, **(dict(buyer) if buyer else {}))
        counter.name_customer(customer)
        counter.put_on(items or [])
        if discount or total is not None:
            counter.give_discount(discount, total)
        if then == "finish" and not counter.is_held_up():
            with counter.asking({}):
                invoice = finish_bill(ctx.actor, draft)
                return [*finished_cards(ctx.actor, invoice), *drop(counter.questions)]
        return counter.card()


class AtCounter:
    """One call's work on one bill, and the questions that it raises."""

    def __init__(self, ctx: Context, draft: Bill) -> None:
        self.ctx, self.draft, self.asks, self.not_applied = ctx, draft, list[Ask](), ""
        with changing(ctx.actor, draft):
            self.questions = unanswered(ctx.actor.member).filter(topic=draft.reference)
        self.unseen = Q(asked_at__gt=ctx.update.received_at) & ~Q(update=ctx.update)
        # What still has to happen once a question is answered.
        self.rest: Arguments = {
            key: ctx.arguments[key] for key in ("discount", "total", "then") if key in ctx.arguments
        }
        self.rest["bill"] = draft.reference
        self.leave = Option(_("Leave it"), "bill", {"bill": draft.reference}, declines=True)

    @contextmanager
    def asking(self, arguments: Arguments, item: Item | None = None) -> Iterator[None]:
        ctx, again = self.ctx, self.rest | arguments
        try:
            with open_books(ctx.actor):
                yield
        except Refused as problem:
            self.draft.refresh_from_db()
            if item:
                self.asks.append(ask_about_item(ctx, problem, again, item, self.leave))
            elif isinstance(problem, CustomerUnknown):
                names = [Option(p.name, "bill", again | {"customer": p.reference}) for p in recent_customers(ctx.shop)]
                self.asks.append(
                    Ask(_("{question} Say the name, or send /done khata NAME.").format(question=problem), names)
                )
            elif isinstance(problem, RateUnknown):
                name = problem.product.reference
                self.asks.append(
                    ask_rate(str(problem), problem.product, "product", lambda gst: {"name": name, "gst": gst})
                )
            else:
                self.asks.append(ask_about(ctx, problem, "bill", again, decline=self.leave))

    def name_customer(self, words: str) -> None:
        """Only a khata needs a known person; otherwise the name just labels the bill."""
        actor, draft = self.ctx.actor, self.draft
        on_khata = draft.keep_change or any(tender["mode"] == Mode.KHATA for tender in draft.tenders)
        words = words or (draft.name if on_khata and not draft.party else "")
        if not words:
            return
        found = resolve_party(actor.shop, words, Party.Kind.CUSTOMER)
        if found.verdict == "match":
            set_buyer(actor, draft, party=actor.shop.parties.get(pk=found.ids[0]))
            return
        set_buyer(actor, draft, name=words)
        if on_khata:
            with self.asking({"customer": words}):
                set_buyer(actor, draft, party=find_or_open_khata(actor, words))

    def put_on(self, items: list[Item]) -> None:
        for item, as_given in zip(items, self.ctx.arguments.get("items") or [], strict=True):
            with self.asking({"items": [as_given]}, item):
                put_on_bill(self.ctx, self.draft, item)

    def give_discount(self, discount: str, total: int | None) -> None:
        paise, bp = read_discount(discount) if discount else (0, 0)
        if not self.is_held_up():
            with self.asking({}):
                set_discount(self.ctx.actor, self.draft, paise=paise, bp=bp, total_paise=total)
            return
        # An agreed total is for the whole order, so it waits; a discount holds for whatever is there.
        self.not_applied = (
            _("The agreed total of {total}").format(total=rupees(total)) if total is not None else _("The discount")
        )
        if total is None:
            with suppress(Refused):
                set_discount(self.ctx.actor, self.draft, paise=paise, bp=bp)
                self.not_applied = ""
            self.draft.refresh_from_db()

    def is_held_up(self) -> bool:
        """A bill is not finished short of something that the same message asked for, or of a question not yet seen."""
        raised_by = [self.ctx.update.pk, *([self.ctx.answering.update_id] if self.ctx.answering else [])]
        return bool(self.asks) or self.questions.filter(Q(update__in=raised_by) | self.unseen).exists()

    def card(self) -> Card:
        card = open_card(self.ctx.actor, self.draft, asking=bool(self.asks))
        if self.not_applied:
            card.html += "\n" + escape(_("{what} is not applied yet.").format(what=self.not_applied))
        if "then" in self.rest and self.questions.filter(self.unseen).exists():
            card.html += "\n" + escape(_("Not finished, because a question above is still open."))
        if answered := self.ctx.answering:
            # The message's other questions move to the new card, so that none is overlooked.
            card.asks = reask(self.questions.filter(update=answered.update_id))
        card.asks += self.asks
        return card


def _choose(ctx: Context, words: str, items: list[Item], *, has_customer: bool, closing: bool) -> Bill | None:
    """None where a new one is meant."""
    current = bill_in_hand(ctx.actor.member)
    if words and words.casefold() not in CURRENT:
        return the_bill(ctx.shop, words, current)
    only_adds = bool(items) and all(item.op == "add" for item in items)
    if not words and only_adds:
        return None
    if current and (current.is_open or (closing and not items)):
        return current
    if only_adds or (not items and not closing and (has_customer or not words)):
        return None
    raise Refused(_("No bill is open."))


def _start(ctx: Context) -> Bill:
    """Empty bills are cleared away, but for those that wait on a question."""
    member = ctx.actor.member
    waiting = {question.topic for question in unanswered(member) if question.options}
    for empty in ctx.shop.bills.filter(status=Bill.Status.OPEN, member=member, lines=None):
        if empty.reference not in waiting:
            cancel_bill(ctx.actor, empty)
    return start_bill(ctx.actor)


def _cancel(ctx: Context, draft: Bill) -> Card | list[Card]:
    if draft.status == Bill.Status.FINISHED:
        words = _("That bill is already finished as {number}.").format(number=draft.invoice.number)
        return said(words, undo_button(draft.invoice.voucher))
    if draft.is_open:
        cancel_bill(ctx.actor, draft)
    card = said(_("{bill} is cancelled. Nothing was sold.").format(bill=draft))
    card.topic, card.changed = draft.reference, True
    return [card, *drop(unanswered(ctx.actor.member).filter(topic=draft.reference))]
