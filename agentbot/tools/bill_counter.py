"""One call's work on one bill, and the questions that it raises."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Ask, Card, Option, escape
from agentbot.dispatch import ask_about
from agentbot.models import Question
from agentbot.questions import drop, reask, unanswered
from agentbot.toolbox import Context
from agentbot.tools.arguments import read_discount
from agentbot.tools.bill_cards import finished_cards, open_card
from agentbot.tools.bill_items import Item, Order, ask_about_item
from agentbot.tools.product import ask_rate
from billing.errors import CustomerUnknown, RateUnknown
from billing.models import Invoice
from billing.services.bills import set_buyer, set_discount
from billing.services.drafts import Draft
from billing.services.sales import finish_bill
from khata.models import Mode, Party
from khata.selectors import recent_customers, resolve_party
from khata.services.parties import find_or_open_khata
from store.errors import Refused
from store.money import rupees


class AtCounter:
    def __init__(self, ctx: Context, draft: Draft) -> None:
        self.ctx, self.draft, self.bill = ctx, draft, draft.bill
        self.asks, self.not_applied = list[Ask](), ""
        self.invoice: Invoice | None = None
        # What still has to happen once a question is answered.
        self.rest: Arguments = {
            key: ctx.arguments[key] for key in ("discount", "total", "then") if key in ctx.arguments
        }
        self.rest["bill"] = self.bill.reference
        self.leave = Option(_("Leave it"), "bill", {"bill": self.bill.reference}, declines=True)

    def name_customer(self, words: str) -> None:
        """Only a khata needs a known person; otherwise the name just labels the bill."""
        actor, bill = self.ctx.actor, self.bill
        on_khata = bill.keep_change or any(tender["mode"] == Mode.KHATA for tender in bill.tenders)
        words = words or (bill.name if on_khata and not bill.party_id else "")
        if not words:
            return
        found = resolve_party(actor.shop, words, Party.Kind.CUSTOMER)
        if found.verdict == "match":
            set_buyer(actor, bill, party=actor.shop.parties.get(pk=found.ids[0]))
            return
        set_buyer(actor, bill, name=words)
        if on_khata:
            with self._asking({"customer": words}), self.draft.step(writes=True):
                set_buyer(actor, bill, party=find_or_open_khata(actor, words))

    def put_on(self, items: list[Item]) -> None:
        order = Order(self.ctx.actor, self.draft, items)
        for item, as_given in zip(items, self.ctx.arguments.get("items") or [], strict=True):
            with self._asking({"items": [as_given]}, item):
                order.put_on_bill(item)

    def give_discount(self, discount: str, total: int | None) -> None:
        paise, bp = read_discount(discount) if discount else (0, 0)
        if not self._is_held_up():
            with self._asking({}):
                set_discount(self.ctx.actor, self.bill, paise=paise, bp=bp, total_paise=total)
            return
        # An agreed total is for the whole order, so it waits; a discount holds for whatever is there.
        self.not_applied = (
            _("The agreed total of {total}").format(total=rupees(total)) if total is not None else _("The discount")
        )
        if total is None:
            with suppress(Refused):
                set_discount(self.ctx.actor, self.bill, paise=paise, bp=bp)
                self.not_applied = ""

    def finish(self) -> None:
        if not self._is_held_up():
            with self._asking({}), self.draft.step(writes=True):
                self.invoice = finish_bill(self.ctx.actor, self.bill)

    def cards(self) -> list[Card]:
        """Once the draft is saved."""
        if self.invoice:
            return [*finished_cards(self.ctx.actor, self.invoice), *(drop(self._questions) if self._questions else ())]
        card = open_card(self.ctx.actor, self.bill, self.draft.quote(), asking=bool(self.asks))
        if self.not_applied:
            card.html += "\n" + escape(_("{what} is not applied yet.").format(what=self.not_applied))
        if "then" in self.rest and any(map(self._is_unseen, self._questions)):
            card.html += "\n" + escape(_("Not finished, because a question above is still open."))
        if answered := self.ctx.answering:
            # The message's other questions move to the new card, so that none is overlooked.
            card.asks = reask(self._questions.filter(update=answered.update_id))
        card.asks += self.asks
        return [card]

    @contextmanager
    def _asking(self, arguments: Arguments, item: Item | None = None) -> Iterator[None]:
        ctx, again = self.ctx, self.rest | arguments
        try:
            yield
        except Refused as problem:
            if item:
                self.asks.append(ask_about_item(ctx, problem, again, item, self.leave))
            elif isinstance(problem, CustomerUnknown):
                grants, customers = sorted(ctx.actor.granted), recent_customers(ctx.shop)
                names = [Option(each.name, "bill", again | {"customer": each.reference}, grants) for each in customers]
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

    @cached_property
    def _questions(self) -> QuerySet[Question]:
        return unanswered(self.ctx.actor.member).filter(topic=self.bill.reference)

    def _is_unseen(self, question: Question) -> bool:
        return question.asked_at > self.ctx.update.received_at and question.update_id != self.ctx.update.pk

    def _is_held_up(self) -> bool:
        """A bill is not finished short of something that the same message asked for, or of a question not yet seen."""
        raised_by = [self.ctx.update.pk, *([self.ctx.answering.update_id] if self.ctx.answering else [])]
        return bool(self.asks) or any(each.update_id in raised_by or self._is_unseen(each) for each in self._questions)
