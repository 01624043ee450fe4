"""Putting goods on an open bill, and taking them off."""

from collections import Counter
from copy import copy
from dataclasses import dataclass, replace
from operator import attrgetter

from django.utils.translation import gettext as _

from billing.errors import InsufficientStock, PriceUnknown, RateUnknown, Short
from billing.models import Bill, BillLine
from billing.services.drafts import Draft, changing
from billing.services.review import review_lines
from store.books import Actor
from store.checks import check_amount, check_quantity
from store.errors import Refused
from store.models import Product
from store.money import divide, rupees, spread
from store.services.prices import Prices, set_prices
from store.units import ONE

MAX_LINES = 300


@dataclass(frozen=True)
class Wanted:
    """A quantity, an amount's worth, or a quantity for an amount."""

    product: Product
    quantity_milli: int | None = None
    amount_paise: int | None = None
    rate_paise: int | None = None
    discount_paise: int | None = None
    discount_bp: int | None = None
    pack_paise: int | None = None  # "14 wala": picks between two MRPs on the shelf


def add_line(actor: Actor, bill: Bill, wanted: Wanted) -> None:
    with changing(actor, bill) as draft:
        _add(actor, draft, wanted)


def set_line(actor: Actor, bill: Bill, wanted: Wanted) -> None:
    """Change a line's quantity or terms; whatever is not given stays."""
    with changing(actor, bill) as draft:
        wanted = replace(wanted, product=draft.product(wanted.product))
        lines = _lines_with(draft, wanted.product)
        if not lines:
            return _add(actor, draft, wanted)
        # The same rice can be on the bill at two rates; only one of them is meant.
        rates = [line.rate_paise for line in lines]
        rate = wanted.rate_paise if wanted.rate_paise and wanted.rate_paise in rates else rates[-1]
        lines = [line for line in lines if line.rate_paise == rate]
        if wanted.quantity_milli is None and (wanted.amount_paise is None or not wanted.product.is_loose):
            wanted = replace(wanted, quantity_milli=sum(line.quantity_milli for line in lines))
            if wanted.rate_paise is None and wanted.amount_paise is None:
                wanted = replace(wanted, amount_paise=sum(line.amount_paise or 0 for line in lines) or None)
        if wanted.rate_paise is None:
            wanted = replace(wanted, rate_paise=rate)
        if wanted.discount_paise is None and wanted.discount_bp is None:
            off = sum(line.discount_paise for line in lines)
            wanted = replace(wanted, discount_paise=off, discount_bp=lines[-1].discount_bp)
        if wanted.pack_paise is None and len(lines) == 1 and lines[0].mrp_paise == wanted.product.mrp_paise:
            wanted = replace(wanted, pack_paise=lines[0].mrp_paise)
        draft.lines = [line for line in draft.lines if line not in lines]
        return _add(actor, draft, wanted, vouched_milli=sum(line.found_milli for line in lines))


def drop_line(actor: Actor, bill: Bill, product: Product, quantity_milli: int | None = None) -> None:
    """Take the product off, or only some of it."""
    with changing(actor, bill) as draft:
        lines = _lines_with(draft, product)
        on_bill = sum(line.quantity_milli for line in lines)
        if not on_bill:
            raise Refused(_("{name} is not on this bill.").format(name=product.name))
        left = check_quantity(quantity_milli, product.unit, product.name) if quantity_milli else on_bill
        for line in reversed(lines):
            off = min(left, line.quantity_milli)
            left -= off
            if off == line.quantity_milli:
                draft.lines.remove(line)
            elif off:
                line, kept = _to_change(draft, line), line.quantity_milli - off
                line.amount_paise = line.amount_paise and divide(line.amount_paise * kept, line.quantity_milli)
                line.discount_paise = divide(line.discount_paise * kept, line.quantity_milli)
                line.quantity_milli, line.found_milli = kept, max(line.found_milli - off, 0)


def _lines_with(draft: Draft, product: Product) -> list[BillLine]:
    return [line for line in draft.lines if line.product_id == product.pk]


def _to_change(draft: Draft, line: BillLine) -> BillLine:
    at = draft.lines.index(line)
    draft.lines[at] = copy(line)
    return draft.lines[at]


def _add(actor: Actor, draft: Draft, wanted: Wanted, *, vouched_milli: int = 0) -> None:
    product = draft.product(wanted.product)
    wanted = replace(wanted, product=product)
    _check_terms(wanted)
    if product.price_paise is None:
        _learn_price(actor, wanted)
        draft.read_goods_again()
    milli = _quantity(wanted)
    if actor.shop.charges_gst and product.rate_on(actor.today) is None:
        raise RateUnknown(product)

    lines = _pick_packs(actor, draft, wanted, milli, vouched_milli)
    weights = [line.quantity_milli for line in lines]
    amounts, discounts = spread(wanted.amount_paise or 0, weights), spread(wanted.discount_paise or 0, weights)
    for line, amount, discount in zip(lines, amounts, discounts, strict=True):
        line.rate_paise = None if wanted.rate_paise == line.shelf_paise else wanted.rate_paise
        line.amount_paise = None if wanted.amount_paise is None else amount
        line.discount_paise, line.discount_bp = discount, wanted.discount_bp or 0
        check_amount(line.full_paise, _("The line"), zero=True)
    review_lines(actor, draft.bill, [(line, line.net_paise) for line in lines], draft.shelf)
    for line in lines:
        _append_or_merge(draft, line)


