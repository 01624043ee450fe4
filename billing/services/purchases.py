"""Buying: a delivery with its invoice and payment, and goods sent back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from billing.errors import RateUnknown
from billing.models import Purchase, PurchaseLine
from khata.models import Account, Party
from khata.selectors import of_party
from khata.services.entries import approve_payout, till_for
from khata.services.transfers import transfer
from store.books import Actor, open_books, write_voucher
from store.checks import check_amount, check_quantity, check_text
from store.errors import Incomplete, Refused
from store.gst import financial_year
from store.models import Movement, Product, Voucher
from store.money import divide, rupees, spread
from store.selectors.rates import rates_on
from store.services.movements import cost_taken
from store.services.shelves import listed, take_off_shelf
from store.services.stock import Arrival, receive_stock

ROUND_OFF_PAISE = 100  # suppliers round their invoices too


@dataclass(frozen=True)
class Terms:
    """What the supplier's invoice says beyond its lines, and what was paid on the spot."""

    supplier: Party | None = None
    number: str = ""
    discount_paise: int = 0
    discount_bp: int = 0
    plus_gst: bool = False  # the lines are before tax
    total_paise: int | None = None
    paid_paise: int | None = None
    mode: str = ""  # given with no amount, the whole invoice was paid


def take_delivery(actor: Actor, arrivals: Sequence[Arrival], terms: Terms = Terms()) -> Voucher:
    """With no supplier and no payment, only the stock is entered."""
    with open_books(actor) as shop:
        number = check_text(terms.number.upper(), _("The invoice's number"), 40)
        _question_repeated_number(actor, terms.supplier, number)
        costs = _line_costs(actor, arrivals, terms)
        arrivals = [replace(arrival, cost_paise=cost) for arrival, cost in zip(arrivals, costs, strict=True)]
        voucher = receive_stock(actor, arrivals, note=number)
        paying = terms.paid_paise or terms.mode
        if not (terms.supplier or number or paying):
            return voucher
        total = terms.total_paise if None in costs else sum(filter(None, costs))
        total = total or (None if terms.supplier else terms.paid_paise)
        if not total:
            raise Incomplete(_("What did this delivery cost in all?"))
        purchase = Purchase.objects.create(
            shop=shop,
            voucher=voucher,
            supplier=terms.supplier,
            number=number,
            total_paise=check_amount(total, _("The total")),
        )
        rates = rates_on((each.product for each in arrivals), voucher.day)
        PurchaseLine.objects.bulk_create(
            PurchaseLine(
                purchase=purchase,
                product=each.product,
                quantity_milli=each.quantity_milli,
                free_milli=each.free_milli,
                amount_paise=each.cost_paise,
                rate_bp=rates[each.product.pk],
            )
            for each in arrivals
        )
        _post_money(actor, voucher, terms, total)
        return voucher


def send_back(
    actor: Actor,
    supplier: Party,
    goods: Sequence[tuple[Product, int]],
    *,
    credit_paise: int | None = None,
    note: str = "",
) -> Voucher:
    """The packs nearest expiry go. The supplier credits their cost, unless another amount was agreed."""
    with open_books(actor) as shop:
        summary = _("Sent back to {name}: {goods}").format(name=supplier.name, goods=listed(goods))
        actor.staff_must_ask(f"send-back:{supplier.pk}:{listed(goods)}:{credit_paise}", f"{summary}?")
        voucher = write_voucher(actor, Voucher.Kind.SENT_BACK, summary, note=note)
        costs = [cost_taken(take_off_shelf(voucher, *line, Movement.Reason.SENT_BACK)) for line in goods]
        if credit_paise is None and None in costs:
            raise Incomplete(
                _("I do not know what those cost. How much will {name} credit?").format(name=supplier.name)
            )
        total = check_amount(sum(filter(None, costs)) if credit_paise is None else credit_paise, _("The credit"))
        weights = [cost or 0 for cost in costs] if all(costs) else [milli for _product, milli in goods]
        purchase = Purchase.objects.create(shop=shop, voucher=voucher, sign=-1, supplier=supplier, total_paise=total)
        PurchaseLine.objects.bulk_create(
            PurchaseLine(
                purchase=purchase,
                product=product,
                quantity_milli=milli,
                amount_paise=amount,
                rate_bp=product.rate_on(voucher.day),
            )
            for (product, milli), amount in zip(goods, spread(total, weights), strict=True)
        )
        transfer(voucher, Account.Kind.PURCHASES, supplier, total)
        return voucher


