from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.sites import UnfoldAdminSite

from store.admin.viewer import viewer


class ShopSite(UnfoldAdminSite):
    """Membership lets a person in. Django's groups and permissions play no part."""

    index_title = _("Today")
    index_template = "admin/today.html"
    login_template = "admin/password_login.html"

    def has_permission(self, request: HttpRequest) -> bool:
        return viewer(request).is_admitted


site = ShopSite()
