"""What sold, what it earned, how it was paid for, when, and the tax on it. A slide with nothing to show is None."""

from datetime import time
from itertools import pairwise

from django.db.models import Count, Q
from django.utils.formats import time_format
from django.utils.translation import gettext as _

from billing.documents.figures import Chart, Fact, Series, Slide
from billing.reports.hours import busy_hours
from billing.reports.periods import Period
from billing.reports.sales import Sales, invoices_in, lines_in
from billing.reports.slides.wording import about, bills, count, items, share, short
from billing.reports.sums import signed
from khata.models import Mode
from store import gst, units
from store.models import Shop
from store.money import divide, rupees

TOP = 8
BILL_SIZES_PAISE = (0, 100_00, 250_00, 500_00, 1000_00)


def best_sellers_slide(sales: Sales) -> Slide | None:
    sold = [item for item in sales.items if item.amount_paise > 0]
    if not sold:
        return None
    top, whole = sold[:TOP], sum(item.amount_paise for item in sold)
    words = _("{name} sold most: {amount}, or {share} of sales") if sold[1:] else _("Only {name} sold, for {amount}")
    first = top[0]
    title = words.format(
        name=short(first.name), amount=about(first.amount_paise), share=share(first.amount_paise, whole)
    )
    series = Series(_("Sales"), [item.amount_paise for item in top])
    chart = Chart("bars", _("Top items by sales"), [short(item.name) for item in top], [series], stressed=(0,))
    facts = [
        Fact(units.quantity(first.quantity_milli, first.unit), _("sold of {name}").format(name=short(first.name))),
        Fact(share(sum(item.amount_paise for item in top), whole), _("of sales came from the items shown")),
        Fact(count(len(sold)), _("different items sold") if sold[1:] else _("item sold")),
    ]
    return Slide(_("Best sellers"), title, chart, facts)


def margin_slide(shop: Shop, period: Period, sales: Sales) -> Slide | None:
    if sales.total_paise <= 0:
        return None
    ranked = sorted((item for item in sales.items if item.margin_paise), key=lambda item: -item.margin_paise)
    if not ranked:
        return _uncosted_slide(sales)
    lines = lines_in(shop, period).filter(cost_paise__isnull=False)
    costed = lines.aggregate(value=signed("taxable_paise"))["value"]
    top, margin = ranked[:TOP], sales.margin_paise
    if margin > 0:
        title = _("The margin was {margin}, and {name} earned most").format(
            margin=about(margin), name=short(top[0].name)
        )
    else:
        title = _("Goods sold for {loss} less than they cost").format(loss=about(-margin))
    series = Series(_("Margin"), [item.margin_paise for item in top])
    chart = Chart("bars", _("Top items by margin"), [short(item.name) for item in top], [series], stressed=(0,))
    facts = [Fact(about(margin), _("gross margin"))]
    if costed > 0:
        facts.append(Fact(share(margin, costed), _("of the sales whose cost is known")))
    if lost := -sum(item.margin_paise for item in ranked if item.margin_paise < 0):
        facts.append(Fact(about(lost), _("lost on items sold below cost")))
    if sales.uncosted_paise > 0:
        facts.append(Fact(about(sales.uncosted_paise), _("of sales have no known cost, and are left out")))
    note = _("Margin is sales less the cost of the goods, before rent, wages and other expenses.")
    if sales.tax_paise:
        note += " " + _("Both are without GST.")
    return Slide(_("Margin"), title, chart, facts, note)


def payments_slide(sales: Sales) -> Slide | None:
    ways = sorted(sales.by_mode.items(), key=lambda way: -way[1])
    taken = {str(Mode(mode).label): paise for mode, paise in ways if paise > 0}
    if not taken:
        return None
    whole, (first, most) = sum(taken.values()), next(iter(taken.items()))
    words = _("{share} of sales went on khata") if ways[0][0] == Mode.KHATA else _("{mode} brought in {share} of sales")
    labels = [f"{mode} · {share(paise, whole)}" for mode, paise in taken.items()]
    chart = Chart("ring", _("Sales by way of payment"), labels, [Series(_("Sales"), list(taken.values()))])
    facts = [Fact(rupees(paise), str(Mode(mode).label)) for mode, paise in ways if paise]
    note = _("Net of refunds. Money collected on old khatas is not a sale, and is left out.")
    return Slide(_("Payments"), words.format(mode=first, share=share(most, whole)), chart, facts, note)


