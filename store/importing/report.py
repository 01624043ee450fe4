"""What an import did to each row, grouped by cause."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from store.checks import printable
from store.errors import Refused

EXAMPLES = 3
ROWS_LISTED = 100
PROBLEMS_LISTED = 10

ADDED, CHANGED, UNCHANGED, SKIPPED = "added", "changed", "unchanged", "skipped"


class Remark(NamedTuple):
    row: int
    detail: str


def shown(text: str, limit: int = 60) -> str:
    """A cell, made fit for a message."""
    line = " ".join(printable(text[: 4 * limit]).split())
    return line if len(line) <= limit else Truncator(line).chars(limit)


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)  # about the whole file
    skipped: dict[str, list[Remark]] = field(default_factory=dict)
    adjusted: dict[str, list[Remark]] = field(default_factory=dict)
    used: dict[int, tuple[str, str]] = field(default_factory=dict)  # name and outcome, by row

    def skip(self, cause: str, row: int, detail: str) -> None:
        self.skipped.setdefault(cause, []).append(Remark(row, shown(detail, 160)))

    def adjust(self, cause: str, row: int, detail: str) -> None:
        self.adjusted.setdefault(cause, []).append(Remark(row, shown(detail, 160)))

    def copy(self) -> Report:
        skipped, adjusted = ({cause: [*rows] for cause, rows in each.items()} for each in (self.skipped, self.adjusted))
        return Report([*self.notes], skipped, adjusted, {**self.used})

    @property
    def rows_skipped(self) -> int:
        return sum(map(len, self.skipped.values()))

    @property
    def changes(self) -> bool:
        return any(outcome != UNCHANGED for _name, outcome in self.used.values())

    def tally(self) -> str:
        counts = Counter(outcome for _name, outcome in self.used.values())
        return _("{new:,} added, {changed:,} changed, {unchanged:,} unchanged, {skipped:,} skipped.").format(
            new=counts[ADDED], changed=counts[CHANGED], unchanged=counts[UNCHANGED], skipped=self.rows_skipped
        )

    def groups(self) -> list[tuple[str, list[Remark]]]:
        skipped = [(_("Skipped: {cause}").format(cause=cause), remarks) for cause, remarks in self.skipped.items()]
        return [*skipped, *self.adjusted.items()]

    def lines(self, *, everything: bool = False) -> Iterator[str]:
        yield from self.notes
        for cause, remarks in self.groups():
            yield ""
            yield f"{cause} ({len(remarks):,})"
            in_full = len(remarks) if everything or len(remarks) <= 3 * EXAMPLES else EXAMPLES
            for remark in remarks[:in_full]:
                yield "  " + _("row {row}: {detail}").format(row=remark.row, detail=remark.detail)
            if rest := [str(remark.row) for remark in remarks[in_full:]]:
                yield "  " + _("also rows {rows}").format(rows=", ".join(rest[:ROWS_LISTED]))
                if len(rest) > ROWS_LISTED:
                    yield "  " + _("and {count:,} more").format(count=len(rest) - ROWS_LISTED)


class BadRows(Refused):
    """Every row that cannot be read, so that one round of corrections is enough."""

    def __init__(self, problems: list[Remark]) -> None:
        lines = [_("Nothing was imported. Correct these rows, or map the right column as Column=field:")]
        for problem in problems[:PROBLEMS_LISTED]:
            lines.append("  " + _("row {row}: {detail}").format(row=problem.row, detail=problem.detail))
        if len(problems) > PROBLEMS_LISTED:
            lines.append("  " + _("and {count:,} more").format(count=len(problems) - PROBLEMS_LISTED))
        super().__init__("\n".join(lines))
        self.problems = problems
