"""Taking a measure on each shop in turn, so that a noisy moment falls on them all alike, and printing it."""

import math
import statistics
from collections.abc import Callable, Sequence

from benchmarks.site import Bench

Times = dict[str, list[float]]


def in_turn(benches: list[Bench], rounds: int, measure: Callable[[Bench], float]) -> Times:
    taken = [[measure(bench) for bench in benches] for _ in range(rounds)]
    return {bench.name: list(times) for bench, times in zip(benches, zip(*taken, strict=True), strict=True)}


def p95(times: Sequence[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def heading(unit: str, benches: list[Bench]) -> None:
    names = [bench.name for bench in benches]
    print(f"{unit:40}" + "".join(f"{name:>9}" for name in names + ["growth"] * ({"large", "tenfold"} <= set(names))))


def row(name: str, times: Times, unit: float, pick: Callable[[list[float]], float] = statistics.median) -> None:
    picked = {size: pick(each) / unit for size, each in times.items()}
    growth = [picked["tenfold"] / picked["large"]] if {"large", "tenfold"} <= set(picked) else []
    print(f"{name:40}" + "".join(f"{each:9.2f}" for each in [*picked.values(), *growth]), flush=True)
