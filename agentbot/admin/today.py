"""The admin's first page."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Model
from django.http import HttpRequest
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from agentbot.models import Reply
from billing.models import Bill
from billing.reports.drawer import drawer_now
from billing.reports.hours import busy_hours
from billing.reports.periods import Period
from billing.reports.running_low import running_low
from billing.reports.sales import TOP_ITEMS, invoices_in, sales_in, total_in
from billing.reports.shelves import expiring
from billing.reports.sums import signed
from khata.models import Mode, Party
from khata.selectors import balances, parties
from store.admin.base import admin_of
from store.admin.columns import page_link
from store.admin.products import NEEDS
from store.admin.viewer import chosen_shop, is_owning_member, viewer
from store.models import Movement, Product, Shop
from store.money import divide
from store.selectors.vouchers import stands

WEEK = timedelta(days=7)
EXPIRY_DAYS = 14
LISTED = 6


class Concern(NamedTuple):
    words: str
    rows: int
    url: str


def figures(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    shop, who, now = chosen_shop(request), viewer(request), timezone.localtime()
    if shop is None:
        return context
    today, drawer = now.date(), drawer_now(shop)
    shown_low = None if "low" in request.GET else LISTED
    (low, unlisted), going = running_low(shop, today, dormant=shown_low), expiring(shop, today, EXPIRY_DAYS)
    return context | {
        "shop": shop,
        "shops": who.shops,
        "is_owner": who.is_owner,
        "links": _links(request) if who.member and who.member.shop == shop else [],
        **_sales(shop, now, with_margin=who.is_owner),
        **_dues(shop, with_suppliers=who.is_owner),
        "drawer": drawer,
        "drawer_other_paise": drawer.expected_paise - drawer.opening_paise - drawer.cash.get("sales", 0),
        "low": low[:shown_low],
        "more_low": len(low) - len(low[:shown_low]) + unlisted,
        "expiring": going[:LISTED],
        "more_expiring": len(going[LISTED:]),
        "expiry_day": today + timedelta(days=EXPIRY_DAYS),
        "concerns": [concern for concern in _concerns(request, shop, now, drawer.open_bills) if concern.rows],
    }


def _links(request: HttpRequest) -> list[Any]:
    links = {"counter": _("Make a bill"), "receive": _("Receive stock"), "payment": _("Record a payment")}
    if is_owning_member(request) and not admin_of(Product).get_queryset(request).exists():
        links = {"import": _("Import your products"), "add_product": _("Add a product")} | links
    return [page_link(label, name) for name, label in links.items()]


def _sales(shop: Shop, now: datetime, *, with_margin: bool) -> dict[str, Any]:
    today, before = (Period(day, day) for day in (now.date(), now.date() - WEEK))
    sales = sales_in(shop, today)
    # A morning set against a whole day would always look like a fall.
    by_now = invoices_in(shop, before).filter(voucher__created_at__lte=now - WEEK)
    then_paise = by_now.aggregate(total=signed("total_paise"))["total"]
    return {
        "today": today,
        "before": before,
        "sales": sales,
        "then_paise": then_paise,
        "change_paise": sales.total_paise - then_paise,
        "before_paise": total_in(shop, before),
        "shows_margin": with_margin and any(item.amount_paise != item.uncosted_paise for item in sales.items),
        "by_mode": [(Mode(mode).label, paise) for mode, paise in sales.by_mode.items()],
        "top_items": sales.items[:TOP_ITEMS],
        **_chart(shop, today, before),
    }


def _chart(shop: Shop, *days: Period) -> dict[str, Any]:
    series = [{hour.hour: hour.total_paise for hour in busy_hours(shop, day)} for day in days]
    hours = [hour for each in series for hour in each]
    peak = max((paise for each in series for paise in each.values()), default=0)
    if not peak:
        return {}
    columns = [
        (hour, [(each.get(hour, 0), divide(100 * each.get(hour, 0), peak)) for each in series])
        for hour in range(min(hours), max(hours) + 1)
    ]
    return {"chart": columns, "peak_paise": peak}


def _dues(shop: Shop, *, with_suppliers: bool) -> dict[str, int]:
    owed = balances(shop)
    suppliers = set(parties(shop, Party.Kind.SUPPLIER).values_list("pk", flat=True))
    dues = [paise for pk, paise in owed.items() if with_suppliers or pk not in suppliers]
    return {
        "owed_paise": sum(paise for paise in dues if paise > 0),
        "owing_paise": -sum(paise for paise in dues if paise < 0),
    }


def _concerns(request: HttpRequest, shop: Shop, now: datetime, open_bills: int) -> list[Concern]:
    def url(model: type[Model], **query: Any) -> str:
        page = admin_of(model)
        whose = {f"{page.shop_path}__id__exact": shop.pk} if viewer(request).is_superuser else {}
        return f"{page.list_url()}?{urlencode(query | whose)}"

    def products(need: str) -> int:
        return NEEDS[need][1](shop).count()

    since = now.date() - WEEK
    found = Movement.objects.filter(voucher__shop=shop, voucher__day__gte=since, reason=Movement.Reason.FOUND)
    replies = admin_of(Reply)
    failed = replies.get_queryset(request).filter(replies.of_shop(shop.pk), status=Reply.Status.FAILED)
    rates_url = page_link("", "rates").url if is_owning_member(request) else url(Product, needs="rate")
    return [
        Concern(_("Products with no price"), products("price"), url(Product, needs="price")),
        Concern(_("Products with no GST rate"), products("rate") if shop.charges_gst else 0, rates_url),
        Concern(_("Products to count"), products("count"), url(Product, needs="count")),
        Concern(
            _("Sales of stock the books did not have, this past week"),
            found.filter(stands(), quantity_milli__gt=0).count(),
            url(Movement, reason__exact="found", voucher__day_from=since),
        ),
        Concern(
            _("Messages not delivered, this past week"),
            failed.filter(created_at__date__gte=since).count(),
            url(Reply, status__exact="failed", created_at_from=since),
        ),
        Concern(_("Open bills"), open_bills, url(Bill, status__exact="open")),
    ]
