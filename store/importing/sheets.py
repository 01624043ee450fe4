"""From a file's bytes to rows of text, whatever the file is called."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from store.errors import Refused
from store.importing import workbook

MAX_MEGABYTES = 20
MAX_UNPACKED_MEGABYTES = 80
MAX_ROWS = 50_000
MAX_CELLS = 2_000_000
MAX_SECONDS = 30
TOP_ROWS = 30  # how far down the header may be

_SEPARATORS = ",\t;|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    """`rows[0]` is the row that a spreadsheet numbers 1. A workbook's sheet has a name, and text has a separator."""

    rows: list[list[str]]
    name: str = ""
    separator: str = ""
    text: str = ""  # as it was written, for a list that turns out to have no columns


def read_sheets(file: BinaryIO, headings_in: Callable[[Sequence[str]], int]) -> list[Sheet]:
    """`headings_in` counts the headings known in a row: the right separator is the one that reveals the most."""
    data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(data) > MAX_MEGABYTES * 2**20:
        raise _too_large()
    if not data.strip():
        raise Refused(_("The file is empty."))
    return _read_workbook(data) if data.startswith((_ZIP, _OLD_EXCEL)) else [_read_text(data, headings_in)]


def _too_large() -> Refused:
    problem = _(
        "The file is too large: the limits are {size} MB ({unpacked} MB unpacked), {rows:,} rows and {cells:,} cells. "
        "Split it, or delete stray cells far from the list."
    )
    return Refused(problem.format(size=MAX_MEGABYTES, unpacked=MAX_UNPACKED_MEGABYTES, rows=MAX_ROWS, cells=MAX_CELLS))


def _unreadable() -> Refused:
    return Refused(_("The file is damaged, or is not a CSV, XLSX or XLS sheet. Save it again as one of those."))


def _read_workbook(data: bytes) -> list[Sheet]:
    if data.startswith(_ZIP):
        try:
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        except zipfile.BadZipFile, NotImplementedError, ValueError:
            raise _unreadable() from None
        if sum(part.file_size for part in parts) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise _too_large()
    command = [sys.executable, "-P", workbook.__file__, str(MAX_ROWS + TOP_ROWS), str(MAX_CELLS)]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise _too_large() from None
    if child.returncode == workbook.LOCKED:
        raise Refused(_("The workbook has a password. Save a copy without one."))
    if child.returncode == workbook.TOO_LARGE or child.returncode < 0:  # a signal: it ran out of memory
        raise _too_large()
    if child.returncode:
        raise _unreadable()
    return [Sheet(rows, name=name) for name, rows in json.loads(child.stdout).items()]


def _read_text(data: bytes, headings_in: Callable[[Sequence[str]], int]) -> Sheet:
    # The library's own ranking is tuned for prose, and on a price list takes a UTF-8 ₹ for three Windows letters.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    text = str(max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=""))
    if not text or "\0" in text:
        raise _unreadable()
    if sum(map(text.count, _SEPARATORS)) > 2 * MAX_CELLS:
        raise _too_large()

    def fit(separator: str) -> tuple[int, int]:
        top = islice(csv.reader(io.StringIO(text[:50_000], newline=""), delimiter=separator), TOP_ROWS)
        return max((headings_in(row), len(row)) for row in top)

    separator = max(_SEPARATORS, key=fit)
    rows: list[list[str]] = []
    cells = 0
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True):
            rows.append(row)
            cells += len(row)
            if len(rows) > MAX_ROWS + TOP_ROWS or cells > MAX_CELLS:
                raise _too_large()
    except csv.Error:
        problem = _('Row {row} has a quotation mark (") out of place, or a very long cell. Correct that row.')
        raise Refused(problem.format(row=len(rows) + 1)) from None
    return Sheet(rows, separator=separator, text=text)
