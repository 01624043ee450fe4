"""Throwaway PostgreSQL and Redis servers on free loopback ports."""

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
from pathlib import Path

import psycopg
import redis

PATIENCE_SECONDS = 60
# Most systems keep PostgreSQL's server off the PATH.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find_postgres():
    on_path = [Path(found).resolve().parent for found in [shutil.which("postgres")] if found]
    elsewhere = [folder for pattern in POSTGRES_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)]
    return next((folder for folder in on_path + elsewhere if (folder / "postgres").exists()), None)


def find_redis():
    return shutil.which("redis-server") or shutil.which("valkey-server")


def missing_servers():
    return " and ".join(name for name, found in [("PostgreSQL", find_postgres()), ("Redis", find_redis())] if not found)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def stop(process, how=signal.SIGINT):
    """SIGINT is a quick, clean stop for PostgreSQL, Redis and pytest alike."""
    process.send_signal(how)
    try:
        process.wait(15)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Server:
    def __init__(self, inside=None, kept=None):
        """Its files go in a new folder `inside` another, or in one that is `kept` for next time."""
        self.folder, self.kept = kept or Path(tempfile.mkdtemp(prefix="kirana-server-", dir=inside)), kept
        self.port, self.options = free_port(), {"cwd": self.folder}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        stop(self.process)
        if not self.kept:
            shutil.rmtree(self.folder)

    def start(self):
        with tempfile.TemporaryFile() as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while True:
                try:
                    return self.ping()
                except psycopg.OperationalError, redis.RedisError:
                    if self.process.poll() is not None or time.monotonic() > deadline:
                        stop(self.process)
                        log.seek(0)
                        sys.exit(f"{type(self).__name__} did not start:\n{log.read().decode(errors='replace')}")
                    time.sleep(0.1)


class Postgres(Server):
    def __init__(self, inside=None, *, durable=False, kept=None, vacuums=True):
        # PostgreSQL refuses to run as root, and another user may not reach root's own TMPDIR.
        as_root, programs = os.geteuid() == 0, find_postgres()
        super().__init__(inside or ("/tmp" if as_root else None), kept)
        self.options["env"] = {**os.environ, "LC_ALL": "C"}
        if is_new := not (self.folder / "data").exists():
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            (self.folder / "password").write_text(secrets.token_hex(12))
        password = (self.folder / "password").read_text()
        if as_root:
            nobody = pwd.getpwnam("nobody")
            self.options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        cluster = ["-D", "data", "-U", "kirana", "-E", "UTF8", "-A", "scram-sha-256", "--pwfile=password", "--no-sync"]
        if is_new:
            subprocess.run([programs / "initdb", *cluster], stdout=subprocess.DEVNULL, check=True, **self.options)
        self.url = f"postgres://kirana:{password}@127.0.0.1:{self.port}/postgres"
        self.command = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.command += [] if durable else ["-F"]
        self.command += [] if vacuums else ["-c", "autovacuum=off"]

    def ping(self):
        psycopg.connect(self.url, connect_timeout=5).close()


class Redis(Server):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [find_redis(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def ping(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()
