"""The figures that docs/limits.md states. The tests take them from there, so the page cannot drift from the code."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
MB = 2**20

STATED = {
    name: int(figure.replace(",", ""))
    for name, figure in re.findall(r"^\| ([^|]+) \| ([\d,]+) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
}
