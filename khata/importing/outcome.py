"""Previewing and applying a sheet, and telling what became of each row."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from khata.importing.parties import import_parties, plan_parties
from khata.importing.sheet import Sheet
from store.books import Actor
from store.importing import report
from store.importing.product_list import ProductList
from store.importing.products import import_products, plan_products


class Row(NamedTuple):
    number: int
    name: str
    outcome: str  # added, changed, unchanged or skipped
    why: str


@dataclass(frozen=True)
class Report:
    headline: str
    found: report.Report

    @property
    def changes(self) -> bool:
        return self.found.changes

    @property
    def notes(self) -> list[str]:
        """About the whole file, such as the columns read."""
        return self.found.notes

    def summary(self, limit: int = 8) -> list[str]:
        """At most `limit` lines: one for each cause, with its first row, and then the notes that are short."""
        lines = []
        for cause, remarks in self.found.groups():
            line = _("{cause}: row {row}, {detail}")
            if len(remarks) > 1:
                line = _("{cause}: {count:,} rows, like row {row}, {detail}")
            first = remarks[0]
            lines.append(line.format(cause=cause, count=len(remarks), row=first.row, detail=report.shown(first.detail)))
        lines += [report.shown(note, 160) for note in reversed(self.notes)]
        if len(lines) > limit > 1:
            return [*lines[: limit - 1], _("and {count:,} more").format(count=len(lines) - limit + 1)]
        return lines[:limit]

    @cached_property
    def rows(self) -> list[Row]:
        used, reasons = self.found.used, defaultdict(list)
        for cause, remarks in self.found.adjusted.items():
            for number, detail in remarks:
                name = used[number][0] if number in used else detail
                rest = "" if detail == name else detail.removeprefix(f"{report.shown(name)}: ")
                reasons[number].append(f"{cause}: {rest}" if rest else cause)
        rows = [Row(number, name, outcome, ". ".join(reasons[number])) for number, (name, outcome) in used.items()]
        for cause, remarks in self.found.skipped.items():
            rows += [Row(number, detail, report.SKIPPED, cause) for number, detail in remarks]
        return sorted(rows)


def preview(actor: Actor, sheet: Sheet) -> Report:
    """Writes nothing."""
    entries = sheet.entries
    plan = plan_products(actor, entries) if isinstance(entries, ProductList) else plan_parties(actor, entries)
    return Report(plan.summary(), plan.report)


def apply(actor: Actor, sheet: Sheet) -> Report:
    """All or nothing, as the books stand now. Applied again, it adds no stock or balance twice."""
    entries = sheet.entries
    plan = import_products(actor, entries) if isinstance(entries, ProductList) else import_parties(actor, entries)
    return Report(plan.summary(), plan.report)
