"""From an update to its reply, through the Bot API."""

import time
from collections import defaultdict
from functools import partial
from random import Random
from typing import Any

from benchmarks.site import CALL_SECONDS, Bench, Site, serving
from benchmarks.table import Times, heading, in_turn, p95, row
from tests.fakes.model import last
from tests.machine import USER

ROUNDS, FEW = 20, 9
PARTNER = USER + 1
# Well stocked, with a price and a rate, so that selling one raises no question.
SELLABLE = """Product.objects.filter(unit='piece', stock_milli__gte=20_000, price_paise__gt=0, archived=False,
    pk__in=TaxRate.objects.values('product'), batches__quantity_milli__gte=20_000, batches__expires_on=None)
    .distinct().values_list('name', flat=True)"""
COMMANDS = ["/stock sugar", "/stock", "/khata Ramesh", "/khata", "/today", "/pdf"]
QUESTIONS = {"A week's sales": {"period": "7_days"}, "A year's sales": {"period": "year"}}


class Counter:
    """Bills of goods picked at random from the shop's own shelves."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.dice, self.goods = bench, Random(), bench.ask(f"({SELLABLE})")
        self.taps: list[float] = []

    def basket(self, **terms: object) -> Any:
        items = [{"item": name, "qty": "1"} for name in self.dice.sample(self.goods, 4)]
        return last("bill", items=items, pay=[{"mode": "upi"}], **terms)

    def sell(self, thinking: float = CALL_SECONDS) -> float:
        seconds = self.bench.reply_time("make a bill", self.basket(), thinking)
        self.taps.append(self.bench.reply_time("/tap UPI"))
        return seconds

    def sell_after_new_product(self) -> float:
        self.bench.reply_time(f"/item Zq{self.dice.getrandbits(40):x} Wafers, gst 5, mrp 20")
        return self.sell()

    def sell_during_deck(self) -> float:
        telegram = self.bench.telegram
        seen = len(telegram.to(PARTNER))
        telegram.say(PARTNER, "/deck")
        seconds = self.sell()
        telegram.wait_for(lambda: len(telegram.to(PARTNER)) == seen + 2)
        time.sleep(1)
        return seconds

    def deck(self) -> float:
        telegram = self.bench.telegram
        seconds = self.bench.reply_time("/deck")
        telegram.wait_for(lambda: telegram.to(USER)[-1].file_name.endswith(".png"))
        time.sleep(3)  # or the next would wait for the chat's send limit
        return seconds


def run(site: Site) -> None:
    benches = site.shops
    counters = {bench.name: Counter(bench) for bench in benches}

    def at_counter(name: str, rounds: int, act: Any, unit: float = CALL_SECONDS) -> Times:
        times = in_turn(benches, rounds, lambda bench: act(counters[bench.name]))
        row(name, times, unit)
        return times

    with serving(benches):
        for bench in benches:
            bench.telegram.say(PARTNER, bench.invite())
        heading("In model calls of 800 ms", benches)
        at_counter("The first bill after starting", 1, Counter.sell)
        row("  95th percentile", at_counter("A four-line bill", ROUNDS, Counter.sell), CALL_SECONDS, p95)
        row("The tap that finishes it", {name: counter.taps for name, counter in counters.items()}, CALL_SECONDS)
        at_counter("A bill after a new product", 3, Counter.sell_after_new_product)
        at_counter("A bill during another's deck", 3, Counter.sell_during_deck)

        heading("Milliseconds, with an instant model", benches)
        at_counter("A four-line bill", FEW, partial(Counter.sell, thinking=0), 0.001)
        amounts: defaultdict[str, int] = defaultdict(lambda: int(time.time()) % 500)

        def credit(bench: Bench) -> float:
            amounts[bench.name] += 1  # the same one twice would be asked about
            return bench.reply_time(f"/credit Ramesh {amounts[bench.name]}")

        row("/credit Ramesh", in_turn(benches, FEW, credit), 0.001)
        for command in COMMANDS:
            row(command, in_turn(benches, FEW, partial(Bench.reply_time, text=command)), 0.001)
        for name, period in QUESTIONS.items():
            ask = partial(Bench.reply_time, text="sales?", answer=last("report", **period), thinking=0)
            row(name, in_turn(benches, FEW, ask), 0.001)
        at_counter("/deck", 3, Counter.deck, 0.001)
