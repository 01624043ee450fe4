from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from unfold.sites import UnfoldAdminSite

from store.admin.viewer import viewer


class ShopSite(UnfoldAdminSite):
    """Membership lets a person in. Django's groups and permissions play no part."""

    index_title = _("Today")
    index_template = "admin/today.html"
    login_template = "admin/password_login.html"

    def __init__(self) -> None:
        super().__init__()
        self.pages: list[URLPattern] = []

    def has_permission(self, request: HttpRequest) -> bool:
        return viewer(request).is_admitted

    def extra_urls(self) -> list[URLPattern]:
        return self.pages

    def page[View: Callable[..., HttpResponseBase]](
        self, route: str, name: str, *, owners_only: bool = False
    ) -> Callable[[View], View]:
        """Add a page that belongs to no one list."""

        def add(view: View) -> View:
            def guarded(request: HttpRequest, **ids: Any) -> HttpResponseBase:
                try:
                    if owners_only and not viewer(request).is_owner:
                        raise PermissionDenied(_("Only an owner can open this page."))
                    return view(request, **ids)
                except PermissionDenied as problem:
                    response = self.show(request, "refused", title=_("Not allowed"), problem=str(problem))
                    response.status_code = 403
                    return response

            self.pages.append(path(route, self.admin_view(guarded), name=name))
            return view

        return add

    def show(self, request: HttpRequest, template: str, **facts: Any) -> TemplateResponse:
        return TemplateResponse(request, f"admin/{template}.html", {**self.each_context(request), **facts})


site = ShopSite()
