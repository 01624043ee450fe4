"""Finding the list in a sheet: its header, what each column holds, and which rows are entries."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

from django.utils.translation import gettext as _

from store.errors import Refused
from store.importing.formulas import restore
from store.importing.headings import Heading, read_heading
from store.importing.report import Report, shown
from store.importing.sheets import TOP_ROWS, Sheet, read_sheets

IGNORE = "ignore"
MAX_COLUMNS = 200
MAX_CELL = 1000

# Each field's headings, as comma-separated groups. A heading in an earlier group beats one in a later group.
Fields = Mapping[str, Sequence[str]]

_TOTAL = re.compile(r"(?:(?:grand|sub|net|page)[ -]?)?(?:totals?|कुल|மொத்தம்)(?:[\W\d]|items?|products?|stock|value|qty)*")
_FOOTNOTE = re.compile(
    r"```|[-=_*]{3}|#\s|notes?\s*:|page \d|end of |(?:report )?(?:generated|printed|exported|prepared)\b|source\s*:"
)
_SPLIT_NUMBER = re.compile(r"\d,\d{3}(?:\.\d+)?(?:/-)?(?:,|$)")


@dataclass(frozen=True)
class Record:
    row: int
    cells: dict[str, str]  # by field, without the empty ones


@dataclass
class Table:
    sheet: Sheet
    header_row: int
    headings: list[Heading]
    columns: dict[str, Heading]
    mapped: set[Heading]  # those the owner named, which no guess may overrule

    @property
    def unread(self) -> list[Heading]:
        taken = {*self.columns.values(), *self.mapped}
        return [heading for heading in self.headings if heading.text and heading not in taken]

    def values(self, heading: Heading) -> list[str]:
        cells = (row[heading.at].strip() for row in self.sheet.rows[self.header_row :] if heading.at < len(row))
        return [cell for cell in cells if cell and cell != heading.text]

    def describe(self, report: Report) -> None:
        in_order = sorted(self.columns.items(), key=lambda column: column[1].at)
        read = ", ".join(f"{shown(heading.text)} → {field}" for field, heading in in_order)
        report.notes.append(_("Columns read: {columns}.").format(columns=read))
        if self.unread:
            report.notes.append(_("Columns not read: {columns}.").format(columns=_listed(self.unread)))

    def records(self, report: Report) -> Iterator[Record]:
        """The entries. Empty rows are passed over; totals, notes and rows with no name are reported."""
        header = self.sheet.rows[self.header_row - 1]
        after_total = False
        for number, row in enumerate(self.sheet.rows[self.header_row :], self.header_row + 1):
            filled = [text for cell in row if (text := cell.strip())]
            if not filled or row == header:
                continue
            cells = self._cells(number, row)
            first, whole = filled[0][:100].casefold(), " ".join(filled)
            label = cells.get("name", first)[:100].casefold()
            if "unit" not in cells and (_TOTAL.fullmatch(first) or _TOTAL.fullmatch(label)):
                report.skip(_("a total"), number, whole)
                after_total = True
            elif len(filled) == 1 and (after_total or _FOOTNOTE.match(first) or first.endswith(":")):
                report.skip(_("a note or a heading"), number, whole)
            elif "name" not in cells:
                report.skip(_("no name"), number, whole)
            else:
                self._check_width(number, row, len(header))
                if len(row) < min(self._usual_width, len(header)):
                    report.adjust(_("Fewer cells than the other rows; the rest are taken as empty"), number, whole)
                after_total = False
                yield Record(number, cells)

    def _cells(self, number: int, row: list[str]) -> dict[str, str]:
        cells = {}
        for field, heading in self.columns.items():
            if heading.at < len(row) and (text := row[heading.at].strip()):
                if len(text) > MAX_CELL:
                    problem = _("Row {row} has over {limit} letters under “{column}”. Shorten that cell.")
                    raise Refused(problem.format(row=number, limit=MAX_CELL, column=shown(heading.text)))
                cells[field] = restore(text)
        return cells

    @cached_property
    def _usual_width(self) -> int:
        return Counter(len(row) for row in self.sheet.rows[self.header_row - 1 :] if row).most_common(1)[0][0]

    def _check_width(self, number: int, row: list[str], width: int) -> None:
        """A separator inside a cell, as in 1,250 without quotes, shifts every later cell into the wrong column."""
        if not self.sheet.separator:
            return
        last = max(heading.at for heading in self.headings if heading.text)
        spills = any(cell.strip() for cell in row[max(last + 1, width - 1) :])
        if spills or (
            len(row) > max(width, self._usual_width) and _SPLIT_NUMBER.search(self.sheet.separator.join(row))
        ):
            problem = _("Row {row} has more cells than the header. Put quotes around any cell that holds “{mark}”.")
            raise Refused(problem.format(row=number, mark=self.sheet.separator))


def read_table(file: BinaryIO, fields: Fields, *, mapping: Mapping[str, str], sheet_name: str = "") -> Table:
    """`fields` must have a "name". `mapping` is the owner's word on what a column holds: heading to field."""
    known = {
        alias.replace(" ", ""): (field, rank)
        for field, groups in fields.items()
        for rank, group in enumerate(groups)
        for alias in group.split(",")
    }
    for field in mapping.values():
        if field not in (*fields, IGNORE):
            problem = _("“{field}” is not a field. Choose from: {fields}.")
            raise Refused(problem.format(field=shown(field), fields=", ".join([*fields, IGNORE])))
    told = {_plain(column): field for column, field in mapping.items()}

    def meanings(row: Sequence[str]) -> dict[Heading, tuple[str, int]]:
        found = {}
        for heading in _headings(row):
            if meaning := (told[text], -1) if (text := _plain(heading.text)) in told else known.get(heading.key):
                found[heading] = meaning
        return found

    def score(row: Sequence[str]) -> int:
        named = {field for field, _rank in meanings(row).values()}
        return len(named) + (len(fields) if "name" in named else 0)

    sheet, at = _choose_sheet(read_sheets(file, score), score, sheet_name, enough=len(fields) + 1)
    headings, found = _headings(sheet.rows[at]), meanings(sheet.rows[at])
    present = {_plain(heading.text) for heading in headings}
    if missing := [column for column in mapping if _plain(column) not in present]:
        problem = _("There is no column “{column}”. Row {row} has: {columns}.")
        raise Refused(problem.format(column=shown(missing[0]), row=at + 1, columns=_listed(headings)))
    table = Table(sheet, at + 1, headings, {}, {heading for heading, (_field, rank) in found.items() if rank < 0})
    _assign(table, found)
    if "name" not in table.columns:
        problem = _(
            "No column holds names. Row {row} has: {columns}. Add a header row, or name the column "
            "with --map 'Column=name'."
        )
        raise Refused(problem.format(row=at + 1, columns=_listed(headings)))
    return table


