"""An open bill, held in memory under the shop's lock: read once, changed many times, saved once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from copy import copy
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _

from billing.models import Bill, BillLine
from billing.pricing import Quote, lines_of, quote
from billing.selectors.bills import held
from store.books import Actor, all_or_nothing, open_books
from store.errors import Refused
from store.models import Batch, Product
from store.selectors.catalogue import products_with_rates
from store.selectors.shelves import sellable
from store.services.rows import save_fields, save_rows


class Draft:
    """To change a line, put a changed copy in its place: a refused step goes back to the lines that it began with."""

    def __init__(self, actor: Actor, bill: Bill, *, is_new: bool = False) -> None:
        self.actor, self.bill = actor, bill
        self.lines = [] if is_new else lines_of(bill)
        self.products = {line.product_id: line.product for line in self.lines}
        self._saved = {line.pk: line for line in self.lines}

    def quote(self) -> Quote:
        return quote(self.bill, self.actor.shop, self.actor.today, self.lines)

    def fetch(self, product_ids: Iterable[int]) -> None:
        """Name all the goods first, and their rates, batches and holds take one query each."""
        if missing := set(product_ids) - self.products.keys():
            found = products_with_rates(self.actor.shop, missing)
            self.products |= {product.pk: product for product in found}
            self._forget_stock()

    def product(self, product: Product) -> Product:
        """As it stands now."""
        self.fetch([product.pk])
        if product.pk not in self.products:
            raise Refused(_("“{said}” is not in your catalogue.").format(said=product.name))
        return self.products[product.pk]

    @cached_property
    def shelf(self) -> dict[int, list[Batch]]:
        return sellable(self.products.values(), self.actor.today)

    @cached_property
    def held_elsewhere(self) -> dict[int, Counter[int | None]]:
        return held(self.products.values(), leaving_out=self.bill)

    def read_goods_again(self) -> None:
        """After a product, its rate or its batches were written to."""
        known, self.products = self.products, {}
        self.fetch(known)
        for line in self.lines:
            line.product = self.products[line.product_id]

    @contextmanager
    def step(self, *, writes: bool = False) -> Iterator[None]:
        """A refusal leaves the draft as it was. Say if the step also `writes` to the books, and they are too."""
        bill, lines = copy(self.bill), list(self.lines)
        try:
            with all_or_nothing(self.actor) if writes else nullcontext():
                yield
        except Refused:
            vars(self.bill).update(vars(bill))
            self.lines = lines
            if writes:
                self.read_goods_again()
            raise

    def save(self) -> None:
        if dropped := self._saved.keys() - {line.pk for line in self.lines}:
            BillLine.objects.filter(pk__in=dropped).delete()
        changed = [line for line in self.lines if line is not self._saved.get(line.pk)]
        save_rows(BillLine, changed, ["quantity_milli", "found_milli", "amount_paise", "discount_paise"])
        self.bill.member, self.bill.reminded = self.actor.member, False
        # Even a message that came late is timed by the clock that its questions use.
        self.bill.touched_at = timezone.now() if self.actor.update_id else self.actor.now
        save_fields(self.bill)

    def _forget_stock(self) -> None:
        for read in ("shelf", "held_elsewhere"):
            vars(self).pop(read, None)


_on_counter: ContextVar[Draft | None] = ContextVar("on_counter", default=None)


@contextmanager
def working_on(draft: Draft) -> Iterator[Draft]:
    """Each change to its bill inside this is made to the draft, which is saved at the end. Callers hold the lock."""
    if draft.bill.status == Bill.Status.CANCELLED:
        raise Refused(_("That bill was cancelled. Start a new one."))
    if draft.bill.status == Bill.Status.FINISHED:
        problem = _("That bill is already finished as {number}. Undo it, or start a new one.")
        raise Refused(problem.format(number=draft.bill.invoice.number))
    outer = _on_counter.set(draft)
    try:
        yield draft
    finally:
        _on_counter.reset(outer)
    draft.save()


def draft_of(bill: Bill) -> Draft | None:
    """If it is being worked on, and so is known to be open."""
    draft = _on_counter.get()
    return draft if draft and draft.bill is bill else None


@contextmanager
def changing(actor: Actor, bill: Bill) -> Iterator[Draft]:
    """One change to an open bill: a step of the draft being worked on, or else a whole piece of work."""
    if draft := draft_of(bill):
        with draft.step():
            yield draft
        return
    with open_books(actor):
        bill.refresh_from_db()
        with working_on(Draft(actor, bill)) as draft:
            yield draft
