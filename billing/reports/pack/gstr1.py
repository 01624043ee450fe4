"""Sorting a regular dealer's lines into the tables of GSTR-1."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from billing.documents.pack.figures import CounterSales, Gstr1, HsnRow, Listed, Series, Supply
from billing.reports.pack.issued import NOTHING, Document, Filing, Issued, Line
from store.gst import Split

B2CL_ABOVE_PAISE = 1_00_000_00


@dataclass
class Loose:
    """What an accountant must know about the lines, which the return itself does not show."""

    no_hsn: Counter[str] = field(default_factory=Counter)  # value before tax, by product name
    later_hsn_paise: int = 0  # billed with no code, and reported under the one added since
    on_mrp: Split = NOTHING


def gstr1_of(issued: Issued) -> tuple[Gstr1, Loose]:
    listed: dict[str, dict[str, Listed]] = defaultdict(dict)
    counter: dict[tuple[str, int, bool], Split] = {}
    exempt: Counter[Supply] = Counter()
    hsn: dict[bool, dict[tuple[str, str, int], HsnRow]] = {True: {}, False: {}}
    loose = Loose()
    for line in issued.lines(Filing.GSTR1):
        document, rate = line.document, line.rate_bp or 0
        registered = bool(document.buyer_gstin)
        _add_to_hsn(hsn[registered], line)
        _note(loose, line)
        if not rate:
            exempt[Supply(document.is_interstate, registered)] += line.split.taxable
        elif table := _listed_in(document):
            _add_to_listed(listed[table], line, rate)
        else:
            key = (document.place_of_supply, rate, document.is_interstate)
            counter[key] = counter.get(key, NOTHING) + line.split
    gstr1 = Gstr1(
        gstin=issued.gstin,
        month=issued.period.last,
        b2b=list(listed["b2b"].values()),
        b2cl=list(listed["b2cl"].values()),
        b2cs=[CounterSales(*key, split) for key, split in sorted(counter.items()) if split != NOTHING],
        cdnr=list(listed["cdnr"].values()),
        cdnur=list(listed["cdnur"].values()),
        exemp=dict(exempt),
        hsn_b2b=_hsn_rows(hsn[True]),
        hsn_b2c=_hsn_rows(hsn[False]),
        docs=_series(issued.under(Filing.GSTR1)),
    )
    return gstr1, loose


def _listed_in(document: Document) -> str | None:
    """The table that lists it by number. A credit note follows its invoice; counter sales are only added up."""
    is_sale = document.sign > 0
    if document.buyer_gstin:
        return "b2b" if is_sale else "cdnr"
    if document.is_interstate and (document.original_total_paise or document.total_paise) > B2CL_ABOVE_PAISE:
        return "b2cl" if is_sale else "cdnur"
    return None


def _add_to_listed(table: dict[str, Listed], line: Line, rate: int) -> None:
    each = line.document
    if each.number not in table:
        buyer = (each.buyer_gstin, each.buyer_name, each.place_of_supply)
        table[each.number] = Listed(each.number, each.day, *buyer, each.total_paise, {})
    by_rate = table[each.number].by_rate
    so_far = by_rate.get(rate, NOTHING)
    by_rate[rate] = so_far + line.split if each.sign > 0 else so_far - line.split


def _add_to_hsn(rows: dict[tuple[str, str, int], HsnRow], line: Line) -> None:
    code, rate = line.hsn or line.present_hsn, line.rate_bp or 0
    key = (code, line.unit, rate)
    row = rows.get(key) or HsnRow(code, line.name if code else _("Goods with no HSN"), line.unit, rate, 0, NOTHING)
    rows[key] = row._replace(quantity_milli=row.quantity_milli + line.quantity_milli, split=row.split + line.split)


def _hsn_rows(rows: dict[tuple[str, str, int], HsnRow]) -> list[HsnRow]:
    return [row for _key, row in sorted(rows.items()) if row.quantity_milli or row.split != NOTHING]


def _note(loose: Loose, line: Line) -> None:
    if not line.hsn and line.present_hsn:
        loose.later_hsn_paise += line.split.taxable
    elif not line.hsn:
        loose.no_hsn[line.name] += line.split.taxable
    if line.taxed_on_mrp:
        loose.on_mrp += line.split


def _series(documents: Iterable[Document]) -> list[Series]:
    """All schemes share one series, so bills issued under another leave a break in it."""
    runs: list[Series] = []
    expected = None
    for document in sorted(documents, key=lambda each: (-each.sign, _serial(each))):
        prefix, serial = _serial(document)
        if (prefix, serial) != expected:
            runs.append(Series(document.sign < 0, document.number, document.number))
        run, expected = runs[-1], (prefix, serial + 1)
        run.last = document.number
        run.count += 1
        run.cancelled += document.is_cancelled
    return runs


def _serial(document: Document) -> tuple[str, int]:
    prefix, _slash, serial = document.number.rpartition("/")
    return prefix, int(serial)
