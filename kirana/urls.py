from django.contrib import admin
from django.urls import path, re_path
from django.views.generic import RedirectView

from agentbot.health import health
from agentbot.telegram import webhook
from store.admin.signin import signin
from store.admin.site import site

admin.autodiscover()

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", site.urls),
    path("signin/<int:member_id>/<slug:token>/", signin, name="signin"),
    path(webhook.PATH, webhook.receive),
    re_path(r"^health(?:/(?P<check>\w*))?$", health),
]
