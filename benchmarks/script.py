"""What the ten everyday messages cost in model calls and prompt bytes."""

import json

from benchmarks.site import Site, serving
from tests.fakes.script import CALLS


def run(site: Site) -> None:
    for name, taps in (("typed", False), ("tapped", True)):
        bench = site.install(f"script-{name}")
        bench.machine.run("seed")
        messages = bench.ask("__import__('agentbot.rehearsal').rehearsal.SCRIPT")
        with serving([bench]):
            for message, answer in zip(messages, CALLS, strict=True):
                bench.reply_time("/tap Done" if taps and message == "done" else message, answer, thinking=0)
        requests = bench.model.requests
        fixed = [part for request in requests for part in (request["messages"][0], request["tools"])]
        print(f"With “done” {name}: {len(requests)} calls,", end=" ")
        print(f"{sum(map(size, fixed)):,} bytes of fixed prompt, {sum(map(size, requests)):,} in all")


def size(part: object) -> int:
    return len(json.dumps(part, ensure_ascii=False, separators=(",", ":")).encode())
