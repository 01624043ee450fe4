"""The installations under test, each with its own stand-ins for Telegram and the model."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psycopg

from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.machine import Machine, exchange
from tests.servers import Postgres, Redis, free_port

CALL_SECONDS = 0.8
SIZES = {"new": 0, "large": 1, "tenfold": 10}  # years of history
BILLS_A_YEAR = 100_000


@dataclass
class Bench:
    name: str
    machine: Machine
    telegram: FakeTelegram
    model: FakeModel
    port: int = 0

    def invite(self) -> str:
        return re.findall("^/start .*", self.machine.run("invite"), re.MULTILINE)[0]

    def ask(self, expression: str) -> list[str]:
        """What an expression on the books yields, an item a line."""
        return self.machine.run("shell", "-v", "0", "-c", f"print(*{expression}, sep='\\n')").splitlines()

    def reply_time(self, text: str, answer: object = None, thinking: float = CALL_SECONDS) -> float:
        self.model.script[:] = [lambda request: time.sleep(thinking) or answer]  # type: ignore[func-returns-value]
        time.sleep(0.1)
        began = time.perf_counter()
        reply = exchange(self.telegram, text)
        assert not reply.text.startswith("⚠️") and "❓" not in reply.text, reply.text
        return float(reply.at - began)


@dataclass
class Site:
    stack: ExitStack
    home: Path
    scratch: Path
    sizes: list[str]
    catalogue: Path | None
    on_servers: bool

    @cached_property
    def postgres(self) -> Any:
        return self.stack.enter_context(Postgres(durable=True))

    def install(self, name: str, home: Path | None = None, *, on_servers: bool = False, postgres: Any = None) -> Bench:
        is_new = not (home := (home or self.scratch) / name).exists()
        home.mkdir(parents=True, exist_ok=True)
        telegram, model = (self.stack.enter_context(closing(fake())) for fake in (FakeTelegram, FakeModel))
        # Ids must differ from those of an earlier run on the same books.
        telegram.ids = iter(range(int(time.time()) % 10**5 * 10**4, 2**31))
        machine = Machine(home, KIRANA_DAILY_CALLS="1000000")
        machine.connect(telegram, model)
        self.stack.callback(machine.kill)
        if on_servers or self.on_servers:
            url = (postgres or self.postgres).url
            if is_new:
                with psycopg.connect(url, autocommit=True) as server:
                    server.execute(f'DROP DATABASE IF EXISTS "{name}"')
                    server.execute(f'CREATE DATABASE "{name}"')
            machine.env["DATABASE_URL"] = f"{url.rpartition('/')[0]}/{name}"
            machine.env["REDIS_URL"] = self.stack.enter_context(Redis()).url
        return Bench(name, machine, telegram, model)

    @cached_property
    def shops(self) -> list[Bench]:
        home, postgres = self.home, None
        if self.on_servers and home != self.scratch:
            home /= "servers"
            postgres = self.stack.enter_context(Postgres(durable=True, kept=home / "postgres"))
        benches = [self.install(size, home, postgres=postgres) for size in self.sizes]
        for bench in benches:
            if not (bench.machine.home / "data").exists():
                bench.machine.run("seed")
                if years := SIZES[bench.name]:
                    bench.machine.run("import_products", str(self.catalogue))
                    bench.machine.python("benchmarks.large_shop", BILLS_A_YEAR, "--years", years)
        return benches


@contextmanager
def serving(benches: list[Bench]) -> Iterator[None]:
    """Each is running, has an owner on Telegram, and has finished its start-up."""
    try:
        for bench in benches:
            bench.port = free_port()
            bench.machine.serve(bench.port)
            exchange(bench.telegram, bench.invite())
        time.sleep(8)
        yield
    finally:
        for bench in benches:
            bench.machine.kill()