def _question_repeated_number(actor: Actor, supplier: Party | None, number: str) -> None:
    same = actor.shop.purchases.filter(number=number, voucher__reversal=None).select_related("voucher")
    for earlier in same.filter(of_party(supplier, "supplier") if supplier else Q(supplier=None)) if number else ():
        # Suppliers start their numbers again each April.
        if financial_year(earlier.voucher.day) == financial_year(actor.today):
            question = _("Invoice {number} was already entered on {day}. Enter it again?")
            facts = {"number": number, "day": date_format(earlier.voucher.day, "j M")}
            actor.must_confirm(f"repeat:{earlier.voucher_id}", question.format(**facts))


def _line_costs(actor: Actor, arrivals: Sequence[Arrival], terms: Terms) -> list[int | None]:
    """Each line's share of the invoice, so that they add up to it with no paisa lost."""
    for arrival in arrivals:
        check_quantity(arrival.quantity_milli, arrival.product.unit, arrival.product.name)
    known = [check_amount(each.cost_paise, _("The cost")) for each in arrivals if each.cost_paise is not None]
    off = check_amount(terms.discount_paise, _("The discount"), zero=True) + divide(
        sum(known) * terms.discount_bp, 10000
    )
    if not 0 <= off < max(sum(known), 1) and terms.total_paise is None:
        raise Refused(_("That discount is more than the goods cost."))
    shares = iter(spread(off, known))
    costs = [None if each.cost_paise is None else each.cost_paise - next(shares) for each in arrivals]
    if terms.plus_gst:
        rates = rates_on((each.product for each in arrivals), actor.today)
        costs = [cost and _with_gst(each.product, cost, rates) for each, cost in zip(arrivals, costs, strict=True)]
    if terms.total_paise is None:
        return costs

    total, so_far = check_amount(terms.total_paise, _("The total")), sum(filter(None, costs))
    if None in costs:
        if so_far >= total:
            problem = _("The lines with a cost already come to {lines}, and the total is only {total}.")
            raise Refused(problem.format(lines=rupees(so_far), total=rupees(total)))
        return [total - so_far if cost is None and costs.count(None) == 1 else cost for cost in costs]
    if abs(total - so_far) > ROUND_OFF_PAISE:
        question = _("The lines come to {lines}, but the total is {total}. Go by the total?")
        actor.must_confirm(f"total:{so_far}:{total}", question.format(lines=rupees(so_far), total=rupees(total)))
    return list(spread(total, [cost or 0 for cost in costs]))


def _with_gst(product: Product, paise: int, rates: dict[int, int | None]) -> int:
    rate = rates[product.pk]
    if rate is None:
        raise RateUnknown(product)
    return paise + divide(paise * rate, 10000)


def _post_money(actor: Actor, voucher: Voucher, terms: Terms, total: int) -> None:
    paid = (total if terms.mode else 0) if terms.paid_paise is None else terms.paid_paise
    check_amount(paid, _("The payment"), zero=True)
    till = till_for(actor, terms.mode or Account.Kind.CASH)
    if terms.supplier:
        transfer(voucher, terms.supplier, Account.Kind.PURCHASES, total)
        if paid:
            approve_payout(actor, terms.supplier, paid)
            transfer(voucher, till, terms.supplier, paid)
    elif paid == total:
        transfer(voucher, till, Account.Kind.PURCHASES, total)
    elif paid:
        problem = _("{paid} was paid against {total}. Which supplier's account takes the difference?")
        raise Incomplete(problem.format(paid=rupees(paid), total=rupees(total)))
