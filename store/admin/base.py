"""What every admin page shares: it only reads, and only what its viewer may see. Changes go through `acts`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.views.main import IGNORED_PARAMS, PAGE_VAR
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.admin import ModelAdmin

from store.admin.columns import UNKNOWN, Column, Link, Table, Text, field, link, link_to, read, url_of
from store.admin.filters import DaysFilter
from store.admin.paging import Listing, NearPages
from store.admin.site import site
from store.admin.viewer import viewer
from store.models import Member, Shop, Voucher
from store.selectors.catalogue import resolve

LATEST = 20
MAX_SEARCH = 100
# The same on every row that one voucher posted, so left out on that voucher's own page.
OF_VOUCHER = (field(gettext_lazy("When"), "voucher__created_at"), link(gettext_lazy("Voucher"), "voucher"))


class BookAdmin(ModelAdmin):
    shop_path = "shop"
    owners_only = False
    # For rows that reach their shop through a much longer table, or one in another order. Given a plain join,
    # SQLite starts from that table and reads all of it for each page.
    read_by_id = False

    columns: Sequence[Column] = ()  # of the list; the first one opens the record
    facts: Sequence[Column] = ()  # shown on the record's page, after its columns
    joins: Sequence[str] = ()  # whatever the columns reach through, so that a row costs no query
    day_path = ""
    choice_filters: Sequence[str] = ()
    linked_by: Sequence[str] = ()  # the ids that other pages narrow this list by
    linked_ordering: Sequence[str] = ("-pk",)  # that of those links' own indexes
    own_filters: Sequence[type[admin.SimpleListFilter]] = ()
    # A search also takes the words that a bill takes: "chini" finds the rows about Sugar.
    product_path = ""
    also_meant: Mapping[str, Callable[[Shop, str], Sequence[int]]] = {}  # the same for other paths
    change_list_template = "admin/list.html"

    actions = None
    ordering: ClassVar[tuple[str, ...]] = ("-pk",)
    list_per_page = 50
    show_full_result_count = False
    list_filter_submit = True
    show_facets = admin.ShowFacets.NEVER

    # Who sees what

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """Every list, record, related table, search and download starts here."""
        rows = super().get_queryset(request)
        who = viewer(request)
        if who.is_superuser:
            return rows.select_related(self.shop_path, *self.joins)
        if not who.member or not self.has_view_permission(request):
            return rows.none()
        rows = rows.filter(self.of_shop(who.member.shop_id))
        if not who.is_owner:
            rows = rows.filter(self.for_staff(who.member))
        return rows.select_related(*self.joins) if self.joins else rows

    def of_shop(self, shop_id: int) -> Q:
        ours = Q(**{self.shop_path: shop_id})
        return Q(Exists(self.model.objects.filter(ours, pk=OuterRef("pk")))) if self.read_by_id else ours

    def for_staff(self, member: Member) -> Q:
        """The shop's rows that this member of staff may see."""
        return Q()

    def visible(self, request: HttpRequest, columns: Iterable[Column]) -> list[Column]:
        return [column for column in columns if viewer(request).is_owner or not column.owners_only]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """Only the page's own filters. Django allows any local field, and `?cost_paise__gt=` would tell a cost."""
        if lookup in self.linked_by or (lookup == f"{self.shop_path}__id__exact" and viewer(request).is_superuser):
            return bool(re.fullmatch(r"[0-9]{1,15}", value))
        days = [f"{self.day_path}_from", f"{self.day_path}_to"] if self.day_path else []
        own = [each.parameter_name for each in self.own_filters]
        return lookup in [*days, *own, *(f"{name}__exact" for name in self.choice_filters)]

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return viewer(request).is_owner if self.owners_only else viewer(request).is_admitted

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    # The list

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        shop = [field(_("Shop"), self.shop_path)] if viewer(request).is_superuser else []
        return [*self.visible(request, self.columns), *shop]

    def get_ordering(self, request: HttpRequest) -> Any:
        # The books are indexed by shop and day, so this spares sorting a shop's whole history for one page.
        if any(link in request.GET for link in self.linked_by):
            return self.linked_ordering
        by_day = self.day_path.endswith("day") and not self.read_by_id
        return (f"-{self.day_path}", "-pk") if by_day else self.ordering

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[Listing]:
        return Listing

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **kwargs: Any
    ) -> Any:
        """A list with no date does not grow by the day, so it is counted in full."""
        if self.day_path:
            return NearPages(queryset, per_page, request.GET.get(PAGE_VAR, ""))
        return super().get_paginator(request, queryset, per_page, *args, **kwargs)

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        days = [(self.day_path, DaysFilter)] if self.day_path else []
        shops = [self.shop_path] if viewer(request).is_superuser else []
        return [*days, *self.own_filters, *self.choice_filters, *shops]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        found, duplicates = super().get_search_results(request, queryset, search_term)
        readers = {self.product_path: _products_meant} if self.product_path else {}
        for path, meant in {**readers, **self.also_meant}.items() if search_term.strip() else ():
            if ids := [pk for shop in viewer(request).shops for pk in meant(shop, search_term)]:
                found |= queryset.filter(pk__in=self.model.objects.filter(**{f"{path}__in": ids}).values("pk"))
        return found, duplicates

    def query_problem(self, request: HttpRequest) -> str:
        for name, values in request.GET.lists():
            if len(values) > 10 or any(len(value) > MAX_SEARCH or "\0" in value for value in values):
                return _("A search or filter is plain text of at most {limit} characters.").format(limit=MAX_SEARCH)
            is_djangos = name in (*IGNORED_PARAMS, PAGE_VAR, "e")
            if not is_djangos and not all(self.lookup_allowed(name, value, request) for value in values):
                return _("This list has no such filter, so all of it is shown.")
        return ""

    def list_forms(self, member: Member) -> list[Link]:
        return []

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        if problem := self.query_problem(request):
            messages.error(request, problem)
            return redirect(self.list_url())
        who = viewer(request)
        links = self.list_forms(who.member) if who.member else []
        if who.is_owner:
            url = reverse("admin:list_csv", args=[self.opts.app_label, self.opts.model_name])
            links.append(Link(_("Download CSV"), f"{url}?{request.GET.urlencode()}"))
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(request, {"title": title, "links": links, **(extra_context or {})})

    def list_url(self, **lookup: int) -> str:
        url = reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        return f"{url}?{urlencode(lookup)}" if lookup else url

    # One record

    def the_record(self, request: HttpRequest, object_id: str) -> Any:
        """Another shop's record looks exactly like one that does not exist."""
        record = self.get_object(request, object_id)
        if record is None:
            raise Http404
        return record

    def heading(self, record: Any) -> str:
        return str(record)

    def documents_for(self, record: Any) -> list[Link]:
        return []

    def forms_for(self, record: Any) -> list[Link]:
        """Offered only to members of the record's own shop."""
        return []

    def tables(self, request: HttpRequest, record: Any) -> list[Table]:
        return []

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            raise PermissionDenied
        record = self.the_record(request, object_id)
        heading = self.heading(record)
        columns = [*self.get_list_display(request), *self.visible(request, self.facts)]
        facts = [(column.short_description, column(record)) for column in columns]
        if facts[0][1] == heading:
            del facts[0]
        member = viewer(request).member
        at_home = member is not None and read(record, self.shop_path) == member.shop
        context = {
            "opts": self.opts,
            "links": [*self.documents_for(record), *(self.forms_for(record) if at_home else [])],
            "title": heading,
            "facts": [(name, shown) for name, shown in facts if shown != UNKNOWN],
            "tables": [self._filled(request, table) for table in self.tables(request, record)],
        }
        return site.show(request, "record", **context)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Django would show the log here to anyone who can see the record, and it may name a cost."""
        return redirect(url_of(self.the_record(request, object_id)))

    def _filled(self, request: HttpRequest, table: Table) -> dict[str, Any]:
        columns = self.visible(request, table.columns)
        rows = [[(column.short_description, column(row)) for column in columns] for row in table.rows]
        return {"title": table.title, "rows": rows, "more_url": table.more_url}

    # As a table on another record's page

    def of_voucher(self, voucher: Voucher) -> dict[str, int] | None:
        """The lookup for this model's part in a voucher. It is how `store` shows the apps above it."""
        return {"voucher": voucher.pk} if "voucher" in self.linked_by else None

    def as_table(self, request: HttpRequest, title: Text = "", **lookup: int) -> Table:
        rows = list(self.get_queryset(request).filter(**lookup).order_by("-pk")[: LATEST + 1])
        first, *rest = (column for column in self.columns if not ("voucher" in lookup and column in OF_VOUCHER))
        opens = Column(first.short_description, lambda row: link_to(row, first(row)))
        more_url = self.list_url(**lookup) if len(rows) > LATEST else ""
        return Table(title or capfirst(str(self.opts.verbose_name_plural)), [opens, *rest], rows[:LATEST], more_url)


def _products_meant(shop: Shop, words: str) -> Sequence[int]:
    found = resolve(shop, words)
    return () if found.verdict == "none" else found.ids


def admin_of(model: type[Model]) -> Any:
    return site.get_model_admin(model)
