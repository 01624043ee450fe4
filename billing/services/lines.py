"""Putting goods on an open bill, and taking them off."""

from collections import Counter
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from billing.errors import InsufficientStock, PriceUnknown, RateUnknown, Short
from billing.models import Bill, BillLine
from billing.selectors.bills import held
from billing.services.bills import changing
from billing.services.review import review_lines
from store.books import Actor
from store.checks import check_amount, check_quantity
from store.errors import Refused
from store.models import Batch, Product
from store.money import divide, rupees, spread
from store.selectors.shelves import sellable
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
    with changing(actor, bill):
        _add(actor, bill, wanted)


def set_line(actor: Actor, bill: Bill, wanted: Wanted) -> None:
    """Change a line's quantity or terms; whatever is not given stays."""
    with changing(actor, bill):
        lines = list(bill.lines.filter(product=wanted.product))
        if not lines:
            return _add(actor, bill, wanted)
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
        bill.lines.filter(pk__in=[line.pk for line in lines]).delete()
        return _add(actor, bill, wanted, vouched_milli=sum(line.found_milli for line in lines))


def drop_line(actor: Actor, bill: Bill, product: Product, quantity_milli: int | None = None) -> None:
    """Take the product off, or only some of it."""
    with changing(actor, bill):
        lines = bill.lines.filter(product=product)
        on_bill = sum(line.quantity_milli for line in lines)
        if not on_bill:
            raise Refused(_("{name} is not on this bill.").format(name=product.name))
        left = check_quantity(quantity_milli, product.unit, product.name) if quantity_milli else on_bill
        for line in lines.order_by("-pk"):
            off = min(left, line.quantity_milli)
            left -= off
            if off == line.quantity_milli:
                line.delete()
            elif off:
                kept = line.quantity_milli - off
                line.amount_paise = line.amount_paise and divide(line.amount_paise * kept, line.quantity_milli)
                line.discount_paise = divide(line.discount_paise * kept, line.quantity_milli)
                line.quantity_milli, line.found_milli = kept, max(line.found_milli - off, 0)
                line.save()


def _add(actor: Actor, bill: Bill, wanted: Wanted, *, vouched_milli: int = 0) -> None:
    product = wanted.product
    product.refresh_from_db()
    _check_terms(wanted)
    if product.price_paise is None:
        _learn_price(actor, wanted)
    milli = _quantity(wanted)
    if actor.shop.charges_gst and product.rate_on(actor.today) is None:
        raise RateUnknown(product)

    shelf = sellable([product], actor.today)
    lines = _pick_packs(actor, bill, wanted, shelf[product.pk], milli, vouched_milli)
    weights = [line.quantity_milli for line in lines]
    amounts, discounts = spread(wanted.amount_paise or 0, weights), spread(wanted.discount_paise or 0, weights)
    for line, amount, discount in zip(lines, amounts, discounts, strict=True):
        line.rate_paise = None if wanted.rate_paise == line.shelf_paise else wanted.rate_paise
        line.amount_paise = None if wanted.amount_paise is None else amount
        line.discount_paise, line.discount_bp = discount, wanted.discount_bp or 0
        check_amount(line.full_paise, _("The line"), zero=True)
    review_lines(actor, bill, [(line, line.net_paise) for line in lines], shelf)
    for line in lines:
        _save_or_merge(bill, line)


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


def _pick_packs(
    actor: Actor, bill: Bill, wanted: Wanted, batches: list[Batch], milli: int, vouched_milli: int
) -> list[BillLine]:
    """One unsaved line for each MRP that it takes, oldest packs first."""
    product = wanted.product
    holds = held([product])[product.pk]
    free: Counter[int | None] = Counter()
    prices = {product.mrp_paise: product.price_paise}
    for batch in batches:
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
                    bill=bill,
                    product=product,
                    quantity_milli=part + extra,
                    found_milli=extra,
                    mrp_paise=mrp,
                    shelf_paise=price,
                )
            )
    return lines


def _save_or_merge(bill: Bill, line: BillLine) -> None:
    terms = ("product", "mrp_paise", "shelf_paise", "rate_paise", "discount_bp")
    twin = bill.lines.filter(amount_paise=None, **{term: getattr(line, term) for term in terms}).first()
    if twin and line.amount_paise is None:
        line.pk = twin.pk
        line.quantity_milli += twin.quantity_milli
        line.found_milli += twin.found_milli
        line.discount_paise += twin.discount_paise
        check_quantity(line.quantity_milli, line.product.unit, line.product.name)
    elif bill.lines.count() >= MAX_LINES:
        raise Refused(_("A bill takes at most {limit} lines. Finish it and start another.").format(limit=MAX_LINES))
    line.save()
