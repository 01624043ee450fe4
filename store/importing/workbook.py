"""Reads a workbook from standard input and prints its visible sheets as JSON.

It runs as a child with capped memory. The reader lays out every cell between a sheet's corners, so a tiny file
with one far-off cell could otherwise take gigabytes from the shop's own process.
"""

import io
import json
import resource
import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY = 400 * 2**20
TOO_LARGE, LOCKED, DAMAGED = 3, 4, 5


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # all the digits that a spreadsheet keeps, without binary noise
    return cell.value if isinstance(cell, CellError) else str(cell)


def main(max_rows: int, max_cells: int) -> int:
    with suppress(ValueError):  # a lower cap is already in force, or the system has none
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            max_cells -= (last_row + 1) * (last_column + 1)
            if last_row >= max_rows or max_cells < 0:
                return TOO_LARGE
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[about.name] = [[_text(cell) for cell in row] for row in rows]
    except PasswordError:
        return LOCKED
    except (CalamineError, OSError) as error:
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    sys.stdout.write(json.dumps(sheets))
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
