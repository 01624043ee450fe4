"""Where khata and stock stand today, whatever the deck's period. A slide with nothing to show is None."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from billing.documents.figures import Chart, Column, Fact, Series, Slide, Table
from billing.reports import shelves
from billing.reports.ageing import BUCKET_ENDS, Ageing, ageing, bucket_names
from billing.reports.periods import Period
from billing.reports.running_low import ORDER_DAYS, Low, Shortages, running_low
from billing.reports.slides.wording import about, count, days, items, share, short
from store import units
from store.models import Shop
from store.money import rupees, worth

ROWS = 7  # as many as fit when every name takes two lines
EXPIRY_DAYS, IDLE_DAYS = 14, 30
OLD_FROM = 2  # the first ageing bucket that counts as old
OLD_DAYS = BUCKET_ENDS[OLD_FROM - 1]


@dataclass(frozen=True)
class Standing:
    today: date
    khata: Ageing
    value: shelves.StockValue
    low: Shortages
    expiring: list[shelves.Expiring]
    idle: list[shelves.Idle]

    @property
    def as_of(self) -> str:
        return _("As of {day}.").format(day=date_format(self.today, "j M Y"))

    @property
    def to_order(self) -> list[Low]:
        return [row for row in self.low.rows if row.order_milli]

    @property
    def expired(self) -> list[shelves.Expiring]:
        return [row for row in self.expiring if row.days_left < 0]

    @property
    def expiring_soon(self) -> list[shelves.Expiring]:
        return [row for row in self.expiring if row.days_left >= 0]


def standing_of(shop: Shop, today: date) -> Standing:
    return Standing(
        today=today,
        khata=ageing(shop, today),
        value=shelves.stock_value(shop),
        low=running_low(shop, today),
        expiring=shelves.expiring(shop, today, EXPIRY_DAYS),
        idle=shelves.dead_stock(shop, Period(today - timedelta(days=IDLE_DAYS - 1), today)),
    )


def khata_slide(now: Standing) -> Slide | None:
    khata = now.khata
    if not khata.parties:
        return None
    old = sum(khata.buckets[OLD_FROM:])
    if old:
        words = _("Customers owe {total}, and {share} of it is over {days} days old")
    else:
        words = _("Customers owe {total}, none of it over {days} days old")
    title = words.format(total=rupees(khata.total_paise), share=share(old, khata.total_paise), days=OLD_DAYS)
    stressed = tuple(range(OLD_FROM, len(khata.buckets))) if old else ()
    series = Series(_("Owed"), list(khata.buckets))
    chart = Chart("columns", _("Khata dues by age"), bucket_names(), [series], stressed=stressed)
    label = _("{name}, for up to {days}")
    facts = [
        Fact(rupees(row.total_paise), label.format(name=short(row.party.name, 24), days=days(max(row.oldest_days, 1))))
        for row in khata.parties[:4]
    ]
    note = _("Payments clear the oldest dues first. The largest khatas are on the right.")
    return Slide(_("Khata"), title, chart, facts, f"{now.as_of} {note}")


def health_slide(now: Standing) -> Slide | None:
    value = now.value
    if not value.products and not now.low.rows:
        return None
    out, low = ([row for row in now.low.rows if bool(row.stock_milli) == left] for left in (False, True))
    run_out = len(out) + now.low.unlisted
    states: dict[str, Sequence[shelves.Expiring | shelves.Idle]] = {
        _("Unsold for {days}").format(days=days(IDLE_DAYS)): now.idle,
        _("Expires within {days}").format(days=days(EXPIRY_DAYS)): now.expiring_soon,
        _("Expired"): now.expired,
    }
    whole = about(value.cost_paise) if value.cost_paise or not value.uncosted_products else _("unknown")
    rows = [[_("In stock"), count(value.products), whole, ""]]
    for state, many, short_of in ((_("Out of stock"), run_out, out), (_("Running low"), len(low), low)):
        rows.append([state, count(many), "", short(short_of[0].product.name) if short_of else ""])
    for state, goods in states.items():
        products = count(len({row.product.pk for row in goods}))
        costliest = short(max(goods, key=lambda row: row.cost_paise or 0).product.name) if goods else ""
        rows.append([state, products, _cost([row.cost_paise for row in goods]) if goods else "", costliest])
    columns = [
        Column(_("State"), 5, False),
        Column(_("Items"), 2),
        Column(_("At cost"), 4),
        Column(_("Look first at"), 8, False),
    ]

    if value.cost_paise:
        held = (
            _("Stock is worth at least {cost} at cost")
            if value.uncosted_products
            else _("Stock is worth {cost} at cost")
        )
    else:
        held = _("The shop has {items} in stock")
    gaps = (
        ngettext("{count} item has run out", "{count} items have run out", run_out) if out else _("nothing has run out")
    )
    title = _("{held}, and {gaps}").format(
        held=held.format(cost=whole, items=items(value.products)), gaps=gaps.format(count=count(run_out))
    )
    note = now.as_of
    if value.uncosted_products:
        unknown = _("The value leaves out stock of {items} with no known cost, which would sell for {retail}.")
        note += " " + unknown.format(items=items(value.uncosted_products), retail=about(value.uncosted_retail_paise))
    return Slide(_("Stock health"), title, Table(columns, rows), note=note)


def reorder_slide(now: Standing) -> Slide | None:
    wanted = now.to_order
    if not wanted:
        return None
    rows = []
    for row in wanted[:ROWS]:
        unit, order = row.product.unit, row.order_milli or 0
        rows.append(
            [
                short(row.product.name),
                units.quantity(row.stock_milli, unit),
                _daily(row),
                _lasts(row),
                units.quantity(order, unit),
                _cost([worth(row.product.cost_paise, order)]),
            ]
        )
    figures = (_("In stock"), _("Sells a day"), _("Lasts"), _("Order"), _("Will cost"))
    columns = [Column(_("Item"), 13, False), *(Column(heading, 4) for heading in figures)]
    title = ngettext("{name} needs ordering", "{count} items need ordering, {name} first", len(wanted))
    note = _("Orders cover {days} of sales (less for perishables) and clear the reorder level.")
    return Slide(
        _("Reorder"),
        title.format(count=count(len(wanted)), name=short(wanted[0].product.name)),
        Table(columns, rows),
        note=f"{now.as_of} {note.format(days=days(ORDER_DAYS))}{_more(len(wanted))}",
    )


def expiry_slide(now: Standing) -> Slide | None:
    if not now.expiring:
        return None
    if not now.expired:
        words = _("{soon} will expire within {days}")
    elif now.expiring_soon:
        words = _("{gone} expired, and {soon} will soon")
    else:
        words = _("{gone} expired on the shelf")
    title = words.format(gone=_goods(now.expired), soon=_goods(now.expiring_soon), days=days(EXPIRY_DAYS))
    rows = [
        [
            short(row.product.name),
            units.quantity(row.quantity_milli, row.product.unit),
            date_format(row.expires_on, "j M Y"),
            _("Expired") if row.days_left < 0 else days(row.days_left) if row.days_left else _("Last day"),
            _cost([row.cost_paise]),
        ]
        for row in now.expiring[:ROWS]
    ]
    figures = (_("Quantity"), _("Expires"), _("Time left"), _("At cost"))
    columns = [Column(_("Item"), 12, False), *(Column(heading, 4) for heading in figures)]
    return Slide(_("Expiry"), title, Table(columns, rows), note=now.as_of + _more(len(now.expiring)))


def _cost(costs: list[int | None]) -> str:
    known = sum(filter(None, costs))
    if None not in costs:
        return about(known)
    return _("over {cost}").format(cost=about(known)) if known else _("unknown")


def _goods(rows: list[shelves.Expiring]) -> str:
    if any(row.cost_paise is None for row in rows):
        return items(len({row.product.pk for row in rows}))
    return _("{cost} of stock").format(cost=_cost([row.cost_paise for row in rows]))


def _daily(row: Low) -> str:
    if not row.daily_milli:
        return "–"
    return units.quantity(round(row.daily_milli, -2) or row.daily_milli, row.product.unit)


def _lasts(row: Low) -> str:
    if not row.stock_milli:
        return _("Out")
    if row.cover_days is None:
        return "–"
    return days(row.cover_days) if row.cover_days else _("Under a day")


def _more(rows: int) -> str:
    return (
        " " + _("The first {shown} of {count} are shown.").format(shown=ROWS, count=count(rows)) if rows > ROWS else ""
    )
