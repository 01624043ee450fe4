"""python -m tests.simulation --operations 100000 --seed 1

It makes and removes a database of its own: SQLite, or PostgreSQL if TEST_DATABASE_URL is set.
"""

import argparse
import gc
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

import django


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description="Random shop days, with faults.")
    parser.add_argument("--operations", type=int, default=2000, help="messages, taps, redeliveries and beats")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if Path("/dev/shm").is_dir():
        tempfile.tempdir = "/dev/shm"
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    # These need Django to be set up.
    from django.test.utils import setup_databases, teardown_databases

    from tests.simulation.days import Days
    from tests.simulation.world import a_world

    databases = setup_databases(0, interactive=False, serialized_aliases=())
    gc.freeze()  # the ORM leaves much garbage, and each collection would walk all of Django again
    gc.set_threshold(20_000)
    try:
        with a_world() as world:
            return report(world, Days(world, options.seed), options)
    finally:
        teardown_databases(databases, 0)


def report(world, days, options):
    def progress():
        print(f"{world.counts['operations']:,} operations, {time.process_time():.0f} s of CPU", flush=True)

    try:
        days.run(options.operations, after_each_day=progress)
    except Exception:
        print("\n".join(world.story))
        traceback.print_exc(file=sys.stdout)
        print(f"Seed {options.seed} failed at operation {world.counts['operations']:,}.")
        return 1
    print(f"\n{world.coverage.table()}\n")
    for name, number in sorted(world.counts.items()):
        print(f"{number:9,} {name}")
    places, missed = len(world.coverage.hits), {place[:2] for place in world.coverage.missed()}
    print(f"\n{places - len(missed)} of {places} boundaries had every fault. Seed {options.seed} passed.")
    return 0


sys.exit(main())
