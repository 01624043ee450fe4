"""Real processes, killed again and again while shops keep writing: python -m tests.soak [--servers] [--kills N]"""

import argparse
import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.machine import Machine
from tests.servers import Postgres, Redis
from tests.soak.disks import small_disk
from tests.soak.havoc import Havoc
from tests.soak.traffic import GIVEN_UP, MEMBERS, SHOPS, Traffic

KILLS_BETWEEN_MISHAPS = 5
RESUMES = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", action="store_true", help="on PostgreSQL and Redis, with three workers")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    home = Path(tempfile.mkdtemp(prefix="kirana-soak-"))
    print(f"The processes log to {home / 'log'}.", flush=True)
    with ExitStack() as stack:
        telegram, model = stack.enter_context(closing(FakeTelegram())), stack.enter_context(closing(FakeModel()))
        disk = None if os.geteuid() else stack.enter_context(small_disk())
        if not disk:
            print("The disk will not be filled: mounting a small one takes root.")
        machine, servers = Machine(home, KIRANA_HOME=str((disk or home) / "data")), {}
        if options.servers:
            servers = {"postgres": stack.enter_context(Postgres(disk)), "redis": stack.enter_context(Redis())}
            machine.env |= {"DATABASE_URL": servers["postgres"].url, "REDIS_URL": servers["redis"].url}
        stack.callback(machine.kill)
        traffic = open_for_business(machine, telegram, model, options.seed, workers=3)
        havoc = Havoc(machine, telegram, traffic, seed=options.seed, disk=disk, **servers)
        soak(havoc, options.kills, havoc.mishaps())
        waits = [time_to_resume(havoc) for _ in range(RESUMES)]
        faults = [*traffic.faults(machine), *model.faults]
    target = 60 if options.servers else 10
    faults += [f"Work took {wait:.1f} s to resume." for wait in waits if wait > target]
    copies = [copies for chat in traffic.chats for copies in traffic.heard(chat).values()]
    for name, count in sorted(havoc.counts.items()):
        print(f"{count:6} {name}")
    print(f"{len(traffic.said):6} messages, making {len(copies)} entries")
    print(f"{sum(each > 1 for each in copies):6} entries reported more than once, and none over {max(copies)} times")
    print(f"{sum(GIVEN_UP in sent.text for sent in telegram.sent):6} PDFs given up, with an apology")
    print(f"From a kill in mid-turn to its reply: at most {max(waits):.1f} s in {RESUMES} tries")
    print("\n".join(faults) or "Nothing was lost, doubled or out of order, and the audit passes.")
    return bool(faults)


def open_for_business(machine, telegram, model, seed, workers):
    machine.connect(telegram, model)
    machine.python("tests.street", SHOPS, MEMBERS)
    machine.serve(workers=workers)
    telegram.keeps_rates = True
    return Traffic(telegram, model, seed)


def soak(havoc, kills, mishaps):
    traffic = havoc.traffic
    threading.Thread(target=traffic.run, args=[2], daemon=True).start()
    for done in range(1, kills + 1):
        havoc.supervise()
        havoc.kill()
        if mishaps and done % KILLS_BETWEEN_MISHAPS == 0:
            havoc.wait_until_up(*havoc.machine.running)
            mishaps[done // KILLS_BETWEEN_MISHAPS % len(mishaps)]()
        if done % 20 == 0:
            print(f"{done} kills, {len(traffic.said)} messages, {len(havoc.telegram.sent)} replies", flush=True)
    traffic.over.set()
    settle(havoc)


def settle(havoc):
    """Until everything is answered, or nothing has been for a minute."""
    sent, quiet_since = 0, time.monotonic()
    while not havoc.traffic.all_answered() and time.monotonic() - quiet_since < 60:
        havoc.supervise()
        time.sleep(0.5)
        if sent != len(havoc.telegram.sent):
            sent, quiet_since = len(havoc.telegram.sent), time.monotonic()


def time_to_resume(havoc):
    """Kill whichever process is asking the model. `up` is started again; a worker is left dead until the reply."""
    machine, traffic, asked, released = havoc.machine, havoc.traffic, threading.Event(), threading.Event()
    havoc.wait_until_up(*machine.running)
    time.sleep(4)
    traffic.thinking = lambda: asked.is_set() or asked.set() or released.wait(90)
    said = traffic.say("sale")
    assert asked.wait(90)
    askers = [process for process in machine.running if process.args[2] in ("up", "worker")]
    victim = havoc.last_to_begin_a_turn()
    began = time.monotonic()
    machine.kill(victim)
    released.set()
    if len(askers) == 1:
        machine.start(*victim.args[2:])
    havoc.telegram.wait_for(lambda: traffic.is_answered(said), 120)
    waited = time.monotonic() - began
    if len(askers) > 1:
        machine.start(*victim.args[2:])
    return waited


if __name__ == "__main__":
    sys.exit(main())
