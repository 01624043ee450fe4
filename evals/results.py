"""What each try came to, and the figures over many."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter


class Fault(BaseModel):
    kind: Literal["wrong posting", "miss"]
    words: str

    @classmethod
    def wrong(cls, words: str) -> Fault:
        return cls(kind="wrong posting", words=words)

    @classmethod
    def miss(cls, words: str) -> Fault:
        return cls(kind="miss", words=words)


class Result(BaseModel):
    name: str
    topic: str
    language: str
    part: str
    model: str
    messages: int  # those that need the model
    calls: int
    request_bytes: int
    faults: list[Fault]
    transcript: list[str]

    @property
    def posted_wrongly(self) -> bool:
        return any(fault.kind == "wrong posting" for fault in self.faults)

    def __str__(self) -> str:
        verdict = "WRONG" if self.posted_wrongly else "MISS" if self.faults else "pass"
        heading = f"{verdict:5} {self.name} (messages {self.messages}, calls {self.calls})"
        details = [*self.transcript, *(f"{fault.kind}: {fault.words}" for fault in self.faults)] if self.faults else []
        return "\n".join([heading, *("      " + line.replace("\n", "\n        ") for line in details)])


_FILE = TypeAdapter(list[Result])
_COLUMNS = ("", "Conversations", "Tries", "Pass", "All of k", "Wrong postings", "Calls a message", "Bytes a message")


def save(results: list[Result], path: Path) -> None:
    path.write_bytes(_FILE.dump_json(results, indent=1))


def read(path: Path) -> list[Result]:
    return _FILE.validate_json(path.read_bytes())


def report(results: list[Result]) -> str:
    """A Markdown table: everything, then by part, language and topic."""
    rows = [_COLUMNS, _row("all", results)]
    for facet in ("part", "language", "topic"):
        rows += [_row(f"{facet}: {name}", group) for name, group in _grouped(results, facet)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    table = ["| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in rows]
    return "\n".join([f"Model: {', '.join(sorted({each.model for each in results}))}", "", *table])


def _grouped(results: list[Result], facet: str) -> Iterator[tuple[str, list[Result]]]:
    groups = defaultdict(list)
    for result in results:
        groups[getattr(result, facet)].append(result)
    return iter(sorted(groups.items()))


def _row(label: str, results: list[Result]) -> tuple[str, ...]:
    always = [not any(each.faults for each in tries) for _name, tries in _grouped(results, "name")]
    messages = sum(each.messages for each in results)
    return (
        label,
        str(len(always)),
        str(len(results)),
        f"{sum(not each.faults for each in results) / len(results):.1%}",
        f"{sum(always) / len(always):.1%}",
        str(sum(each.posted_wrongly for each in results)),
        f"{sum(each.calls for each in results) / messages:.2f}",
        f"{sum(each.request_bytes for each in results) / messages:,.0f}",
    )
