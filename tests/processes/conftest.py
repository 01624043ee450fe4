import os
import re
import time
import uuid

import httpx
import psycopg
import pytest
import time_machine

from tests.machine import Machine, exchange

ON_SERVERS = bool(os.environ.get("TEST_REDIS_URL"))
on_servers = pytest.mark.skipif(not ON_SERVERS, reason="needs PostgreSQL and Redis, which bin/test starts")


@pytest.fixture(autouse=True)
def real_clock():
    """The stand-ins must agree with the processes, which have no other."""
    with time_machine.travel(time_machine.escape_hatch.time.time(), tick=True):
        yield


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    if not ON_SERVERS:
        yield machine
        machine.kill()
        return
    name, server = f"kirana_{uuid.uuid4().hex}", os.environ["TEST_DATABASE_URL"].rpartition("/")[0]
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        machine.env |= {"DATABASE_URL": f"{server}/{name}", "REDIS_URL": os.environ["TEST_REDIS_URL"]}
        yield machine
        machine.kill()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def read_until(process, pattern):
    for line in process.stdout:
        if match := re.search(pattern, line):
            return match[0]
    raise AssertionError(f"It stopped without printing {pattern}")


def join(machine, telegram):
    machine.run("seed")
    machine.serve()
    exchange(telegram, re.search("^/start .*", machine.run("invite"), re.MULTILINE)[0])


def table(machine, name):
    machine.run("export", "out")
    return (machine.home / "out" / name).read_text().splitlines()


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.1)
    return result


def health(port, check=""):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health/{check}", trust_env=False).status_code
    except httpx.TransportError:
        return None
