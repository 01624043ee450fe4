"""Finding the list in a sheet: its header, what each column holds, and which rows are entries."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from store.errors import Refused
from store.importing.cells import uses_decimal_comma
from store.importing.doubts import SeveralSheets, UnclearColumn
from store.importing.formulas import restore
from store.importing.headings import Heading
from store.importing.report import Report, shown
from store.importing.sheets import TOP_ROWS, Sheet
from store.importing.vocabulary import IGNORE, MAX_COLUMNS, Vocabulary, headings_of, plain

MAX_CELL = 1000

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

    def settle_decimal_mark(self, fields: Sequence[str], report: Report) -> bool:
        """Whether these fields' figures have a comma for the point."""
        figures = (text for field in fields if field in self.columns for text in self.values(self.columns[field]))
        if comma := self.sheet.separator not in ("", ",") and uses_decimal_comma(figures):
            report.notes.append(_("A comma is read as the decimal point: 44,50 is 44.50."))
        return comma

    def records(self, report: Report, *, keep: Callable[[str], bool] | None = None) -> Iterator[Record]:
        """The entries. Empty rows are passed over; totals, notes and rows with no name are reported.

        `keep` picks the section headings that the caller wants too.
        """
        header = self.sheet.rows[self.header_row - 1]
        after_total = False
        for number, row in enumerate(self.sheet.rows[self.header_row :], self.header_row + 1):
            filled = [text for cell in row if (text := cell.strip())]
            if not filled or row == header:
                continue
            cells = self._cells(number, row)
            first, whole = filled[0][:100].casefold(), " ".join(filled)
            if not cells.keys() & {"unit", "kind"} and (is_total(first) or is_total(cells.get("name", first))):
                report.skip(_("a total"), number, whole)
                after_total = True
            elif len(filled) == 1 and keep and keep(whole):
                yield Record(number, {"name": whole})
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


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text[:100].casefold()))


def read_table(sheets: list[Sheet], vocabulary: Vocabulary, sheet_name: str = "") -> Table:
    vocabulary.check_mapping()
    sheet, at = choose_sheet(sheets, vocabulary.score, sheet_name)
    headings, found = headings_of(sheet.rows[at]), vocabulary.meanings(sheet.rows[at])
    present = {plain(heading.text) for heading in headings}
    if missing := [column for column in vocabulary.mapping if plain(column) not in present]:
        problem = _("There is no column “{column}”. Row {row} has: {columns}.")
        raise Refused(problem.format(column=shown(missing[0]), row=at + 1, columns=_listed(headings)))
    table = Table(sheet, at + 1, headings, {}, {heading for heading, (_field, rank) in found.items() if rank < 0})
    _assign(table, found)
    if "name" not in table.columns:
        problem = _("No column holds names. Row {row} has: {columns}. Add a header row, or say which column it is.")
        wordy = [each for each in table.unread if any(map(str.isalpha, "".join(table.values(each)[:5])))]
        choices = [(shown(each.text), "name") for each in wordy[:3]] or [(_("Column"), "name")]
        raise UnclearColumn(problem.format(row=at + 1, columns=_listed(headings)), *choices)
    return table


def choose_sheet(sheets: list[Sheet], score: Callable[[Sequence[str]], int], wanted: str) -> tuple[Sheet, int]:
    """The sheet, and the place of its header among the rows."""
    names = ", ".join(shown(sheet.name) for sheet in sheets)
    if wanted and not (sheets := [sheet for sheet in sheets if plain(sheet.name) == plain(wanted)]):
        raise Refused(_("There is no sheet “{name}”. The file has: {sheets}.").format(name=shown(wanted), sheets=names))
    headers = []
    for sheet in sheets:
        top = [(score(row), sum(map(bool, row)), -at) for at, row in enumerate(sheet.rows[:TOP_ROWS]) if any(row)]
        if top:
            headers.append((max(top)[0], sheet, -max(top)[2]))
    if not headers:
        raise Refused(_("The file is empty."))
    name_alone = MAX_COLUMNS + 1
    lists = [header for header in headers if header[0] > name_alone and any(map(any, header[1].rows[header[2] + 1 :]))]
    if len(lists) > 1:
        raise SeveralSheets([shown(sheet.name) for _score, sheet, _at in lists])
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
    if plain(one.text) == plain(other.text):
        return Refused(_("Two columns are headed “{one}”. Rename or delete one of them.").format(**facts))
    problem = _("Both “{one}” and “{other}” could be the {field}.").format(**facts)
    return UnclearColumn(problem, (facts["one"], field), (facts["other"], field))


def _listed(headings: Sequence[Heading]) -> str:
    return ", ".join(shown(heading.text, 40) for heading in headings[:40])
