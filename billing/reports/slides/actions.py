"""The few things worth doing, ranked by the rupees at stake."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from billing.documents.figures import Column, Slide, Table
from billing.reports.sales import Sales
from billing.reports.slides.standing import EXPIRY_DAYS, IDLE_DAYS, OLD_DAYS, OLD_FROM, Standing
from billing.reports.slides.wording import about, and_others, days
from store.money import worth

MOST = 5
WEEK = 7


@dataclass(frozen=True)
class Action:
    what: str
    why: str
    paise: int


def actions_for(sales: Sales, now: Standing) -> list[Action]:
    found = [
        _action(
            _("Collect from {names}"),
            _("Khata dues over {days} old").format(days=days(OLD_DAYS)),
            ((row.party.name, sum(row.buckets[OLD_FROM:])) for row in now.khata.parties),
        ),
        _action(
            _("Remind {names}"),
            _("Khata dues over a week old, before they turn {days}").format(days=days(OLD_DAYS)),
            ((row.party.name, sum(row.buckets[1:OLD_FROM])) for row in now.khata.parties),
        ),
        _action(
            _("Reorder {names}"),
            _("Sales that the next week would lose to empty shelves"),
            (
                (row.product.name, worth(row.product.price_paise, row.daily_milli * WEEK - row.stock_milli))
                for row in now.to_order
            ),
        ),
        _action(
            _("Sell off {names}"),
            _("Cost of stock that expires within {days}").format(days=days(EXPIRY_DAYS)),
            ((row.product.name, row.cost_paise) for row in now.expiring_soon),
        ),
        _action(
            _("Ask the supplier to take back {names}"),
            _("Cost of expired stock"),
            ((row.product.name, row.cost_paise) for row in now.expired),
        ),
        _action(
            _("Discount or return {names}"),
            _("Cost of stock unsold for {days}").format(days=days(IDLE_DAYS)),
            ((row.product.name, row.cost_paise) for row in now.idle),
        ),
        _action(
            _("Check the price of {names}"),
            _("Lost by selling below cost in this period"),
            ((item.name, -item.margin_paise) for item in sales.items if item.quantity_milli > 0),
        ),
    ]
    return sorted((action for action in found if action), key=lambda action: -action.paise)[:MOST]


def actions_slide(actions: list[Action]) -> Slide:
    if not actions:
        words = _("The books show no money at stake in old khatas, empty shelves, expiry or sales below cost.")
        return Slide(_("What to do"), _("Nothing needs urgent action"), words)
    title = ngettext(
        "One thing to do, with {most} at stake", "{count} things to do, the first with {most} at stake", len(actions)
    )
    columns = [Column(_("Action"), 10, False), Column(_("What the figure is"), 8, False), Column(_("At stake"), 3)]
    rows = [[action.what, action.why, about(action.paise)] for action in actions]
    note = _("The figures are of different kinds and may overlap, so they are not added up.") if actions[1:] else ""
    return Slide(_("What to do"), title.format(count=len(actions), most=rows[0][2]), Table(columns, rows), note=note)


def _action(what: str, why: str, stakes: Iterable[tuple[str, int | None]]) -> Action | None:
    by_name: Counter[str] = Counter()
    for name, paise in stakes:
        if paise and paise > 0:
            by_name[name] += paise
    names = [name for name, _paise in by_name.most_common()]
    return Action(what.format(names=and_others(names)), why, by_name.total()) if names else None
