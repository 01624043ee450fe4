"""One Chat Completions request, to whichever provider is set."""

import json
import logging
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from django.conf import settings
from django.utils.translation import gettext as _

from agentbot.cards import Arguments
from store.checks import printable

if TYPE_CHECKING:
    from openai import OpenAI, OpenAIError

log = logging.getLogger(__name__)


class Unavailable(Exception):
    """No usable answer. The message is for the owner."""


class Answer(NamedTuple):
    message: Arguments
    prompt_tokens: int
    completion_tokens: int


def is_set_up() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


def client() -> "OpenAI":
    return _client(settings.OPENAI_API_KEY or "none", settings.OPENAI_BASE_URL or "https://api.openai.com/v1")


@cache
def _client(key: str, url: str) -> "OpenAI":
    from openai import OpenAI  # takes half a second, which commands that need no model are spared

    # The SDK's own retries would also repeat timeouts and billing errors, with a customer waiting.
    return OpenAI(api_key=key, base_url=url, max_retries=0)


def ask(messages: list[Arguments], tools: list[Arguments]) -> Answer:
    import openai

    body = {"model": settings.KIRANA_MODEL, "messages": messages, "tools": tools}
    if settings.KIRANA_REASONING_EFFORT:
        body["reasoning_effort"] = settings.KIRANA_REASONING_EFFORT
    for tries_left in (1, 0):
        try:
            # Posted as it is: the typed method would walk every schema again on each call.
            options: Any = {"timeout": settings.KIRANA_MODEL_TIMEOUT}
            return _read(client().post("/chat/completions", body=body, cast_to=object, options=options))
        except (openai.OpenAIError, json.JSONDecodeError) as error:
            log.warning("The model call failed: %s", str(error)[:500])
            words, passing = _explain(error)
            if not (passing and tries_left):
                raise Unavailable(words) from error
    raise AssertionError


def _explain(error: "OpenAIError | json.JSONDecodeError") -> tuple[str, bool]:
    """What to tell the owner, and whether a second try may work."""
    import openai

    if isinstance(error, openai.APITimeoutError):
        return _("The model took too long to answer."), False
    if not isinstance(error, openai.APIStatusError):
        return _("The model cannot be reached."), True
    if error.status_code in (401, 403):
        return _("The model's provider refused the key in OPENAI_API_KEY."), False
    if error.status_code == 402 or error.type == "insufficient_quota":
        return _("The account with the model's provider is out of credit."), False
    if error.status_code >= 500 or error.status_code == 429 or error.code == "tool_use_failed":
        return _("The model is busy or down."), True
    return _("The model's provider refused the request; check KIRANA_MODEL."), False


def _read(body: Any) -> Answer:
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
        answer = Answer(message, int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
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
