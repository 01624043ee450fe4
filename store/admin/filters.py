from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from django.contrib.admin import FieldListFilter, SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import DateTimeField, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from store.admin.columns import Text
from store.admin.viewer import Viewer, viewer

Narrow = Callable[[QuerySet[Any], Viewer], QuerySet[Any]]


def narrowing(label: Text, name: str, **ways: tuple[Text, Narrow]) -> type[SimpleListFilter]:
    """A filter whose choices are not one field's values."""

    class Narrowing(SimpleListFilter):
        title = label  # type: ignore[assignment]
        parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, str(words)) for value, (words, _narrow) in ways.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            way = ways.get(self.value() or "")
            return way[1](queryset, viewer(request)) if way else queryset

    return Narrowing


class DaysFilter(FieldListFilter):
    """From one Indian day to another, both included, whether the field holds a date or a moment."""

    template = "admin/days_filter.html"

    def expected_parameters(self) -> list[str | None]:
        return [f"{self.field_path}_from", f"{self.field_path}_to"]

    def choices(self, changelist: Any = None) -> Iterator[Any]:
        given: dict[Any, Any] = self.used_parameters
        for label, name in zip((_("From"), _("To")), self.expected_parameters(), strict=True):
            yield {"label": label, "name": name, "value": given.get(name, [""])[-1]}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        day = f"{self.field_path}__date" if isinstance(self.field, DateTimeField) else self.field_path
        for end, comparison in zip(self.choices(), ("gte", "lte"), strict=True):
            if end["value"]:
                try:
                    queryset = queryset.filter(**{f"{day}__{comparison}": date.fromisoformat(end["value"])})
                except ValueError as error:
                    raise IncorrectLookupParameters from error
        return queryset