def _check_terms(wanted: Wanted) -> None:
    if wanted.product.archived:
        raise Refused(_("{name} is no longer sold.").format(name=wanted.product.name))
    if wanted.amount_paise is not None:
        check_amount(wanted.amount_paise, _("The amount"))
    if wanted.rate_paise is not None:
        check_amount(wanted.rate_paise, _("The rate"))
    check_amount(wanted.discount_paise or 0, _("The discount"), zero=True)
    if not 0 <= (wanted.discount_bp or 0) <= 10000:
        raise Refused(_("A discount is between 0 and 100 percent."))


def _learn_price(actor: Actor, wanted: Wanted) -> None:
    """The first price that an unpriced product is sold at becomes its own."""
    price = wanted.rate_paise
    if price is None and wanted.amount_paise and (wanted.quantity_milli or not wanted.product.is_loose):
        price = divide(wanted.amount_paise * ONE, wanted.quantity_milli or ONE)
    if price is None:
        raise PriceUnknown(wanted.product)
    set_prices(actor, wanted.product, Prices(price_paise=price))


def _quantity(wanted: Wanted) -> int:
    product, milli = wanted.product, wanted.quantity_milli
    if milli is None and wanted.amount_paise:
        price = wanted.rate_paise or product.price_paise or 0
        milli = divide(wanted.amount_paise * ONE, price)
        if not product.is_loose and wanted.amount_paise % price:
            problem = _("{name} is {price} a packet, so {amount} is not a whole number of them. How many?")
            raise Refused(problem.format(name=product.name, price=rupees(price), amount=rupees(wanted.amount_paise)))
    if milli is None and product.is_loose:
        raise Refused(_("How much {name}? Say a weight, or an amount in rupees.").format(name=product.name))
    return check_quantity(ONE if milli is None else milli, product.unit, product.name)


def _pick_packs(actor: Actor, draft: Draft, wanted: Wanted, milli: int, vouched_milli: int) -> list[BillLine]:
    """One unsaved line for each MRP that it takes, oldest packs first."""
    product = wanted.product
    holds = draft.held_elsewhere[product.pk].copy()
    for line in _lines_with(draft, product):
        holds[line.mrp_paise] += line.quantity_milli - line.found_milli
    free: Counter[int | None] = Counter()
    prices = {product.mrp_paise: product.price_paise}
    for batch in draft.shelf[product.pk]:
        free[batch.mrp_paise] += batch.quantity_milli
        prices.setdefault(batch.mrp_paise, batch.price_paise or min(batch.mrp_paise or 0, product.price_paise or 0))
    on_shelf, on_bills = free.total(), holds.total()
    free.subtract(holds)
    free.setdefault(product.mrp_paise, 0)

    named = [mrp for mrp in prices if wanted.pack_paise and wanted.pack_paise in (mrp, prices[mrp])]
    lawful = [mrp for mrp in free if mrp is None or mrp >= (wanted.rate_paise or 0)]
    tiers = [mrp for mrp in dict.fromkeys([*named, *lawful, *free]) if mrp in prices]
    available = max(min(on_shelf - on_bills, sum(max(free[mrp], 0) for mrp in tiers)), 0)
    found = max(milli - available, 0)
    if found > vouched_milli:
        short = Short(product, milli, available, min(on_bills, on_shelf), product.stock_milli - on_shelf)
        if (shortage := InsufficientStock([short])).concern not in actor.granted:
            raise shortage

    lines, left = [], milli - found
    for mrp in tiers:
        part = min(left, max(free[mrp], 0))
        left -= part
        extra = found if mrp == product.mrp_paise else 0
        if part or extra:
            price = prices[mrp] or product.price_paise or 0
            lines.append(
                BillLine(
                    bill=draft.bill,
                    product=product,
                    quantity_milli=part + extra,
                    found_milli=extra,
                    mrp_paise=mrp,
                    shelf_paise=price,
                )
            )
    return lines


def _append_or_merge(draft: Draft, line: BillLine) -> None:
    terms = attrgetter("amount_paise", "mrp_paise", "shelf_paise", "rate_paise", "discount_bp")
    twin = next((other for other in _lines_with(draft, line.product) if terms(other) == terms(line)), None)
    if twin and line.amount_paise is None:
        twin = _to_change(draft, twin)
        twin.quantity_milli += line.quantity_milli
        twin.found_milli += line.found_milli
        twin.discount_paise += line.discount_paise
        check_quantity(twin.quantity_milli, line.product.unit, line.product.name)
    elif len(draft.lines) >= MAX_LINES:
        raise Refused(_("A bill takes at most {limit} lines. Finish it and start another.").format(limit=MAX_LINES))
    else:
        draft.lines.append(line)
