"""A tool is one typed function. Its signature gives both the model's schema and the check on its arguments."""

import inspect
from collections.abc import Callable, Sized
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, create_model, model_validator

from agentbot.cards import Arguments, Card
from agentbot.models import Question, Update
from store.books import Actor
from store.errors import Refused
from store.models import Shop

EVERYDAY = ""
BUTTONS_ONLY = "buttons"
MAX_ITEMS = 300  # in any one list: each is looked up while the shop's lock is held
MAX_WORDING = 300  # letters in any one argument


@dataclass(frozen=True)
class Context:
    """What a tool knows that the model cannot choose."""

    actor: Actor
    update: Update
    answering: Question | None = None
    # The call as it will be repeated after a question. A tool pins here whatever it took to be "the latest".
    arguments: Arguments = field(default_factory=dict)
    hearsay: bool = False  # the call comes from a forward or a photo, and nobody has agreed to it yet
    prepared: Any = None  # what the tool's `prepare` made

    @property
    def shop(self) -> Shop:
        return self.actor.shop


class Strict(BaseModel):
    """An invented key is an error; a null is the same as leaving the key out."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_max_length=MAX_WORDING, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Card | list[Card]]
    skill: str
    prepare: Callable[..., Any] | None  # slow reading or decoding, done before the transaction begins
    only_reads: Callable[[Arguments], bool]  # such a call runs on a snapshot, and keeps no writer waiting

    @cached_property
    def shape(self) -> type[Strict]:
        _context, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.function.__name__, __base__=Strict, **fields)

    @cached_property
    def schema(self) -> Arguments:
        full = self.shape.model_json_schema()
        parameters = _portable(full, full.get("$defs", {}))
        parameters["properties"]["last"] = {"type": "boolean"}
        description = " ".join((self.function.__doc__ or "").split())
        function = {"name": self.function.__name__, "description": description, "parameters": parameters}
        return {"type": "function", "function": function}


TOOLS: dict[str, Tool] = {}


def check_items(items: Sized) -> None:
    if len(items) > MAX_ITEMS:
        raise Refused(_("That list is too long: the limit is {limit} items. Send it in parts.").format(limit=MAX_ITEMS))


def always(arguments: Arguments) -> bool:
    return True


def tool[Function: Callable[..., Card | list[Card]]](
    skill: str = EVERYDAY,
    *,
    prepare: Callable[..., Any] | None = None,
    only_reads: Callable[[Arguments], bool] = lambda arguments: False,
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        TOOLS[function.__name__] = Tool(function, skill, prepare, only_reads)
        return function

    return register


def _portable(schema: Arguments, definitions: Arguments) -> Arguments:
    """Keep to the keywords that every provider takes, with references written out."""
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | schema
    if "$ref" in schema:
        named = definitions[schema["$ref"].rpartition("/")[2]]
        schema = {key: value for key, value in named.items() if key != "description"} | schema
    kept = {key: schema[key] for key in ("type", "description", "enum", "required") if key in schema}
    if "items" in schema:
        kept["items"] = _portable(schema["items"], definitions)
    if "properties" in schema:
        kept["properties"] = {name: _portable(inner, definitions) for name, inner in schema["properties"].items()}
    return kept
