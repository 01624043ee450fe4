"""The four long-running parts. `up` runs them as threads of one process; a server runs each by itself."""

import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable, Collection

import waitress
from celery import beat
from django.conf import settings
from django.db import connection
from waitress.server import BaseWSGIServer, MultiSocketServer

from agentbot import press, tasks
from agentbot.delivery import send_last_replies
from agentbot.telegram import poller
from kirana.celery import app
from kirana.connections import pool_connections
from kirana.lanes import Lanes
from kirana.opening import announce_way_in, warm_up
from store.errors import Refused
lazy from kirana.wsgi import application  # loads the admin, which the other parts do without

MAX_BODY = 25 * 2**20  # above the largest file that the admin takes

log = logging.getLogger(__name__)


class Processes:
    """Runs parts until a signal comes, or until one of them dies."""

    def __init__(self, *, quiet: bool = False) -> None:
        """`quiet` keeps each message's trail out of a terminal that someone is chatting in."""
        if not (quiet or settings.KIRANA_LOG_LEVEL):
            for ours in ("agentbot", "kirana"):
                logging.getLogger(ours).setLevel(logging.INFO)
        if connection.vendor == "postgresql":
            pool_connections()
        if not settings.REDIS_URL:
            # A bill gives up the interpreter at every query, and by default waits 5 ms to get it back from a report.
            # A server's many threads would spend their time asking for it instead.
            sys.setswitchinterval(0.001)
        gc.set_threshold(10_000)  # a query alone makes hundreds of objects
        self.stopping = tasks.stopping
        self.failure: BaseException | None = None
        self._closers: list[Callable[[], object]] = []

    def start_web(self, host: str, port: int) -> int:
        """Returns the port, which the system picks when given 0."""
        try:
            server: BaseWSGIServer | MultiSocketServer = waitress.create_server(
                application,
                host=host,
                port=port,
                threads=8,
                max_request_body_size=MAX_BODY,
                url_scheme="https" if settings.SECURE_SSL_REDIRECT else "http",
                clear_untrusted_proxy_headers=False,  # see SECURE_PROXY_SSL_HEADER
            )
        except (OSError, ValueError, OverflowError) as error:
            raise Refused(f"The admin cannot listen on port {port} ({error}). Pick another with --port.") from error
        self._start("web", server.run)
        port = int(getattr(server, "effective_port", port))
        # Behind an HTTPS proxy, the machine's own browser still comes by plain HTTP.
        settings.CSRF_TRUSTED_ORIGINS += [f"http://{name}:{port}" for name in ("127.0.0.1", "localhost")]
        self._closers.append(lambda: server.task_dispatcher.shutdown(cancel_pending=False))
        return port

    def start_poller(self) -> None:
        announce_way_in()
        self._start("poller", lambda: poller.poll(self.stopping))

    def start_worker(self, queues: Collection[str] = tasks.THREADS) -> None:
        if "documents" in queues:
            press.start()
            self._closers.append(press.stop)
        if "sending" in queues:
            self._closers.append(send_last_replies)
        # With no prefetch limit, or a full lane would stop the others from being fed.
        worker = app.WorkController(
            pool_cls=Lanes,
            queues=list(queues),
            prefetch_multiplier=0,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        self._closers.append(worker.stop)
        self._start("worker", worker.start)
        if "turns" in queues:
            threading.Thread(target=warm_up, daemon=True).start()

    def start_beat(self) -> None:
        # Nothing is kept on disk: the sweep finds whatever is due in the database.
        service = beat.Service(app, max_interval=1, scheduler_cls="celery.beat:Scheduler")
        self._closers.append(service.stop)
        self._start("beat", service.start)

    def run(self, foreground: Callable[[], bool] = lambda: False) -> None:
        """`foreground` returns true when it means everything to stop."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        log.info("Started.")
        try:
            if not foreground():
                connection.close()
                self.stopping.wait()
        except KeyboardInterrupt:
            pass
        finally:
            self.stopping.set()
            log.info("Stopping, once the work in hand is finished.")
            for close in reversed(self._closers):
                close()
        if self.failure:
            raise self.failure if isinstance(self.failure, Refused) else Refused(f"Stopped: {self.failure!r}")

    def _start(self, name: str, work: Callable[[], object]) -> None:
        def watch() -> None:
            try:
                work()
            except Refused as refusal:
                self.failure = refusal
            except Exception as error:
                if not self.stopping.is_set():
                    log.exception("The %s failed.", name)
                    self.failure = error
            if not self.stopping.is_set():
                self.failure = self.failure or Refused(f"The {name} stopped unexpectedly.")
                self.stopping.set()

        threading.Thread(target=watch, name=name, daemon=True).start()


def need_redis() -> None:
    if not settings.REDIS_URL:
        raise Refused("Separate processes need REDIS_URL. On one machine, `up` runs them all.")
