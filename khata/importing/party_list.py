"""A file of customers or suppliers, read into entries. Nothing here touches the database."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import BinaryIO

from django.utils.translation import gettext as _

from khata.importing import party_columns
from khata.importing.party_rows import Entry, Layout, RowReader
from khata.importing.party_words import kind_in
from khata.importing.pasted import pasted_records
from store.books import Actor
from store.errors import Refused
from store.importing import product_columns
from store.importing.report import BadRows, Remark, Report, shown
from store.importing.sheets import TOP_ROWS, Sheet, read_sheets
from store.importing.tables import Record, choose_sheet, read_table
from store.importing.vocabulary import Vocabulary
from store.resolver import name_key

MAX_PEOPLE = 5_000

_SECTION = re.compile(r"(?:sundry |my |all )?\S+(?: (?:list|balances?|dues|khata))?\W*", re.I)


@dataclass(frozen=True)
class PartyList:
    entries: list[Entry]  # namesakes of one kind have different phones
    report: Report
    ours: bool


def read_parties(
    actor: Actor,
    file: BinaryIO,
    *,
    mapping: Mapping[str, str] | None = None,
    kind: str | None = None,
    sheet_name: str = "",
) -> PartyList:
    actor.must_own(_("import khatas"))
    vocabulary = Vocabulary(party_columns.FIELDS, mapping or {})
    return list_parties(read_sheets(file, vocabulary.score), vocabulary, kind=kind, sheet_name=sheet_name)


def list_parties(
    sheets: list[Sheet], vocabulary: Vocabulary, *, kind: str | None, paise: bool = False, sheet_name: str = ""
) -> PartyList:
    """`kind` is that of everyone whose row does not say."""
    report = Report()
    sheets = [party_columns.with_one_header(sheet, vocabulary) for sheet in sheets]
    sheet, at = choose_sheet(sheets, vocabulary.score, sheet_name)
    if sum(map(any, sheet.rows)) > MAX_PEOPLE + TOP_ROWS:
        raise Refused(_("The list is too long: the limit is {limit:,} people. Split it.").format(limit=MAX_PEOPLE))
    header = sheet.rows[at]
    if len(Vocabulary(product_columns.FIELDS, {}).named(header) & {"price", "mrp", "cost", "stock", "hsn"}) > 1:
        raise Refused(_("This is a list of products, not of people."))
    if vocabulary.mapping or _is_header(header, vocabulary):
        table = read_table([sheet], vocabulary)
        party_columns.settle_columns(table)
        table.describe(report)
        comma = table.settle_decimal_mark(party_columns.AMOUNTS, report)
        layout = Layout(table.columns, paise, comma, party_columns.is_our_export(table))
        kind, records = kind or party_columns.kind_of_list(table), table.records(report, keep=_is_section)
    else:
        report.notes.append(_("There is no header: each line is read as a name and a balance."))
        layout, records = Layout(paise=paise), pasted_records(sheet, report)
    entries = _without_repeats(_entries(records, layout, kind, report), report)
    if not entries and not layout.ours:
        raise Refused(_("No names with balances were found. Write one on each line, like “Ramesh 500”."))
    return PartyList(entries, report, layout.ours)


def _is_header(row: list[str], vocabulary: Vocabulary) -> bool:
    """A lone "Customers" is a title, and "Ramesh, 500, Dr" an entry."""
    filled = [cell.strip() for cell in row if cell.strip()]
    named = vocabulary.named(row)
    return len(filled) > 1 and bool(named) and (len(named) > 1 or not any(map(str.isdecimal, "".join(filled))))


def _is_section(name: str) -> bool:
    """The likes of "Suppliers:" or "Sundry Creditors", above those that it describes."""
    return bool(kind_in(name) and _SECTION.fullmatch(name))


def _entries(records: Iterable[Record], layout: Layout, kind: str | None, report: Report) -> list[Entry]:
    entries, problems = [], []
    for record in records:
        name = record.cells["name"]
        is_title = not layout.columns and len(record.cells) == 1
        if is_title or ("kind" not in record.cells and "phone" not in record.cells and _is_section(name)):
            kind = kind_in(name)
            report.skip(_("a note or a heading"), record.row, name)
            continue
        try:
            entries.append(RowReader(layout, record, kind).read())
        except Refused as refusal:
            problems.append(Remark(record.row, str(refusal)))
    if problems:
        raise BadRows(problems)
    return entries


def _without_repeats(entries: list[Entry], report: Report) -> list[Entry]:
    """Two rows with one name are two people only if their phones differ."""
    namesakes: dict[tuple[str, str], dict[str | None, Entry]] = {}
    for entry in entries:
        by_phone, phone = namesakes.setdefault((entry.kind, name_key(entry.name)), {}), entry.details.phone
        first = by_phone.get(phone) or (next(iter(by_phone.values()), None) if not phone else None)
        if not first and (unlisted := by_phone.get(None)) and unlisted.owed_paise == entry.owed_paise:
            first = unlisted
        if not first or (not phone and None not in by_phone and first.owed_paise != entry.owed_paise):
            by_phone[phone] = entry
            continue
        cause = _("same name as an earlier row, with another balance; add a phone or a surname if it is someone else")
        if first.owed_paise == entry.owed_paise:
            cause = _("repeats an earlier row")
        report.skip(cause, entry.row, _("{name}, as in row {row}").format(name=shown(entry.name), row=first.row))
    # One with no phone comes first, since only the others can be told apart by theirs.
    return [
        replace(entry, has_namesake=len(by_phone) > 1)
        for by_phone in namesakes.values()
        for entry in sorted(by_phone.values(), key=lambda each: bool(each.details.phone))
    ]
