"""Everything that goes wrong during the soak."""

import contextlib
import signal
import threading
import time
from collections import Counter
from random import Random

from tests.fakes.telegram import Rejected
from tests.servers import stop

WEATHER = {
    "Telegram 429s": lambda method: Rejected(429, "Too Many Requests", retry_after=2) if "send" in method else None,
    "Telegram 409s": lambda method: Rejected(409, "Conflict") if method == "getUpdates" else None,
    "Telegram 502s": lambda method: Rejected(502, "Bad Gateway"),
    "Telegram stalls, losing what it is sent": lambda method: "swallowed",
    "Telegram stalls, after acting": lambda method: "late",
}
DISK_FULL = ("disk is full", "No space left", "disk I/O error")


class Havoc:
    def __init__(self, machine, telegram, traffic, *, seed, postgres=None, redis=None, disk=None):
        self.machine, self.telegram, self.traffic, self.dice = machine, telegram, traffic, Random(seed)
        self.postgres, self.redis, self.disk = postgres, redis, disk
        self.counts, self.spell = Counter(), lambda method: None
        self.moments = {name: threading.Event() for name in ("model", "sendMessage", "getUpdates")}
        telegram.weather, traffic.thinking = self._weather, self.moments["model"].set

    def _weather(self, method):
        if method in self.moments:
            self.moments[method].set()
        return self.spell(method)

    def mishaps(self):
        """Each is a function, to be called between kills."""
        found = [lambda name=name: self.bad_weather(name) for name in WEATHER]
        found += [self.flush_redis, self.restart_redis, self.restart_postgres, self.freeze] * bool(self.postgres)
        return found + [self.fill_disk] * bool(self.disk)

    def kill(self):
        """In the thick of some work: while the model answers, a reply is sent or updates are fetched."""
        victim = self.dice.choice(self.machine.running)
        self.wait_until_up(victim)
        time.sleep(self.dice.uniform(0, 1))
        moment = self.dice.choice(["model", "model", "sendMessage", "getUpdates"])
        self.moments[moment].clear()
        self.moments[moment].wait(8)
        time.sleep(self.dice.uniform(0, 0.35 if moment == "model" else 0.03))
        self.counts[f"kill -9 of {victim.args[2]}"] += 1
        self.restart(victim)

    def wait_until_up(self, *processes):
        for process in processes:
            while process.poll() is None and f"[{process.pid}] INFO Started" not in self.machine.log:
                time.sleep(0.2)

    def restart(self, process):
        self.machine.kill(process)
        self.machine.start(*process.args[2:])

    def supervise(self):
        """What a restart policy does for a process that could not start while the database was away."""
        if self.postgres and self.postgres.process.poll() is not None:
            self.postgres.start()
        for process in list(self.machine.running):
            if process.poll() is not None:
                self.counts[f"{process.args[2]} stopped by itself"] += 1
                self.restart(process)

    def bad_weather(self, name):
        self.counts[name] += 1
        self.moments["sendMessage"].clear()
        self.moments["model"].clear()
        self.moments["model"].wait(8)  # so that there is a reply on its way
        self.spell = WEATHER[name]
        self.moments["sendMessage"].wait(3)
        time.sleep(2)
        self.spell = lambda method: None

    def freeze(self):
        """For longer than its leases last, so that it wakes to find its work taken over."""
        self.moments["model"].clear()
        self.moments["model"].wait(8)
        if victim := self.last_to_begin_a_turn():
            self.counts["a worker frozen for 10 s"] += 1
            victim.send_signal(signal.SIGSTOP)
            time.sleep(10)
            victim.send_signal(signal.SIGCONT)

    def last_to_begin_a_turn(self):
        line = next(line for line in self.machine.log.splitlines()[::-1] if "Turn begun" in line)
        return next((process for process in self.machine.running if f"[{process.pid}]" in line), None)

    def flush_redis(self):
        self.counts["Redis flushed"] += 1
        self.redis.flush()

    def restart_redis(self):
        self.counts["Redis killed"] += 1
        stop(self.redis.process, signal.SIGKILL)
        time.sleep(2)
        self.redis.start()

    def restart_postgres(self):
        self.counts["PostgreSQL stopped with no checkpoint"] += 1
        stop(self.postgres.process, signal.SIGQUIT)
        time.sleep(1)
        self.postgres.start()

    def fill_disk(self):
        """Until a write has failed for it, and a little longer."""
        ballast, logged = self.disk / "ballast", len(self.machine.log)
        for _second in range(40):
            with contextlib.suppress(OSError), ballast.open("ab", buffering=0) as file:
                while file.write(bytes(2**16)):
                    pass
            time.sleep(1)
            if any(words in self.machine.log[logged:] for words in DISK_FULL):
                self.counts["disk full, until a write failed"] += 1
                time.sleep(4)
                break
        ballast.unlink()