def parse_mapping(pairs: Sequence[str]) -> dict[str, str]:
    """From `Column=field`, as typed."""
    mapping = {}
    for pair in pairs:
        column, _equals, field = pair.rpartition("=")
        if not column.strip():
            raise Refused(_("Write “{pair}” as 'Column=field', like 'Daam=price'.").format(pair=shown(pair)))
        mapping[column.strip()] = field.strip().casefold()
    return mapping


def _choose_sheet(
    sheets: list[Sheet], score: Callable[[Sequence[str]], int], wanted: str, *, enough: int
) -> tuple[Sheet, int]:
    """The sheet, and the place of its header among the rows."""
    names = ", ".join(shown(sheet.name) for sheet in sheets)
    if wanted and not (sheets := [sheet for sheet in sheets if _plain(sheet.name) == _plain(wanted)]):
        raise Refused(_("There is no sheet “{name}”. The file has: {sheets}.").format(name=shown(wanted), sheets=names))
    headers = []
    for sheet in sheets:
        top = [(score(row), sum(map(bool, row)), -at) for at, row in enumerate(sheet.rows[:TOP_ROWS]) if any(row)]
        if top:
            headers.append((max(top)[0], sheet, -max(top)[2]))
    if not headers:
        raise Refused(_("The file is empty."))
    lists = [header for header in headers if header[0] > enough and any(map(any, header[1].rows[header[2] + 1 :]))]
    if len(lists) > 1:
        problem = _("Several sheets hold a list: {sheets}. Import one at a time with --sheet NAME.")
        raise Refused(problem.format(sheets=", ".join(shown(sheet.name) for _score, sheet, _at in lists)))
    return max(lists or headers, key=lambda header: header[0])[1:]


def _assign(table: Table, found: dict[Heading, tuple[str, int]]) -> None:
    """Give each field its best column. An empty column yields to a filled one; two equals are a question."""
    for field in dict.fromkeys(field for field, _rank in found.values() if field != IGNORE):
        standing = {
            heading: (rank >= 0, not table.values(heading), rank)
            for heading, (meaning, rank) in found.items()
            if meaning == field
        }
        best, *equals = [heading for heading in standing if standing[heading] == min(standing.values())]
        if rival := next((other for other in equals if table.values(other) != table.values(best)), None):
            raise two_columns(best, rival, field)
        table.columns[field] = best


def two_columns(one: Heading, other: Heading, field: str) -> Refused:
    facts = {"one": shown(one.text), "other": shown(other.text), "field": field}
    if _plain(one.text) == _plain(other.text):
        return Refused(_("Two columns are headed “{one}”. Rename or delete one of them.").format(**facts))
    problem = _("Both “{one}” and “{other}” could be the {field}. Choose one, as in --map '{one}={field}'.")
    return Refused(problem.format(**facts))


def _headings(row: Sequence[str]) -> list[Heading]:
    return [read_heading(at, text) for at, text in enumerate(row[:MAX_COLUMNS]) if text.strip()]


def _plain(text: str) -> str:
    return " ".join(text[:200].casefold().split())


def _listed(headings: Sequence[Heading]) -> str:
    return ", ".join(shown(heading.text, 40) for heading in headings[:40])
