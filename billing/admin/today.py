"""The admin's first page."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from billing.reports.drawer import TOP_ITEMS
from billing.reports.periods import named_period
from billing.reports.sales import sales_in
from billing.selectors.bills import open_bills
from khata.models import Account, Mode
from khata.selectors import account_balance, balances
from store.admin.viewer import viewer


def figures(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    who = viewer(request)
    shops = list(who.shops)
    if not shops:
        return context
    shop = next((shop for shop in shops if str(shop.pk) == request.GET.get("shop")), shops[0])
    today = named_period("today", timezone.localdate())
    sales = sales_in(shop, today)
    costed = any(item.amount_paise != item.uncosted_paise for item in sales.items)
    return context | {
        "shop": shop,
        "shops": shops,
        "today": today,
        "sales": sales,
        "shows_margin": who.is_owner and costed,
        "by_mode": [(Mode(mode).label, paise) for mode, paise in sales.by_mode.items()],
        "top_items": sales.items[:TOP_ITEMS],
        "cash_paise": account_balance(shop, Account.Kind.CASH),
        "owed_paise": sum(paise for paise in balances(shop).values() if paise > 0),
        "open_bills": open_bills(shop).count(),
    }
