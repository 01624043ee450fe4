"""One Chat Completions request, to whichever provider is set, or to the second when the first is down."""

import json
import logging
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
lazy import httpx2
lazy import openai  # takes half a second, which commands that need no model are spared

from agentbot.answers import Answer, Unavailable, read_answer
from agentbot.cards import Arguments
from agentbot.waiting import KEEP_ALIVE_SECONDS, give_back_connection
lazy from agentbot import deadline

OPENAI = "https://api.openai.com/v1"
CONNECT_SECONDS = 3
# After a failure, the other provider goes first for this long, so that each customer is not kept waiting in turn.
SHUNNED_SECONDS = 60

log = logging.getLogger(__name__)
_failed_at: dict[Provider, float] = {}


@dataclass(frozen=True)
class Provider:
    url: str
    key: str
    model: str
    effort: str = ""

    @property
    def client(self) -> openai.OpenAI:
        return _client(self.key or "none", self.url or OPENAI)

    @property
    def options(self) -> Arguments:
        """The GPT families here take tools only with reasoning switched off; other providers refuse the field."""
        effort = self.effort or "none" * self.model.startswith(("gpt-6-luna", "gpt-6-sol", "gpt-5.6-"))
        return {"reasoning_effort": effort} if effort else {}


def providers() -> list[Provider]:
    first = Provider(
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY, settings.KIRANA_MODEL, settings.KIRANA_REASONING_EFFORT
    )
    second = Provider(settings.KIRANA_FALLBACK_URL, settings.KIRANA_FALLBACK_KEY, settings.KIRANA_FALLBACK_MODEL)
    return [provider for provider in (first, second) if provider.url or provider.key]


def is_set_up() -> bool:
    return bool(providers())


def ask(messages: list[Arguments], tools: list[Arguments]) -> Answer:
    now, trouble = time.monotonic(), Unavailable(_("No model is set."))
    for provider in sorted(providers(), key=lambda each: now - _failed_at.get(each, -1e9) < SHUNNED_SECONDS):
        try:
            return ask_one(provider, messages, tools)
        except Unavailable as error:
            _failed_at[provider], trouble = time.monotonic(), error
    raise trouble


def ask_one(provider: Provider, messages: list[Arguments], tools: list[Arguments], *, retry: bool = True) -> Answer:
    body = {"model": provider.model, "messages": [_for(provider, each) for each in messages], "tools": tools}
    # Posted as bytes: the SDK would walk every schema again on each call.
    content = json.dumps(body | provider.options, ensure_ascii=False, separators=(",", ":")).encode()
    options: Any = {"timeout": patience()}
    give_back_connection()
    began = time.monotonic()
    try:
        response = provider.client.post("/chat/completions", content=content, cast_to=object, options=options)
    except (openai.OpenAIError, json.JSONDecodeError) as error:
        log.warning("The call to %s failed: %s", provider.model, str(error)[:500])
        words, passing = explain(error)
        if passing and retry:
            return ask_one(provider, messages, tools, retry=False)
        raise Unavailable(words) from error
    log.info("%s answered in %.0f ms.", provider.model, 1000 * (time.monotonic() - began))
    return read_answer(response, provider.model)


def patience() -> Any:
    return openai.Timeout(settings.KIRANA_MODEL_TIMEOUT, connect=CONNECT_SECONDS)


def explain(error: openai.OpenAIError | json.JSONDecodeError) -> tuple[str, bool]:
    """What to tell the owner, and whether a second try may work."""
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


@lru_cache(maxsize=8)  # more than the providers that can be set
def _client(key: str, url: str) -> openai.OpenAI:
    limits = httpx2.Limits(max_connections=100, keepalive_expiry=KEEP_ALIVE_SECONDS)
    http = openai.DefaultHttpxClient(limits=limits, event_hooks=deadline.HOOKS)
    # The SDK's own retries would also repeat timeouts and billing errors, with a customer waiting.
    return openai.OpenAI(api_key=key, base_url=url, max_retries=0, http_client=http)


def _for(provider: Provider, message: Arguments) -> Arguments:
    """A model's private extras go back to it unchanged, and to no other. Gemini takes a waiver for foreign calls."""
    message = dict(message)
    if message.pop("model", provider.model) == provider.model:
        return message
    message.pop("reasoning_details", None)
    waiver = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
    if calls := message.get("tool_calls"):
        bare = [{key: call[key] for key in ("id", "type", "function")} for call in calls]
        message["tool_calls"] = [bare[0] | waiver, *bare[1:]] if provider.model.startswith("gemini") else bare
    return message
