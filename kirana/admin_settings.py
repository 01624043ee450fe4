"""Signing in, and the admin's menu."""

from datetime import timedelta
from typing import Any

from django.urls import reverse_lazy
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
LOGOUT_REDIRECT_URL = "admin:login"
PASSWORD_RESET_TIMEOUT = 15 * 60  # the life of a sign-in link

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Behind a proxy everyone shares an address, so that alone must not lock them all out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False


def _page(title: Promise | str, icon: str, model: str, **more: str) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(f"admin:{model}_changelist"), **more}


UNFOLD = {
    "SITE_TITLE": "Kirana",
    "SITE_HEADER": "store.admin.viewer.shop_name",
    "SITE_SYMBOL": "storefront",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/kirana/icon.svg"}],
    "STYLES": ["/static/kirana/admin.css"],
    "SHOW_HISTORY": False,
    "DASHBOARD_CALLBACK": "billing.admin.today.figures",
    "SIDEBAR": {
        "navigation": [
            {"items": [{"title": _("Today"), "icon": "today", "link": reverse_lazy("admin:index")}]},
            {
                "title": _("Counter"),
                "items": [
                    _page(_("Invoices"), "receipt_long", "billing_invoice"),
                    _page(_("Bills"), "shopping_basket", "billing_bill"),
                    _page(_("Day closes"), "point_of_sale", "billing_dayclose"),
                ],
            },
            {
                "title": _("Stock"),
                "items": [
                    _page(_("Products"), "inventory_2", "store_product"),
                    _page(_("Stock movements"), "swap_vert", "store_movement"),
                ],
            },
            {
                "title": _("Books"),
                "items": [
                    _page(_("Khata"), "menu_book", "khata_party"),
                    _page(_("Money journal"), "currency_rupee", "khata_transfer"),
                    _page(_("Vouchers"), "history", "store_voucher"),
                ],
            },
            {
                "title": _("People"),
                "items": [
                    _page(_("Conversations"), "chat", "agentbot_update"),
                    _page(_("Members"), "group", "store_member", permission="store.admin.viewer.is_owner"),
                ],
            },
        ]
    },
}
