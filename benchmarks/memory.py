"""The memory of `up` and its child, over many messages, in the largest shop of one year or less."""

import subprocess

from benchmarks.chat import Counter
from benchmarks.site import Bench, Site, serving
from tests.fakes.model import last
from tests.machine import USER, exchange

MESSAGES, READINGS = 10_000, 5


def run(site: Site) -> None:
    bench = next((each for each in site.shops if each.name == "large"), site.shops[0])
    if site.on_servers:
        print("Only the embedded mode is measured.")
        return
    bench.machine.env["KIRANA_MESSAGES_A_MINUTE"] = "0"
    counter, telegram, model = Counter(bench), bench.telegram, bench.model
    with serving([bench]):
        counter.sell(), counter.deck(), bench.reply_time("/pdf")
        print(f"After a bill, a PDF and a deck: {megabytes(bench)} MB", flush=True)
        for number in range(1, MESSAGES + 1):
            # Each sale is undone, or a small shop would run out.
            text, answer = [
                ("make a bill", counter.basket()),
                ("/tap UPI", None),
                ("/pdf" if number % 100 == 3 else "/khata Ramesh", None),
                ("is there any?", last("stock", items=[counter.dice.choice(counter.goods)])),
                ("/tap Undo", None),
            ][(number - 1) % 5]
            model.script[:], model.requests[:] = [answer], []
            exchange(telegram, text)
            del telegram.by_chat[USER][:-10], telegram.sent[:-10]
            if number % (MESSAGES // READINGS) == 0:
                print(f"After {number:,} messages: {megabytes(bench)} MB", flush=True)


def megabytes(bench: Bench) -> int:
    pid = str(bench.machine.running[0].pid)
    resident = subprocess.run(["ps", "-o", "rss=", "--pid", pid, "--ppid", pid], capture_output=True, text=True)
    return sum(map(int, resident.stdout.split())) // 1024
