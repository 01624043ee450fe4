"""Runs pytest on SQLite, then again on PostgreSQL and Redis servers that last only as long as that run."""

import argparse
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg
import redis

NO_TESTS_SELECTED = 5
PATIENCE_SECONDS = 60
# Most systems keep PostgreSQL's server off the PATH.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find_postgres() -> Path | None:
    on_path = [Path(found).resolve().parent for found in [shutil.which("postgres")] if found]
    elsewhere = [folder for pattern in POSTGRES_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)]
    return next((folder for folder in on_path + elsewhere if (folder / "postgres").exists()), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)  # a quick, clean stop for PostgreSQL, Redis and pytest alike
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def server(name: str, command: list[Any], ping: Callable[[], object], **options: Any) -> Iterator[None]:
    with tempfile.TemporaryFile() as log, running(command, stdout=log, stderr=log, **options) as process:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                ping()
                break
            except (psycopg.OperationalError, redis.RedisError):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    sys.exit(f"{name} did not start:\n{log.read().decode(errors='replace')}")
                time.sleep(0.1)
        yield


@contextmanager
def postgres_server(programs: Path) -> Iterator[str]:
    as_root = os.geteuid() == 0
    # PostgreSQL refuses to run as root, and another user may not reach root's own TMPDIR.
    with tempfile.TemporaryDirectory(prefix="kirana-postgres-", dir="/tmp" if as_root else None) as folder:
        options: dict[str, Any] = {"cwd": folder, "env": {**os.environ, "LC_ALL": "C"}}
        password = secrets.token_hex(16)
        Path(folder, "password").write_text(password)
        if as_root:
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, Path(folder, "password")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        cluster = ["-D", "data", "-U", "kirana", "-E", "UTF8", "-A", "scram-sha-256", "--pwfile=password", "--no-sync"]
        with running([programs / "initdb", *cluster], stdout=subprocess.DEVNULL, **options) as initdb:
            if initdb.wait():
                sys.exit("PostgreSQL did not start: initdb failed.")
        port = free_port()
        url = f"postgres://kirana:{password}@127.0.0.1:{port}/postgres"
        command = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with server("PostgreSQL", command, lambda: psycopg.connect(url, connect_timeout=5).close(), **options):
            yield url


@contextmanager
def redis_server(program: str) -> Iterator[str]:
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    with tempfile.TemporaryDirectory(prefix="kirana-redis-") as folder, redis.Redis.from_url(url) as client:
        command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with server("Redis", command, client.ping, cwd=folder):
            yield url


def pytest(arguments: list[str], *, database_url: str = "", redis_url: str = "") -> int:
    environment = {**os.environ, "TEST_DATABASE_URL": database_url, "TEST_REDIS_URL": redis_url}
    with running([sys.executable, "-m", "pytest", *arguments], env=environment) as process:
        return process.wait()


def without_sqlite_only(arguments: list[str]) -> list[str]:
    """pytest keeps only the last -m, so the caller's is folded into ours."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-m", default="")
    given, rest = parser.parse_known_args(arguments)
    return ["-m", f"({given.m}) and not sqlite_only" if given.m else "not sqlite_only", *rest]


def main(arguments: list[str]) -> int:
    print("== Tests on SQLite", flush=True)
    if status := pytest(arguments):
        return status
    postgres, redis_program = find_postgres(), shutil.which("redis-server") or shutil.which("valkey-server")
    if not postgres or not redis_program:
        missing = " and ".join(name for name, has in [("PostgreSQL", postgres), ("Redis", redis_program)] if not has)
        print(f"== Skipped the tests on PostgreSQL and Redis. Not installed: {missing}.")
        return 1 if os.environ.get("KIRANA_TEST_NEEDS_SERVERS") else 0
    print("== Tests on PostgreSQL and Redis", flush=True)
    with ExitStack() as servers:
        status = pytest(
            without_sqlite_only(arguments),
            database_url=servers.enter_context(postgres_server(postgres)),
            redis_url=servers.enter_context(redis_server(redis_program)),
        )
    return 0 if status == NO_TESTS_SELECTED else status


if __name__ == "__main__":
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
    sys.exit(main(sys.argv[1:]))
