"""Past trading days, entered through the same services as the counter's own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from random import Random

from django.utils.translation import gettext as _

from billing.demo.opening import owner_at
from billing.demo.stockroom import Stockroom
from billing.models import Invoice
from billing.payments import Tender
from billing.services.bills import set_buyer, set_discount, set_payment, start_bill
from billing.services.closing import close_day
from billing.services.drafts import Draft, working_on
from billing.services.lines import Wanted, add_line
from billing.services.returns import Back, take_back
from billing.services.sales import finish_bill
from billing.services.undo import undo
from khata.models import Account, Mode, Party
from khata.selectors import account_balance, balance, balances, parties
from khata.services.cashbook import enter_cash, open_drawer
from khata.services.entries import take_payment
from store.books import Actor, open_books
from store.models import Shop
from store.planner import analyse_written
from store.units import ONE, PIECE

Event = tuple[time, Callable[[Actor], object]]

# How busy each hour is, from 7 in the morning.
FOOTFALL = dict(enumerate((5, 9, 9, 6, 4, 3, 2, 1, 2, 4, 7, 11, 12, 8), start=7))
BASKETS = {1: 46, 2: 30, 3: 14, 4: 6, 7: 4}
MODES = {Mode.CASH: 44, Mode.UPI: 42, Mode.KHATA: 14}
FLOAT_PAISE = 2_000_00
BIG_BASKET = 4
# The README's conversation starts from this customer owing nothing.
SETTLES_UP = "Ramesh"


class History:
    """The same days always give the same trade. To add a kind of entry, add a method and give it a time in `_plan`."""

    def __init__(self, shop: Shop, days: Sequence[date]) -> None:
        self.shop, self.days = shop, days
        self.dice = Random(0)
        self.stockroom = Stockroom(shop)
        self.customers = list(parties(shop, Party.Kind.CUSTOMER).order_by("pk"))
        self.last_paid: Invoice | None = None

    def write(self, progress: Callable[[Sequence[date]], Iterable[date]]) -> None:
        for count, day in enumerate(progress(self.days), 1):
            owner = owner_at(self.shop, day, time(0))
            with open_books(owner):
                for clock, act in sorted(self._plan(day), key=lambda event: event[0]):
                    act(replace(owner, at=owner.now.replace(hour=clock.hour, minute=clock.minute)))
            if count.bit_count() == 1:  # each time that the history has doubled
                analyse_written()

    def _plan(self, day: date) -> list[Event]:
        dice, days_left = self.dice, (self.days[-1] - day).days
        # Weekends are busier, and so is the week after payday.
        bills = dice.randint(13, 18) + 6 * (day.weekday() >= 5) + 2 * (day.day <= 7)
        plan: list[Event] = [(time(6, 40), self.stockroom.restock), (time(21, 45), self._close)]
        plan += [(self._moment(), self._sell) for _bill in range(bills)]
        plan.append((self._moment(), self._collect))
        plan += [(time(15, 30), self._spend), (time(14, 30), self._bank)]
        if days_left % 3 == 1:
            plan.append((time(13, 5), self.stockroom.pay_a_supplier))
        if days_left % 4 == 1:
            plan.append((time(17, 10), self._take_back))
        if days_left % 6 == 2:
            plan.append((self._moment(), self._sell_by_mistake))
        if day == self.days[0]:
            plan.append((time(6, 30), lambda owner: open_drawer(owner, FLOAT_PAISE)))
        if not days_left:
            plan.append((time(21, 15), self._settle_up))
            plan.append((time(21, 20), lambda owner: self.stockroom.receive_short_dated(owner, day + timedelta(1))))
        return plan

    def _moment(self) -> time:
        return time(self._pick(FOOTFALL), self.dice.randrange(60))

    def _pick(self, weights: dict[int, int]) -> int:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def _sell(self, owner: Actor) -> Invoice | None:
        basket = self.stockroom.basket(self.dice, self._pick(BASKETS))
        if not basket:
            return None
        with working_on(Draft(owner, start_bill(owner), is_new=True)) as draft:
            return self._check_out(owner, draft, basket)

    def _check_out(self, owner: Actor, draft: Draft, basket: list[Wanted]) -> Invoice:
        bill = draft.bill
        draft.fetch(wanted.product.pk for wanted in basket)
        for wanted in basket:
            add_line(owner, bill, wanted)
        mode = self.dice.choices(list(MODES), list(MODES.values()))[0]
        if len(basket) >= BIG_BASKET:
            mode = self.dice.choice((mode, mode, Mode.CARD))
            if self.dice.random() < 0.3:
                set_discount(owner, bill, bp=200)
        if mode == Mode.KHATA:
            customer = self.dice.choice(self.customers)
            limit = customer.credit_limit_paise
            if limit and balance(customer) + sum(line.full_paise for line in draft.lines) + 100 > limit:
                mode = Mode.UPI
            set_buyer(owner, bill, party=customer)
        if mode != owner.shop.default_payment:
            set_payment(owner, bill, [Tender(mode)])
        invoice = finish_bill(owner, bill)
        if mode != Mode.KHATA:
            self.last_paid = invoice
        return invoice

    def _sell_by_mistake(self, owner: Actor) -> None:
        if invoice := self._sell(owner):
            agreed = replace(owner, granted=frozenset({f"undo:{invoice.voucher_id}"}))
            undo(agreed, invoice.voucher, reason=_("Billed by mistake"))
            self.last_paid = None

    def _take_back(self, owner: Actor) -> None:
        if self.last_paid and (line := self.last_paid.lines.first()):
            back = Back(line.product, ONE if line.unit == PIECE else None, damaged=self.dice.random() < 0.3)
            take_back(owner, self.last_paid, [back], reason=_("Damaged") if back.damaged else _("Wrong item"))
            self.last_paid = None

    def _collect(self, owner: Actor) -> None:
        """One of those who owe most pays it all, or a round part of it."""
        owed = +balances(self.shop)
        debtors = sorted((each for each in self.customers if owed[each.pk]), key=lambda each: -owed[each.pk])
        if debtors:
            customer = self.dice.choice(debtors[:4])
            due = owed[customer.pk]
            amount = self.dice.choice((due, due // 200_00 * 100_00 or due))
            take_payment(owner, customer, amount, mode=self.dice.choice((Mode.CASH, Mode.UPI)))

    def _settle_up(self, owner: Actor) -> None:
        for customer in self.customers:
            if customer.name == SETTLES_UP and (due := balance(customer)) > 0:
                take_payment(owner, customer, due, mode=Mode.CASH)

    def _spend(self, owner: Actor) -> None:
        if owner.today.day == 10:
            enter_cash(owner, "expense", self.dice.randint(110, 160) * 10_00, what=_("Electricity"), mode=Mode.UPI)
        elif self.dice.random() < 0.7:
            what, tens = self.dice.choice(((_("Tea"), 3), (_("Tea"), 4), (_("Carry bags"), 12), (_("Tempo fare"), 15)))
            enter_cash(owner, "expense", tens * 10_00, what=what)

    def _bank(self, owner: Actor) -> None:
        spare = (account_balance(self.shop, Account.Kind.CASH) - FLOAT_PAISE) // 1_000_00 * 1_000_00
        if spare >= 4_000_00 and owner.today.weekday() < 5:
            enter_cash(owner, "deposit", spare)

    def _close(self, owner: Actor) -> None:
        slip = self.dice.choice((-50, -20, -10, -5, 5, 10)) * 100 if self.dice.random() < 0.25 else 0
        close_day(owner, counted_paise=account_balance(self.shop, Account.Kind.CASH) + slip)
