"""Reading a provider's response into the one shape that is saved and replayed."""

import json
import logging
from typing import Any, NamedTuple
from uuid import uuid4

from django.utils.translation import gettext as _

from agentbot.cards import Arguments
from store.checks import printable

log = logging.getLogger(__name__)


class Unavailable(Exception):
    """No usable answer. The message is for the owner."""


class Answer(NamedTuple):
    model: str
    message: Arguments
    prompt_tokens: int
    completion_tokens: int


def read_answer(body: Any, model: str) -> Answer:
    """The SDK checks nothing in a response, and some providers report a failure with status 200."""
    try:
        choice = body["choices"][0]
        given, usage = choice["message"], body.get("usage") or {}
        message: Arguments = {"role": "assistant", "content": printable(given.get("content") or "")}
        if requests := given.get("tool_calls"):
            message["tool_calls"] = [_read_call(request) for request in requests]
            if len({call["id"] for call in message["tool_calls"]}) < len(requests):
                message["tool_calls"] = [call | {"id": _new_id()} for call in message["tool_calls"]]
        if given.get("reasoning_details"):
            message["reasoning_details"] = given["reasoning_details"]
        answer = Answer(model, message, int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        log.warning("The model's answer was unusable: %s", str(body)[:500])
        raise Unavailable(_("The model gave no usable answer.")) from error
    if choice.get("finish_reason") == "length":
        raise Unavailable(_("The model's answer was cut short."))
    return answer


def _read_call(request: Arguments) -> Arguments:
    function = request["function"]
    arguments = function.get("arguments") or "{}"
    call = {
        "id": request.get("id") or _new_id(),
        "type": "function",
        "function": {
            "name": printable(function["name"]),
            "arguments": printable(arguments if isinstance(arguments, str) else json.dumps(arguments)),
        },
    }
    # Gemini's thought signature must go back as it came.
    return call | ({"extra_content": request["extra_content"]} if request.get("extra_content") else {})


def _new_id() -> str:
    return f"call_{uuid4().hex[:20]}"
