"""A Chat Completions provider that says what it is told to, and refuses what real ones refuse."""

import itertools
import json
import re

from tests.fakes.server import Server
from tests.fakes.telegram import read_form

PORTABLE = {"type", "description", "properties", "required", "items", "enum"}


def call(tool, /, **arguments):
    return {"name": tool, "arguments": json.dumps(arguments, ensure_ascii=False)}


def last(tool, /, **arguments):
    return call(tool, **arguments, last=True)


class FakeModel(Server):
    """Each scripted answer is a text, a call, a list of calls, a (status, body) pair, or a function of the request."""

    def __init__(self):
        self.script, self.requests, self.faults = [], [], []
        self.otherwise = (500, {"error": {"message": "nothing scripted"}})
        self.ids = itertools.count()
        super().__init__()

    def handle(self, path, headers, body):
        if path == "/v1/audio/transcriptions":
            name, sound = read_form(headers, body)["file"]
            if name.endswith(".oga") or sound == b"noise":
                return 400, {"error": {"message": "file must be one of: flac mp3 ogg wav"}}
            return 200, {"text": sound.decode()}  # a test's voice note is its own words
        request = json.loads(body)
        self.requests.append(request)
        if fault := "no such route" if path != "/v1/chat/completions" else fault_in(request):
            self.faults.append(fault)
            return 400, {"error": {"message": fault, "type": "invalid_request_error"}}
        answer = self.script.pop(0) if self.script else self.otherwise
        answer = answer(request) if callable(answer) else answer
        if answer is None or isinstance(answer, tuple):
            return answer
        message = {"role": "assistant", "content": answer}
        if not isinstance(answer, str):
            calls = answer if isinstance(answer, list) else [answer]
            made = [{"id": f"call_{next(self.ids)}", "type": "function", "function": each} for each in calls]
            message |= {"content": None, "tool_calls": made}
            add_quirks(request["model"], message)
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return 200, {"choices": [choice], "usage": {"prompt_tokens": len(body) // 4, "completion_tokens": 20}}


SIGNED = {"google": {"thought_signature": "c2lnbmVk"}}
WAIVED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
REASONING = [{"type": "reasoning.encrypted", "data": "abc"}]


def add_quirks(model, message):
    """The provider is told by the model's name."""
    if model.startswith("gemini"):
        message["tool_calls"] = [each | {"id": ""} for each in message["tool_calls"]]
        message["tool_calls"][0]["extra_content"] = SIGNED
    elif model.startswith("google/"):  # OpenRouter
        message["reasoning_details"] = REASONING


def provider_fault(request):
    model, messages = request["model"], request["messages"]
    if "reasoning_effort" in request and not model.startswith("gpt-"):
        return "unknown field reasoning_effort"
    turn_began = max(at for at, message in enumerate(messages) if message["role"] == "user")
    for at, message in enumerate(messages):
        calls = message.get("tool_calls", [])
        if set(message) - {
            "role",
            "content",
            "tool_calls",
            "tool_call_id",
            *["reasoning_details"] * ("google/" in model),
        }:
            return f"unknown field in {sorted(message)}"
        if not (message["content"] or calls) or not all(each["id"] for each in calls):
            return "empty content or id"
        if not model.startswith("gemini") and any("extra_content" in each for each in calls):
            return "unknown field extra_content"
        if calls and at > turn_began:
            if model.startswith("gemini") and calls[0].get("extra_content") not in (SIGNED, WAIVED):
                return "missing thought signature"
            if model.startswith("google/") and message.get("reasoning_details") != REASONING:
                return "missing reasoning details"
    return None


def fault_in(request):
    if fault := provider_fault(request):
        return fault
    if request["model"] in ("gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-4.1-mini", "gpt-5", "gpt-5-mini"):
        return "that model has been shut down"
    if request["model"] == "gpt-6-luna" and request.get("reasoning_effort") != "none":
        return "tools need reasoning_effort none"
    if unknown := set(request) - {"model", "messages", "tools", "reasoning_effort"}:
        return f"unsupported parameters {unknown}"
    for tool in request["tools"]:
        if not re.fullmatch(r"[\w-]{1,64}", tool["function"]["name"]) or not portable(tool["function"]["parameters"]):
            return f"bad schema for {tool['function']['name']}"
    awaited = []
    for at, message in enumerate(request["messages"]):
        if message["role"] == "tool":
            if not awaited or awaited.pop(0) != message["tool_call_id"]:
                return "a tool result answers no call"
        elif awaited:
            return "a tool call has no result"
        elif message.get("tool_calls") == [] or (message["role"] == "system" and at):
            return "a malformed message"
        else:
            awaited = [each["id"] for each in message.get("tool_calls", [])]
    return "a tool call has no result" if awaited else None


def portable(schema):
    inner = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    return set(schema) <= PORTABLE and "type" in schema and all(map(portable, inner))
