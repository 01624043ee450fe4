"""Runs pytest on SQLite, then again on PostgreSQL and Redis servers that last only as long as that run."""

import argparse
import os
import signal
import subprocess
import sys

from tests.servers import Postgres, Redis, missing_servers, stop

NO_TESTS_SELECTED = 5


def pytest(arguments, *, database_url="", redis_url=""):
    environment = {**os.environ, "TEST_DATABASE_URL": database_url, "TEST_REDIS_URL": redis_url}
    process = subprocess.Popen([sys.executable, "-m", "pytest", *arguments], env=environment)
    try:
        return process.wait()
    finally:
        stop(process)


def without_sqlite_only(arguments):
    """pytest keeps only the last -m, so the caller's is folded into ours."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-m", default="")
    given, rest = parser.parse_known_args(arguments)
    return ["-m", f"({given.m}) and not sqlite_only" if given.m else "not sqlite_only", *rest]


def main(arguments):
    print("== Tests on SQLite", flush=True)
    if status := pytest(arguments):
        return status
    if missing := missing_servers():
        print(f"== Skipped the tests on PostgreSQL and Redis. Not installed: {missing}.")
        return 1 if os.environ.get("KIRANA_TEST_NEEDS_SERVERS") else 0
    print("== Tests on PostgreSQL and Redis", flush=True)
    # A vacuum would change the plans at a moment of its own choosing. tests/reading/test_planner.py runs its own.
    with Postgres(vacuums=False) as postgres, Redis() as redis:
        status = pytest(without_sqlite_only(arguments), database_url=postgres.url, redis_url=redis.url)
    return 0 if status == NO_TESTS_SELECTED else status


if __name__ == "__main__":
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, lambda number, _frame: sys.exit(128 + number))
    sys.exit(main(sys.argv[1:]))
