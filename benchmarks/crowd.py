"""Many shops at once on PostgreSQL and Redis. Messages come at a steady rate, however slowly they are answered."""

import itertools
import statistics
import time
from collections import Counter
from typing import Any

from benchmarks.site import CALL_SECONDS, Bench, Site
from benchmarks.table import p95
from tests.fakes.model import last
from tests.street import GOODS, telegram_id

SHOPS, WORKERS, SECONDS = 200, 2, 60
RATES = (10, 20, 25, 30)
# Every one goes to the model. A shop sends them in this order, round and round.
MESSAGES = ("make a bill", "done", "how much sugar?", "credit")


def run(site: Site) -> None:
    bench = site.install("crowd", on_servers=True)
    bench.machine.python("tests.street", SHOPS, 1)
    bench.machine.serve(workers=WORKERS)
    bench.telegram.keeps_rates = True
    amounts = itertools.count(1)

    def answer(request: Any) -> Any:
        time.sleep(CALL_SECONDS)
        bench.model.requests.clear()
        return {
            "make a bill": last("bill", items=[{"item": name} for name in list(GOODS)[:4]], pay=[{"mode": "upi"}]),
            "done": last("bill", then="finish"),
            "how much sugar?": last("stock", items=["sugar"]),
            "credit": last("khata", name="Ramesh", do="credit", amount=next(amounts)),
        }[request["messages"][-1]["content"]]

    bench.model.otherwise, turns = answer, Counter[int]()
    time.sleep(10)
    offer(bench, turns, RATES[0], SHOPS)  # each shop's catalogue is read, and each has a conversation behind it
    print(f"{'Offered a second':>18}{'answered':>10}{'median':>8}{'p95':>8}   in model calls of 800 ms")
    for rate in RATES:
        waits, answered = offer(bench, turns, rate, rate * SECONDS)
        ratios = [wait / CALL_SECONDS for wait in waits]
        print(f"{rate:18}{answered:10.1f}{statistics.median(ratios):8.2f}{p95(ratios):8.2f}", flush=True)
    bench.machine.kill()


def offer(bench: Bench, turns: Counter[int], rate: int, count: int) -> tuple[list[float], float]:
    """Each message's wait, and the replies a second."""
    telegram, began, asked = bench.telegram, time.perf_counter(), []
    for number in range(count):
        time.sleep(max(began + number / rate - time.perf_counter(), 0))
        shop = turns.total() % SHOPS
        asked.append((telegram_id(shop), turns[shop], time.perf_counter()))
        # Shops start at different places in the round, though never at "done".
        telegram.say(telegram_id(shop), MESSAGES[(turns[shop] + (0, 2, 3)[shop % 3]) % len(MESSAGES)])
        turns[shop] += 1
    telegram.wait_for(lambda: len(telegram.sent) >= turns.total(), 600)
    assert len(telegram.sent) == turns.total(), "A reply was sent twice."
    replies = [(telegram.by_chat[chat][turn], at) for chat, turn, at in asked]
    assert not [reply.text for reply, _at in replies if "⚠️" in reply.text or "❓" in reply.text]
    arrivals = [reply.at for reply, _at in replies]
    return [reply.at - at for reply, at in replies], (count - 1) / (max(arrivals) - min(arrivals))