def hours_slide(shop: Shop, period: Period) -> Slide | None:
    hours = busy_hours(shop, period)
    if not hours:
        return None
    peak, quiet = max(hours, key=lambda hour: (hour.bills, hour.total_paise)), min(hours, key=lambda hour: hour.bills)
    title = _("The counter is busiest from {start} to {end}, with {share} of bills").format(
        start=_clock(peak.hour), end=_clock(peak.hour + 1), share=share(peak.bills, sum(hour.bills for hour in hours))
    )
    labels, series = [_clock(hour.hour) for hour in hours], Series(_("Bills"), [hour.bills for hour in hours])
    chart = Chart("columns", _("Bills by hour"), labels, [series], money=False, stressed=(hours.index(peak),))
    facts = [Fact(bills(peak.bills), _("in the busiest hour")), Fact(about(peak.total_paise), _("billed in that hour"))]
    if quiet.bills < peak.bills:
        facts.append(Fact(_clock(quiet.hour), _("is the quietest hour")))
    return Slide(_("Busy hours"), title, chart, facts)


def bill_sizes_slide(shop: Shop, period: Period, sales: Sales) -> Slide | None:
    if not sales.bills:
        return None
    largest = BILL_SIZES_PAISE[-1]
    bands = {
        (_("{low} to {high}") if low else _("Under {high}")).format(low=rupees(low), high=rupees(high)): Q(
            total_paise__gte=low, total_paise__lt=high
        )
        for low, high in pairwise(BILL_SIZES_PAISE)
    }
    bands[_("{low} and over").format(low=rupees(largest))] = Q(total_paise__gte=largest)
    invoices = invoices_in(shop, period).filter(sign=1)
    found = invoices.aggregate(**{f"band{at}": Count("pk", filter=band) for at, band in enumerate(bands.values())})
    counts = list(found.values())
    usual, billed = counts.index(max(counts)), sales.total_paise + sales.returns_paise
    average = about(divide(billed, sales.bills))
    chart = Chart("columns", _("Bills by size"), list(bands), [Series(_("Bills"), counts)], False, (usual,))
    facts = [
        Fact(average, _("average bill")),
        Fact(share(counts[usual], sales.bills), _("of bills are of the commonest size")),
    ]
    title = _("The average bill was {average}, over {bills}").format(average=average, bills=bills(sales.bills))
    return Slide(_("Bill size"), title, chart, facts)


def gst_slide(shop: Shop, period: Period) -> Slide | None:
    lines = lines_in(shop, period).filter(rate_bp__isnull=False)
    rows = list(
        lines.values("rate_bp")
        .annotate(value=signed("taxable_paise"), halves=signed("cgst_paise") * 2, whole=signed("igst_paise"))
        .order_by("rate_bp")
    )
    taxes = {row["rate_bp"] or 0: tax for row in rows if (tax := row["halves"] + row["whole"])}
    if not taxes:
        return None
    total, top = sum(taxes.values()), max(taxes, key=taxes.__getitem__)
    if total <= 0:
        words = _("Returns took back {back} more GST than sales brought")
    elif len(taxes) == 1:
        words = _("GST on sales was {total}, all of it at {rate}%")
    else:
        words = _("GST on sales was {total}, with the largest part at {rate}%")
    labels = [f"{gst.percent(rate)}%" for rate in taxes]
    chart = Chart("columns", _("GST by rate"), labels, [Series(_("GST"), list(taxes.values()))])
    figures = {
        _("taxable sales"): sum(row["value"] for row in rows if row["rate_bp"]),
        _("exempt sales"): sum(row["value"] for row in rows if not row["rate_bp"]),
        _("each of CGST and {state}").format(state=gst.state_tax_name(shop.state)): sum(r["halves"] for r in rows) // 2,
        "IGST": sum(row["whole"] for row in rows),
    }
    title = words.format(total=rupees(total), back=rupees(-total), rate=gst.percent(top))
    note = _("Tax charged, less credit notes. Input credit is not taken off, so this is not the tax to pay.")
    return Slide(
        _("GST"), title, chart, [Fact(rupees(paise), label) for label, paise in figures.items() if paise], note
    )


def _uncosted_slide(sales: Sales) -> Slide | None:
    uncosted = sorted((item for item in sales.items if item.uncosted_paise > 0), key=lambda item: -item.uncosted_paise)
    if not uncosted:
        return None
    top, amount = uncosted[:TOP], about(sum(item.uncosted_paise for item in uncosted))
    series = Series(_("Sales"), [item.uncosted_paise for item in top])
    chart = Chart("bars", _("Top items with no known cost"), [short(item.name) for item in top], [series])
    title = _("The margin is unknown on {amount} of sales").format(amount=amount)
    note = _("Give the cost of these first, and later decks will show what each item earns.")
    return Slide(_("Margin"), title, chart, [Fact(items(len(uncosted)), _("sold with no known cost"))], note)


def _clock(hour: int) -> str:
    return time_format(time(hour % 24), "g A")
