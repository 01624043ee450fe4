"""Score the resolver on labelled queries, and time it.

    python -m benchmarks.resolver CATALOGUE [QUERIES ...] [--misses]
    python -m benchmarks.resolver --people ROSTER [QUERIES ...] [--misses]
    python -m benchmarks.resolver

With no file, it times the shop that the environment points at against a LIKE scan of its names.

A query file is tab-separated, with the columns `query` and `expected`. Expected is a listed name, ASK or NONE,
or several of those joined by ` | ` where each would be right. With no query file, every name is looked up less its
last word, for the timings alone. A roster has the columns `name` and `nickname`.
"""

import argparse
import csv
import statistics
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

from python_calamine import CalamineWorkbook

from store.money import parse_rupees
from store.resolver import Catalogue, Entry, People, Person, Resolution
from store.units import PIECE, UNITS

NAME_COLUMNS = ("name", "item name*", "product")
PRICE_COLUMNS = ("price", "mrp", "sale price", "default mrp")


def read_rows(path: Path) -> list[dict[str, str]]:
    if path.suffix == ".xlsx":
        sheet = CalamineWorkbook.from_path(str(path)).get_sheet_by_index(0)
        rows = [[str(cell) for cell in row] for row in sheet.to_python()]
    else:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        rows = list(csv.reader(lines, delimiter="\t" if path.suffix == ".tsv" else ","))
    header = [column.lower() for column in rows[0]]
    return [dict(zip(header, row, strict=False)) for row in rows[1:]]


def read_entries(path: Path, limit: int) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for row in read_rows(path):
        name = next((row[column] for column in NAME_COLUMNS if row.get(column)), "")
        name = " ".join(f"{row.get('brand', '')} {name} {row.get('quantity', '')}".split())
        prices = {int(price * 100) for column in PRICE_COLUMNS if (price := parse_rupees(row.get(column, "")))}
        unit = row["unit"] if row.get("unit") in UNITS else PIECE
        if name and len(entries) < limit:
            entries.setdefault(name, Entry(len(entries), name, unit, tuple(sorted(prices)), row.get("barcode", "")))
    return list(entries.values())


def read_persons(path: Path, limit: int) -> list[Person]:
    rows = enumerate(read_rows(path)[:limit])
    return [Person(at, row["name"], nicknames=(row["nickname"],) if row.get("nickname") else ()) for at, row in rows]


def grade(found: Resolution, names: list[str], expected: list[str]) -> str:
    """Right, confidently wrong, or a miss that costs the owner a tap or another try."""
    if found.verdict == "match":
        return "right" if names[0] in expected else "wrong"
    # "Did you mean this?" about something that is not stocked is a miss too.
    return "right" if found.verdict.upper() in expected else "missed"


def score(catalogue: Catalogue | People, listed: list[str], path: Path, *, show_misses: bool) -> None:
    grades: Counter[str] = Counter()
    stocked = {*listed, "ASK", "NONE"}
    for row in read_rows(path):
        expected = row["expected"].split(" | ")
        if not stocked.issuperset(expected):
            raise SystemExit(f"{path}: {row['expected']} is not in the catalogue")
        found = catalogue.find(row["query"])
        names = [listed[at] for at in found.ids]
        outcome = grade(found, names, expected)
        grades[outcome] += 1
        if show_misses and outcome != "right":
            print(f"  {outcome}: {row['query']} -> {found.verdict} {names[:3]}, expected {row['expected']}")
    total = grades.total()
    shares = (f"{grades[name]} {name} ({grades[name] / total:.1%})" for name in ("right", "missed", "wrong"))
    print(f"{path.name}: {total} queries, {', '.join(shares)}")


def time_queries(catalogue: Catalogue | People, queries: list[str]) -> None:
    taken = []
    for query in queries:
        started = time.process_time()
        catalogue.find(query)
        taken.append((time.process_time() - started) * 1000)
    slow = sorted(taken)[len(taken) * 95 // 100]
    print(f"find: median {statistics.median(taken):.2f} ms, 95th percentile {slow:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalogue", type=Path, nargs="?")
    parser.add_argument("queries", type=Path, nargs="*")
    parser.add_argument("--people", action="store_true", help="the catalogue is a roster of people")
    parser.add_argument("--misses", action="store_true", help="list the queries that were not right")
    parser.add_argument("--limit", type=int, default=10_000, help="use at most this many names")
    options = parser.parse_args()
    if not options.catalogue:
        import_module("benchmarks.resolver_in_shop").main()  # only now, since it sets up Django and needs a database
        return

    persons = read_persons(options.catalogue, options.limit) if options.people else []
    entries = [] if options.people else read_entries(options.catalogue, options.limit)
    listed = [person.name for person in persons] + [entry.name for entry in entries]
    started = time.process_time()
    catalogue = People(persons) if options.people else Catalogue(entries)
    print(f"build: {len(listed)} names in {(time.process_time() - started) * 1000:.0f} ms")
    queries = [row["query"] for path in options.queries for row in read_rows(path)]
    time_queries(catalogue, queries or [name.rsplit(" ", 1)[0] for name in listed[::10]])
    for path in options.queries:
        score(catalogue, listed, path, show_misses=options.misses)


if __name__ == "__main__":
    main()
