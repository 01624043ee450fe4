"""Prices on a bill that the law forbids, or that an owner must agree to."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from billing.models import Bill, BillLine
from billing.pricing import Quote
from store.books import Actor
from store.checks import check_amount
from store.errors import Refused
from store.models import Batch
from store.money import divide, rupees, worth
from store.services.prices import check_mrp
from store.units import ONE, quantity


def review_prices(actor: Actor, bill: Bill, priced: Quote, shelf: dict[int, list[Batch]]) -> None:
    """The whole bill, with its discount shared out."""
    if priced.discount_paise > priced.subtotal_paise:
        problem = _("A discount of {discount} is more than the bill of {total}.")
        raise Refused(problem.format(discount=rupees(priced.discount_paise), total=rupees(priced.subtotal_paise)))
    check_amount(priced.total_paise, _("The bill"), zero=True)
    for each in priced.lines:
        if each.split.taxable < 0:
            problem = _("{name} is taxed on its printed price, so it cannot sell for less than that tax.")
            raise Refused(problem.format(name=each.line.product.name))
    review_lines(actor, bill, [(each.line, each.split.gross) for each in priced.lines], shelf)


def review_lines(
    actor: Actor, bill: Bill, charged: Sequence[tuple[BillLine, int]], shelf: dict[int, list[Batch]]
) -> None:
    """Ask once about all the lines that need it. The caller saves the bill, which remembers the answer."""
    listed = sum(line.listed_paise for line, _paise in charged)
    given = listed - sum(paise for _line, paise in charged)
    too_generous = not actor.member.is_owner and given * 10000 > listed * actor.shop.staff_discount_bp
    prices: dict[str, list[int]] = {}
    covered: Counter[int] = Counter()
    for_owner, for_staff = [], []
    for line, paise in charged:
        product, price = line.product, divide(paise * ONE, line.quantity_milli)
        if paise < 0:
            raise Refused(_("The discount on {name} is more than its price.").format(name=product.name))
        _keep_within_mrp(line)
        cut = paise < line.listed_paise
        cost = _unit_cost(line, shelf[product.pk])
        if paise == line.listed_paise:
            price = line.shelf_paise
        if cost is not None and price < cost and (cut or not product.loss_approved):
            words = _("{name} at {price} is below its cost of {cost}."), _("{name} at {price} is below cost.")
        elif too_generous and cut:
            words = (_("{name} at {price} is past the staff's discount limit."),) * 2
        else:
            continue
        covered[product.pk] += line.quantity_milli
        lowest, most = bill.approved_prices.get(str(product.pk), (price + 1, 0))
        if price < lowest or covered[product.pk] > most:
            name = f"{product.name} ({quantity(line.quantity_milli, product.unit)})"
            facts = {"name": name, "price": rupees(price), "cost": rupees(cost or 0)}
            for_owner.append(words[0].format(**facts))
            for_staff.append(words[1].format(**facts))
            prices[str(product.pk)] = [min(price, *prices.get(str(product.pk), [price])[:1]), covered[product.pk]]
    if prices:
        question = "\n".join([*for_owner, _("Sell at that price?")])
        actor.must_have_owner_confirm(f"bill-prices:{prices}", question, for_staff="\n".join(for_staff))
        bill.approved_prices = bill.approved_prices | prices


def _keep_within_mrp(line: BillLine) -> None:
    check_mrp(line.product.name, line.sold_at_paise, line.mrp_paise)
    # An amount a paisa over the packs' MRP rounds to a lawful unit price.
    if line.printed_paise is not None and line.full_paise > max(line.printed_paise, line.listed_paise):
        check_mrp(line.product.name, -(-line.full_paise * ONE // line.quantity_milli), line.mrp_paise)


def _unit_cost(line: BillLine, batches: Sequence[Batch]) -> int | None:
    """The cost of the very packs that will leave, or else the product's last known cost."""
    left, cost = line.quantity_milli, 0
    for batch in batches:
        if batch.mrp_paise == line.mrp_paise and batch.cost_paise is not None:
            part = min(left, batch.quantity_milli)
            cost += batch.cost_paise * part * ONE // batch.quantity_milli
            left -= part
    rest = worth(line.product.cost_paise, left * ONE) if left else 0
    return None if rest is None else divide(cost + rest, line.quantity_milli)
