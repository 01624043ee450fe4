from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from store.admin.site import site
from store.signin import link_holder, use_up_links


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def signin(request: HttpRequest, member_id: int, token: str) -> HttpResponse:
    """A GET only shows the button, because chat apps fetch links to preview them."""
    member = link_holder(member_id, token)
    if member and member.user and request.method == "POST":
        if use_up_links(member.user):
            login(request, member.user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("admin:index")
        member = None
    context = {**site.each_context(request), "title": _("Sign in"), "member": member}
    return render(request, "admin/signin.html", context, status=200 if member else 410)
