"""A list with no header: a name and an amount on each line, and perhaps a phone number."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from khata.importing.party_words import BESIDE_AMOUNT, kind_in, kind_in_title, side_of, split_side
from store.errors import Refused
from store.importing.cells import read_figure, tidy
from store.importing.report import Report, shown
from store.importing.sheets import Sheet
from store.importing.tables import Record, is_total

MAX_LINE = 250

_BULLET = re.compile(r"^(?:\d{1,4}[.)] ?(?=\D)|[-*•] )")
_PHONE = re.compile(r"\(?(?<![\d.])(?:\+?91[ -]?|0)?[6-9]\d{4}[ -]?\d{5}(?![\d.])\)?")
_RUPEES = r"(?:₹|rs\.?|inr|रु\.?)"
# A dash is a minus only after a space and right against the figure: "Ramesh -200", but "Ramesh - 200".
_LINE = re.compile(
    rf"(?P<name>.*?[^\s,;:=|–—-])(?:[\s,;:=|–—-]+?|(?=₹))"
    rf"(?P<balance>(?:{BESIDE_AMOUNT} )?(?:(?<=[\s,;:=])-)?(?:{_RUPEES} ?-?)?\d+(?:,\d{{2,3}})*(?:\.\d+)?"
    rf"(?: ?(?:/-|{_RUPEES}|rupees|रुपये|रुपए))?(?: ?{BESIDE_AMOUNT})?)\.?",
    re.I,
)


def pasted_records(sheet: Sheet, report: Report) -> Iterator[Record]:
    in_columns = _has_columns(sheet)
    rows = sheet.rows if in_columns else [[line] for line in sheet.text.splitlines()]
    for number, row in enumerate(rows, 1):
        if not (filled := [text for cell in row if (text := tidy(cell))]):
            continue
        whole = " ".join(filled)
        if len(whole) > MAX_LINE:
            raise Refused(_("Row {row} is too long for a name and a balance.").format(row=number))
        cells = _from_cells(number, filled) if len(filled) > 1 else _from_line(whole)
        if is_total(cells.get("name", "")):
            report.skip(_("a total"), number, whole)
        elif not any(map(str.isalpha, cells.get("name", ""))):
            report.skip(_("no name"), number, whole)
        elif cells.keys() & {"balance", "phone"}:
            yield Record(number, cells)
        elif kind_in_title(whole):
            yield Record(number, {"name": whole})
        else:
            report.skip(_("no amount at the end of the line"), number, whole)


def _has_columns(sheet: Sheet) -> bool:
    """The comma of "Ramesh 1,250" makes no column."""
    lines = [line for line in sheet.text.splitlines() if line.strip()]
    parted = sum(bool(re.search(r"\D,|,\D", line)) for line in lines)
    return sheet.separator != "," or parted > len(lines) / 2


def _from_line(line: str) -> dict[str, str]:
    line, cells = _BULLET.sub("", line), {}
    if phone := _PHONE.search(line):
        cells["phone"] = phone[0]
        line = " ".join(line.replace(phone[0], " ").split()).strip(" ,;:|-")
    parts = _LINE.fullmatch(line)
    return cells | (parts.groupdict() if parts else {"name": line})


def _from_cells(number: int, filled: list[str]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for text in filled[1:] if re.fullmatch(r"\d{1,4}[.)]?", filled[0]) else filled:
        if _PHONE.fullmatch(text):
            field = "phone"
        elif "name" not in cells:
            field = "name"
        elif side_of(text) or kind_in(text):
            field = "side" if side_of(text) else "kind"
        else:
            field = "balance" if read_figure(split_side(text)[0]) else "address"
        if field == "balance" and field in cells:
            problem = _("Row {row} has two amounts, {one} and {other}. Add a header row, or quote a figure's commas.")
            raise Refused(problem.format(row=number, one=shown(cells[field]), other=shown(text)))
        cells.setdefault(field, text)
    return cells
