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


def _page(title: Promise | str, icon: str, name: str, only: str = "") -> dict[str, Any]:
    """`only` names a test in store.admin.viewer. It hides the link; the page guards itself."""
    permission = {"permission": f"store.admin.viewer.{only}"} if only else {}
    return {"title": title, "icon": icon, "link": reverse_lazy(f"admin:{name}"), **permission}


def _list(title: Promise | str, icon: str, model: str, only: str = "") -> dict[str, Any]:
    return _page(title, icon, f"{model}_changelist", only)


UNFOLD = {
    "SITE_TITLE": "Kirana",
    "SITE_HEADER": "store.admin.viewer.shop_name",
    "SITE_SYMBOL": "storefront",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/kirana/icon.svg"}],
    "STYLES": ["/static/kirana/admin.css"],
    "SHOW_HISTORY": False,
    "DASHBOARD_CALLBACK": "agentbot.admin.today.figures",
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    _page(_("Today"), "today", "index"),
                    _page(_("Counter"), "point_of_sale", "counter", "is_member"),
                    _page(_("Documents"), "download", "documents", "is_owner"),
                    _page(_("Import"), "upload", "import", "is_owning_member"),
                ]
            },
            {
                "title": _("Sales"),
                "items": [
                    _list(_("Invoices"), "receipt_long", "billing_invoice"),
                    _list(_("Bills"), "shopping_basket", "billing_bill"),
                    _list(_("Day closes"), "lock_clock", "billing_dayclose"),
                ],
            },
            {
                "title": _("Stock"),
                "items": [
                    _list(_("Products"), "inventory_2", "store_product"),
                    _list(_("Purchases"), "local_shipping", "billing_purchase", "is_owner"),
                    _list(_("Batches"), "shelves", "store_batch"),
                    _list(_("Stock movements"), "swap_vert", "store_movement"),
                    _list(_("Price changes"), "sell", "store_pricechange"),
                    _list(_("Aliases"), "translate", "store_alias"),
                    _page(_("GST rates"), "percent", "rates", "is_owning_member"),
                ],
            },
            {
                "title": _("Books"),
                "items": [
                    _list(_("Khata"), "menu_book", "khata_party"),
                    _list(_("Money journal"), "currency_rupee", "khata_transfer"),
                    _list(_("Vouchers"), "history", "store_voucher"),
                ],
            },
            {
                "title": _("The bot and its people"),
                "items": [
                    _list(_("Conversations"), "chat", "agentbot_update"),
                    _list(_("Replies"), "outbox", "agentbot_reply"),
                    _list(_("Notes"), "sticky_note_2", "agentbot_note", "is_owner"),
                    _list(_("Schedules"), "schedule", "agentbot_schedule", "is_owner"),
                    _list(_("Members"), "group", "store_member", "is_owner"),
                    _list(_("Change log"), "fact_check", "admin_logentry", "is_owner"),
                ],
            },
        ]
    },
}
