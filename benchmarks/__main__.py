"""Times Kirana as people use it: real processes, through the Bot API, against a model that takes 800 ms.

python -m benchmarks [--catalogue FILE --bills N] [--home DIR]
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.fakes.model import FakeModel, last
from tests.fakes.telegram import FakeTelegram
from tests.machine import USER, Machine, exchange

CALL_SECONDS, ROUNDS = 0.8, 20
BASKET = ["Sugar", "Aashirvaad Atta 5kg", "Maggi 70g", "Parle-G 90g"]
COMMANDS = ["/stock sugar", "/khata Ramesh", "/today", "/khata", "/stock", "/pdf", "/deck"]
QUESTIONS = {"A week's sales": {"period": "7_days"}, "A year's sales": {"start": "2020-01-01"}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogue", type=Path, help="a product list to import into the demo shop")
    parser.add_argument("--bills", type=int, default=0, help="bills to spread over the past year; needs --catalogue")
    parser.add_argument("--home", type=Path, help="keep the shop in this folder, and use it again next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.home or Path(scratch)).resolve()
        home.mkdir(exist_ok=True)
        telegram, model = FakeTelegram(), FakeModel()
        # Nothing of the caller's own shop, bot or model may be reached.
        unset = ("REDIS_URL", "OPENAI_API_KEY", "EMAIL_URL", "KIRANA_FALLBACK_URL", "KIRANA_FALLBACK_KEY")
        machine = Machine(home, **dict.fromkeys(unset, ""))
        machine.connect(telegram, model)
        if not (home / "data").exists():
            build(machine, options.catalogue, options.bills)
        try:
            chat(machine, telegram, model)
        finally:
            machine.kill()
        for words in (["audit"], ["export", "out"], ["backup", f"{scratch}/backup"]):
            timed(words[0], machine.run, *words)


def build(machine: Machine, catalogue: Path | None, bills: int) -> None:
    machine.run("seed")
    if catalogue:
        timed("import_products", machine.run, "import_products", str(catalogue.resolve()))
    if bills:
        subprocess.run([sys.executable, "-m", "benchmarks.large_shop", str(bills)], env=machine.env, check=True)


def chat(machine: Machine, telegram: FakeTelegram, model: FakeModel) -> None:
    def reply_time(text: str, answer: object = None) -> float:
        model.script[:] = [lambda request: time.sleep(CALL_SECONDS) or answer]  # type: ignore[func-returns-value]
        time.sleep(0.1)
        began = time.perf_counter()
        reply = exchange(telegram, text)
        assert not reply.text.startswith(("⚠️", "❓")), reply.text
        return float(reply.at - began)

    machine.serve()
    exchange(telegram, re.findall("^/start .*", machine.run("invite"), re.MULTILINE)[0])
    time.sleep(5)
    exchange(
        telegram,
        "/receive " + "; ".join(f"{30 + len(telegram.sent) + int(time.time()) % 900} {name}" for name in BASKET),
    )
    sale = last("bill", items=[{"item": name, "qty": "1"} for name in BASKET], pay=[{"mode": "upi"}])
    bills, taps = zip(*[(reply_time("make a bill", sale), reply_time("/tap UPI")) for _ in range(ROUNDS)], strict=True)
    print(f"{'In model calls of 800 ms':30} median   p95")
    show("A four-line bill", bills)
    show("A tap that finishes it", taps)
    telegram.say(USER + 1, re.findall("^/start .*", machine.run("invite"), re.MULTILINE)[0])
    time.sleep(1)
    crowded = []
    for _ in range(3):
        seen = len(telegram.to(USER + 1))
        telegram.say(USER + 1, "/deck")
        crowded.append(reply_time("make a bill", sale))
        telegram.wait_for(lambda seen=seen: len(telegram.to(USER + 1)) == seen + 2)
        reply_time("/tap UPI")
    show("A bill, during another's deck", crowded)
    for command in COMMANDS:
        times = []
        for _ in range(3):
            times.append(reply_time(command))
            time.sleep(3 * times[-1] * (command == "/deck"))  # its picture follows
        show(command, times)
    for name, period in QUESTIONS.items():
        show(name, [reply_time("sales?", last("report", **period)) for _ in range(3)])
    fixed = [model.requests[0]["messages"][0], model.requests[0]["tools"]]
    print("Fixed prompt, bytes:", sum(len(json.dumps(part, separators=(",", ":"))) for part in fixed))
    pid = machine.running[0].pid
    resident = subprocess.run(
        ["ps", "-o", "rss=", "--pid", str(pid), "--ppid", str(pid)], capture_output=True, text=True
    )
    print("Memory of `up` and its children, MB:", sum(map(int, resident.stdout.split())) // 1024)


def show(name: str, seconds: "list[float] | tuple[float, ...]") -> None:
    ratios = sorted(each / CALL_SECONDS for each in seconds)
    tail = f"{ratios[int(0.95 * len(ratios)) - 1]:6.2f}" if len(ratios) >= ROUNDS else ""
    print(f"{name:30} {statistics.median(ratios):6.2f}{tail}", flush=True)


def timed(name: str, work: Callable[..., object], *arguments: str) -> None:
    began = time.perf_counter()
    work(*arguments)
    print(f"{name:30} {time.perf_counter() - began:6.1f} s", flush=True)


if __name__ == "__main__":
    main()
