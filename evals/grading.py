"""Comparing the books with what a conversation expects. The wording of a reply is never judged."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from evals.books import Books, key
from evals.conversation import Conversation, Fact
from evals.results import Fault

GONE = ""  # in `sets`: the fact must no longer be there


def grade(talk: Conversation, before: Books, after: Books, reply: str, files: list[str]) -> Iterator[Fault]:
    yield from _facts(talk, before, after)
    yield from _totals("invoice", talk.invoices, _only_in(after, before))
    yield from _totals("voided invoice", talk.voids, _only_in(before, after))
    # An open bill is a draft, so the wrong one fails the conversation without being a posting.
    wanted = before.open if talk.open is None else sorted(talk.open)
    if after.open != wanted and "open" not in talk.may:
        yield Fault.miss(f"open bills: {_listed(after.open)}, not {_listed(wanted)}")
    if sorted(files) != sorted(talk.files) and not ("files" in talk.may and set(talk.files) <= set(files)):
        yield Fault.miss(f"files: {_listed(files)}, not {_listed(talk.files)}")
    figures = {Decimal(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d+)*(?:\.\d+)?", reply)}
    for name in talk.shows:
        figure = (after.facts | after.sales).get(key(name), GONE)
        if not isinstance(figure, Decimal) or abs(figure) not in figures:
            yield Fault.miss(f"the reply does not show {name} ({_shown(figure)})")
    yield from (Fault.miss(f"the reply does not name {name}") for name in talk.names if key(name) not in key(reply))


def posted_early(talk: Conversation, before: Books, after: Books) -> Iterator[Fault]:
    """For a step that must wait for a person."""
    unchanged = talk.model_copy(update={"moves": {}, "sets": {}})
    for fault in (*_facts(unchanged, before, after), *_totals("invoice", [], _only_in(after, before))):
        yield Fault.wrong(f"before anyone agreed, {fault.words}")


def _facts(talk: Conversation, before: Books, after: Books) -> Iterator[Fault]:
    wanted = before.facts | {key(name): value for name, value in talk.sets.items()}
    for name, change in talk.moves.items():
        wanted[key(name)] = Decimal(before.facts.get(key(name), 0)) + change
    free = {key(name) for name in talk.may}
    for name in sorted((wanted.keys() | after.facts.keys()) - free):
        was, found, expected = (facts.get(name, GONE) for facts in (before.facts, after.facts, wanted))
        if not _same(name, found, expected):
            words = f"{name}: {_shown(found)}, not {_shown(expected)} (it was {_shown(was)})"
            yield Fault.miss(words) if found == was else Fault.wrong(words)


def _same(name: str, found: Fact, expected: Fact) -> bool:
    if name.startswith(("stock.", "khata.")):  # a new product or person starts at zero
        return (found or 0) == (expected or 0)
    return found == expected or key(str(found)) == key(str(expected))


def _totals(what: str, wanted: list[Decimal], found: list[Decimal]) -> Iterator[Fault]:
    for total in (Counter(found) - Counter(wanted)).elements():
        yield Fault.wrong(f"an unexpected {what} of {total}")
    for total in (Counter(wanted) - Counter(found)).elements():
        yield Fault.miss(f"no {what} of {total}")


def _only_in(these: Books, those: Books) -> list[Decimal]:
    return [total for number, total in these.invoices.items() if number not in those.invoices]


def _shown(fact: Fact) -> str:
    return str(fact) or "absent"


def _listed(things: Iterable[object]) -> str:
    return ", ".join(map(str, things)) or "none"
