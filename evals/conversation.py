"""Reading the conversations. docs/evals.md describes their keys."""

import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_validator

Part = Literal["tune", "aside"]
FOLDER = Path(__file__).parent / "conversations"
FOLDERS: dict[Part, Path] = {"tune": FOLDER, "aside": FOLDER / "aside"}

Fact = Decimal | str


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    say: str = ""  # with a forward or a photo, its comment
    forward: str = ""
    photo: str = ""  # the words to draw on it
    by: Literal["owner", "staff"] = "owner"
    asks: bool = False  # the reply must be a question, with nothing posted
    waits: bool = False  # nothing may be posted yet

    @property
    def is_message(self) -> bool:
        """Whether it needs the model, which a slash command or a tap does not."""
        return not self.say.startswith("/")

    def __str__(self) -> str:
        attached = [f"[{kind}: {words}]" for kind in ("forward", "photo") if (words := getattr(self, kind))]
        return " ".join([f"{self.by}:", *attached, self.say]).strip()


class Conversation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    topic: str
    part: Part
    language: Literal["english", "hindi", "hinglish", "tamil", "tanglish"]
    setup: list[Step] = []
    steps: list[Step]
    moves: dict[str, Decimal] = {}
    sets: dict[str, Fact] = {}
    invoices: list[Decimal] = []
    voids: list[Decimal] = []
    open: list[Decimal] | None = None  # none: as they were
    files: list[str] = []
    shows: list[str] = []
    names: list[str] = []
    may: list[str] = []

    @field_validator("setup", "steps", mode="before")
    @classmethod
    def _words_alone_are_the_owners(cls, steps: list[Any]) -> list[Any]:
        return [{"say": step} if isinstance(step, str) else step for step in steps]

    @field_validator("moves", "sets", mode="before")
    @classmethod
    def _flatten(cls, table: dict[str, Any]) -> dict[str, Any]:
        return dict(_leaves(table))


def load() -> list[Conversation]:
    """A file is a topic, and its folder is its part."""
    return [
        Conversation(name=name, topic=path.stem, part=part, **table)
        for part, folder in FOLDERS.items()
        for path in sorted(folder.glob("*.toml"))
        for name, table in tomllib.loads(path.read_text("utf-8"), parse_float=Decimal).items()
    ]


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
