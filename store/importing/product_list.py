"""A file of products, read and checked. This is the slow part of an import, and it holds no lock."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from django.utils.translation import gettext as _

from store.books import Actor
from store.errors import Refused
from store.importing.product_columns import AMOUNTS, FIELDS, is_our_export, question_paise, settle_columns
from store.importing.product_names import full_name
from store.importing.product_rows import Item, Layout, RowReader
from store.importing.report import BadRows, Remark, Report, shown
from store.importing.sheets import read_sheets
from store.importing.tables import Record, Table, read_table
from store.importing.vocabulary import Vocabulary
from store.money import rupees
from store.services.products import draft_product


@dataclass(frozen=True)
class ProductList:
    items: list[Item]  # no two with the same name
    report: Report


def read_products(
    actor: Actor,
    file: BinaryIO,
    *,
    mapping: Mapping[str, str] | None = None,
    paise: bool | None = None,
    sheet_name: str = "",
    track: Callable[[Sequence[Record]], Iterable[Record]] = iter,
) -> ProductList:
    """With `paise` unsaid, amounts are rupees unless they look like paise. `track` may show progress over the rows."""
    actor.must_own(_("import products"))
    vocabulary = Vocabulary(FIELDS, mapping or {})
    table = read_table(read_sheets(file, vocabulary.score), vocabulary, sheet_name)
    return list_products(actor, table, paise=paise, track=track)


def list_products(
    actor: Actor, table: Table, *, paise: bool | None, track: Callable[[Sequence[Record]], Iterable[Record]] = iter
) -> ProductList:
    report = Report()
    layout = _layout(table, report, paise)
    items: dict[str, Item] = {}
    seen: dict[str, Item] = {}  # a third of some catalogues is copies, not worth reading twice
    problems = []
    for record in track(_without_headings(list(table.records(report)), report)):
        twin = seen.get(cells := "\0".join(record.cells.get(name, "") for name in layout.columns))
        try:
            item = replace(twin, row=record.row) if twin else RowReader(actor, layout, record).read()
        except Refused as refusal:
            problems.append(Remark(record.row, str(refusal)))
            continue
        seen[cells] = item
        if first := items.get(item.draft.key):
            item = _told_apart(actor, item, first)
        if (first := items.setdefault(item.draft.key, item)) is not item:
            _report_repeat(report, item, first)
    if problems:
        raise BadRows(problems)
    if not items and not layout.ours:
        raise Refused(_("There are no products below the header in row {row}.").format(row=table.header_row))
    return ProductList(list(items.values()), report)


def _layout(table: Table, report: Report, paise: bool | None) -> Layout:
    settle_columns(table, report)
    table.describe(report)
    ours = is_our_export(table)
    if paise is None and not ours:
        question_paise(table)
    if "unit" not in table.columns:
        report.notes.append(
            _("There is no unit column: new goods are counted in packets unless a cell says kg or litre.")
        )
    decimal_comma = table.settle_decimal_mark((*AMOUNTS, "stock"), report)
    return Layout(table.columns, paise=bool(paise), decimal_comma=decimal_comma, ours=ours)


def _without_headings(records: list[Record], report: Report) -> list[Record]:
    """Drop the likes of "BISCUITS": a bare word in capitals, in a list whose products are not written so."""
    described = [record.cells["name"].isupper() for record in records if len(record.cells) > 1]
    if not described or sum(described) > len(described) / 2:
        return records
    kept = []
    for record in records:
        name = record.cells["name"]
        if len(record.cells) == 1 and name.isupper() and not any(map(str.isdecimal, name)):
            report.skip(_("a note or a heading"), record.row, name)
        else:
            kept.append(record)
    return kept


def _told_apart(actor: Actor, item: Item, first: Item) -> Item:
    """Namesakes at different prices are two products if their barcodes or their wording differ too."""
    one, other = item.draft, first.draft
    paise = one.mrp_paise or one.price_paise
    reworded = one.name.casefold().split()[0][:3] != other.name.casefold().split()[0][:3]
    recoded = one.barcode and other.barcode and one.barcode != other.barcode
    if not paise or paise == (other.mrp_paise or other.price_paise) or not (reworded or recoded):
        return item
    name, _shortened = full_name({"name": one.name, "size": rupees(paise)}, None)
    draft = draft_product(actor, name=name, unit=one.unit, prices=item.prices, details=item.details)
    draft.needs_count = one.needs_count
    remark = (_("Named like an earlier row but another product; its price is added to its name"), name)
    return replace(item, draft=draft, remarks=[*item.remarks, remark])


def _report_repeat(report: Report, item: Item, first: Item) -> None:
    same = all(getattr(item, part) == getattr(first, part) for part in ("prices", "details", "rate_bp", "stock_milli"))
    cause = (
        _("repeats an earlier row")
        if same and item.draft.unit == first.draft.unit
        else _("same name as an earlier row, with other figures; rename it if it is another product")
    )
    report.skip(cause, item.row, _("{name}, as in row {row}").format(name=shown(item.draft.name), row=first.row))
