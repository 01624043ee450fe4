"""The commands that work through a whole shop, and the measures that have a baseline to be set against."""

import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired

from benchmarks.site import Bench, Site
from benchmarks.table import heading, row

KHATA_ROWS = (500, 5_000)
_PEAK = re.compile(r"VmHWM:\s*(\d+) kB")


def run(site: Site) -> None:
    out = site.scratch / "out"
    heading("Seconds, and peak megabytes", site.shops)
    for words in (["audit"], ["export", str(out / "books")], ["backup", str(out / "backup")]):
        taken = {}
        for bench in site.shops:
            out.mkdir()
            taken[bench.name] = timed(bench, *words)
            shutil.rmtree(out)
        row(words[0], {name: [each[0]] for name, each in taken.items()}, 1)
        row("  memory", {name: [each[1]] for name, each in taken.items()}, 1)

    imports = {"import_products, the catalogue": ["import_products", str(site.catalogue)]} if site.catalogue else {}
    for rows in KHATA_ROWS:
        (people := site.scratch / f"{rows}.csv").write_text(
            "name,balance\n" + "".join(f"Flat {number},{number % 900 + 1}\n" for number in range(rows))
        )
        imports[f"import_khata, {rows:,} people"] = ["import_khata", str(people)]
    for number, (name, words) in enumerate(imports.items()):
        bench = site.install(f"import-{number}")
        bench.machine.run("create_shop", "Corner Store")
        print("{:40}{:9.2f} s{:6.0f} MB".format(name, *timed(bench, *words)), flush=True)


def timed(bench: Bench, *words: str) -> tuple[float, float]:
    """The peak is watched for as it runs, because a child's `ru_maxrss` starts at this process's own size."""
    began, peak = time.perf_counter(), 0
    process = bench.machine.start(*words)
    while True:
        peak = max([peak, *map(int, _PEAK.findall(Path(f"/proc/{process.pid}/status").read_text()))])
        with suppress(TimeoutExpired):
            said, _errors = process.communicate(timeout=0.02)
            assert not process.returncode, said + bench.machine.log[-2000:]
            return time.perf_counter() - began, peak / 1024


def baselines(site: Site) -> None:
    for bench in site.shops:
        for module in ("reports", "resolver"):
            print(f"{bench.name}: {bench.machine.python(f'benchmarks.{module}')}", end="", flush=True)
    print(site.shops[0].machine.python("benchmarks.invoice"), end="")
