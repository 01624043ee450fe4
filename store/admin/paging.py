"""Paging through the books without counting all of them."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.views import ChangeList

PAGES_AHEAD = 20


class AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self)}+"


class Listing(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        """The heading gives the count only where it differs from the full one, which is never taken."""
        super().get_results(request)
        if not (self.query or self.get_filters_params()):
            self.full_result_count = self.result_count


class NearPages(Paginator):
    """Counts only a little past the page in view, so that a list takes no longer as the years go by."""

    def __init__(self, rows: QuerySet[Any], per_page: int, page: str) -> None:
        super().__init__(rows, per_page)
        self.rows, self.most = rows, ((int(page[:9]) if page.isdecimal() else 1) + PAGES_AHEAD - 1) * per_page

    @cached_property
    def count(self) -> int:
        found = self.rows.order_by().values("pk")[: self.most + 1].count()
        return AtLeast(self.most) if found > self.most else found
