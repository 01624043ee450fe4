"""One way to show a value, for lists, a record's facts and the tables under them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from store import units
from store.gst import percent
from store.money import rupees

Text = str | Promise
UNKNOWN = "–"


@dataclass(eq=False)
class Column:
    """Django's admin takes any callable that has these attributes."""

    short_description: Text
    value: Callable[[Any], object]
    admin_order_field: str | None = None
    owners_only: bool = False  # every stored cost and margin
    __name__ = "cell"

    def __call__(self, row: Any) -> str:
        value = self.value(row)
        if isinstance(value, datetime):
            return date_format(timezone.localtime(value), "j M Y, g:i A").replace(" ", "\N{NO-BREAK SPACE}")
        if isinstance(value, date):
            return date_format(value, "j M Y")
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        return UNKNOWN if value is None or value == "" else str(value)


@dataclass(frozen=True)
class Table:
    title: Text
    columns: Sequence[Column]
    rows: Iterable[Any]
    more_url: str = ""  # where the rest are, when these are only the latest


class Link(NamedTuple):
    label: Text
    url: str


def page_link(label: Text, name: str, *ids: int, **query: object) -> Link:
    """By name, so that a page can offer a form or a document from an app above its own."""
    url = reverse(f"admin:{name}", args=ids)
    return Link(label, f"{url}?{urlencode(query)}" if query else url)  # type: ignore[arg-type]


def read(row: Any, path: str) -> Any:
    for name in path.split("__"):
        row = getattr(row, name, None)
    return row


def field(title: Text, path: str, *, owners_only: bool = False) -> Column:
    return Column(title, lambda row: read(row, path), path, owners_only)


def choice(title: Text, name: str) -> Column:
    return Column(title, lambda row: getattr(row, f"get_{name}_display")(), name)


def amount(paise: int | None, per: str = "") -> str | None:
    return None if paise is None else rupees(paise) + per


def rate(basis_points: int | None) -> str | None:
    return None if basis_points is None else f"{percent(basis_points)}%"


def money(title: Text, path: str, *, per: str = "", owners_only: bool = False) -> Column:
    """`per` is the path to a unit, for a price by the kilo or litre."""

    def show(row: Any) -> str | None:
        return amount(read(row, path), units.per(read(row, per)) if per else "")

    return Column(title, show, path, owners_only)


def quantity(title: Text, path: str, *, unit: str) -> Column:
    def show(row: Any) -> str | None:
        milli = read(row, path)
        if milli is not None and read(row, unit) == units.PIECE:
            return _("{count} pc").format(count=units.plain(milli))
        return None if milli is None else units.quantity(milli, read(row, unit))

    return Column(title, show, path)


def url_of(record: Model) -> str:
    return reverse(f"admin:{record._meta.app_label}_{record._meta.model_name}_change", args=[record.pk])


def link_to(record: Model | None, text: object = None) -> str | None:
    if record is None:
        return None
    label = Truncator(str(record)).chars(40) if text is None else text
    return format_html('<a class="k-link" href="{}">{}</a>', url_of(record), label)


def link(title: Text, path: str) -> Column:
    return Column(title, lambda row: link_to(read(row, path)))
