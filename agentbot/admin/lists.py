"""Any list as a CSV file, as it is searched and filtered, with the columns of the whole-shop export."""

import csv
from dataclasses import replace
from io import TextIOWrapper
from tempfile import TemporaryFile
from typing import Any

from django.apps import apps
from django.contrib import messages
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Model, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from agentbot.admin.conversations import USAGE
from agentbot.cards import plain
from agentbot.models import Note, Reply, Schedule, Update
from billing.export.columns import Column, Table, moment, rupees, text, whole, yes_or_no
from billing.export.tables import TABLES
from billing.models import Bill
from store.admin.base import admin_of
from store.admin.log import details_of
from store.admin.site import site
from store.admin.viewer import viewer
from store.books import Actor
from store.importing.formulas import defuse
from store.models import Member, Shop
from store.redaction import without_secrets
from store.selectors.shops import keeper
from store.snapshot import snapshot

# The lists that the export has no file for.
COLUMNS: dict[type[Model], dict[str, Column]] = {
    Bill: {
        "bill": whole("token"),
        "name": text("name"),
        "status": text("status"),
        "time": moment("touched_at"),
        "member": text("member__name"),
        "invoice": text("invoice__number"),
        "total": rupees("invoice__total_paise"),
    },
    Member: {"name": text("name"), "role": text("role"), "joined": moment("joined_at"), "active": yes_or_no("active")},
    Note: {"note": text("text")},
    Schedule: {
        "report": text("report"),
        "every": text("every"),
        "day": whole("day"),
        "at": ("at", str),
        "state": text("state"),
        "in_chat": yes_or_no("by_chat"),
        "email": text("email"),
        "next": moment("next_due"),
    },
    Update: {
        "time": moment("received_at"),
        "member": text("member__name"),
        "channel": text("chat__channel"),
        "kind": text("kind"),
        "text": ("text", lambda said: defuse(without_secrets(said))),
        **{name: whole(total) for name, total in USAGE.items()},
    },
    Reply: {
        "time": moment("created_at"),
        "member": text("member__name"),
        "email": text("email"),
        "channel": text("chat__channel"),
        "text": ("html", lambda html: defuse(without_secrets(plain(html)))),
        "status": text("status"),
        "error": text("error"),
    },
    LogEntry: {
        "time": moment("action_time"),
        "member": text("user__member__name"),
        "change": text("object_repr"),
        "details": ("change_message", lambda message: defuse(details_of(message))),
    },
}


def _table(shop: Shop, rows: QuerySet[Any]) -> Table:
    model = rows.model
    if model in COLUMNS:
        table = Table(model._default_manager.filter(admin_of(model).of_shop(shop.pk)), COLUMNS[model])
    else:
        exported = (make(Actor(keeper(shop), via="admin")) for make in TABLES.values())
        table = next(table for table in exported if table.source.model is model)
    return replace(table, source=table.source.filter(pk__in=rows.order_by().values("pk")))


@site.page("csv/<slug:app>/<slug:model>/", "list_csv", owners_only=True)
def list_csv(request: HttpRequest, app: str, model: str) -> HttpResponseBase:
    listed = {each._meta.label_lower: each for each in apps.get_models() if site.is_registered(each)}
    if f"{app}.{model}" not in listed:
        raise Http404
    page, who = admin_of(listed[f"{app}.{model}"]), viewer(request)
    try:
        rows = None if page.query_problem(request) else page.get_changelist_instance(request).queryset
    except IncorrectLookupParameters:
        rows = None
    if rows is None:
        messages.error(request, _("That search or filter cannot be read, so nothing was downloaded."))
        return redirect(page.list_url())
    file = TextIOWrapper(TemporaryFile(), encoding="utf-8", newline="")  # noqa: SIM115 (the response closes it)
    writer = csv.writer(file)
    with snapshot():
        for at, shop in enumerate(who.shops):
            table = _table(shop, rows)
            whose = {"shop": defuse(str(shop))} if who.is_superuser else {}
            writer.writerows([] if at else [[*table.header, *whose]])
            writer.writerows([*row, *whose.values()] for row in table.rows())
    file.seek(0)
    name = f"{slugify(page.opts.verbose_name_plural)}-{timezone.localdate()}.csv"
    return FileResponse(file.detach(), as_attachment=True, filename=name, content_type="text/csv; charset=utf-8")
