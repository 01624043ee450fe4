"""The headings that one kind of list may have, and the owner's own word on what a column holds."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from store.errors import Refused
from store.importing.cells import read_figure
from store.importing.headings import Heading, read_heading
from store.importing.report import shown

IGNORE = "ignore"
MAX_COLUMNS = 200

# Each field's headings, as comma-separated groups. A heading in an earlier group beats one in a later group.
Fields = Mapping[str, Sequence[str]]


class Vocabulary:
    """`fields` must have a "name". `mapping` goes from heading to field, and beats every guess."""

    def __init__(self, fields: Fields, mapping: Mapping[str, str]) -> None:
        self.fields, self.mapping = fields, mapping
        self.known = {
            alias.replace(" ", ""): (field, rank)
            for field, groups in fields.items()
            for rank, group in enumerate(groups)
            for alias in group.split(",")
        }
        self.told = {plain(column): field for column, field in mapping.items()}

    @property
    def strange_fields(self) -> list[str]:
        return [field for field in self.mapping.values() if field not in (*self.fields, IGNORE)]

    def check_mapping(self) -> None:
        if strange := self.strange_fields:
            problem = _("“{field}” is not a field. Choose from: {fields}.")
            raise Refused(problem.format(field=shown(strange[0]), fields=", ".join([*self.fields, IGNORE])))

    def meanings(self, row: Sequence[str]) -> dict[Heading, tuple[str, int]]:
        """Each known heading's field and rank. A mapped one ranks -1."""
        found = {}
        for heading in headings_of(row):
            text = plain(heading.text)
            if meaning := (self.told[text], -1) if text in self.told else self.known.get(heading.key):
                found[heading] = meaning
        return found

    def named(self, row: Sequence[str]) -> set[str]:
        return {field for field, _rank in self.meanings(row).values()}

    def score(self, row: Sequence[str]) -> int:
        """How much the row looks like a header. One with a name beats any without, unless it is mostly data."""
        named = self.named(row)
        if "name" not in named:
            return len(named)
        figures = sum(bool(read_figure(cell.strip())) for cell in row[:MAX_COLUMNS] if plain(cell) not in self.told)
        return len(named) + (MAX_COLUMNS if figures < len(named) else 0)


def parse_mapping(pairs: Sequence[str]) -> dict[str, str]:
    """From `Column=field`, as typed."""
    mapping = {}
    for pair in pairs:
        column, _equals, field = pair.rpartition("=")
        if not column.strip():
            raise Refused(_("Write “{pair}” as Column=field, like Daam=price.").format(pair=shown(pair)))
        mapping[column.strip()] = field.strip().casefold()
    return mapping


def headings_of(row: Sequence[str]) -> list[Heading]:
    return [read_heading(at, text) for at, text in enumerate(row[:MAX_COLUMNS]) if text.strip()]


def plain(text: str) -> str:
    return " ".join(text[:200].casefold().split())
