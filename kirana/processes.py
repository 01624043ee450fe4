"""The four long-running parts. `up` runs them as threads of one process; a server runs each by itself."""

import logging
import signal
import threading
from collections.abc import Callable

import waitress
from celery import beat
from django.conf import settings
from django.db import connection
from waitress.server import BaseWSGIServer, MultiSocketServer

from agentbot import model, press, prompt
from agentbot.telegram import client, poller
from kirana.celery import app
from store.errors import Refused
from store.models import Shop
from store.services.members import invite_first_owner

WORKER_THREADS = 24  # a turn spends nearly all its time waiting on the model

log = logging.getLogger(__name__)


class Processes:
    """Runs parts until a signal comes, or until one of them dies."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.failure: BaseException | None = None
        self._closers: list[Callable[[], object]] = []

    def start_web(self, host: str, port: int) -> int:
        """Returns the port, which the system picks when given 0."""
        from kirana.wsgi import application  # loads the admin, which the other parts do without

        try:
            server: BaseWSGIServer | MultiSocketServer = waitress.create_server(application, host=host, port=port)
        except (OSError, ValueError, OverflowError) as error:
            raise Refused(f"The admin cannot listen on port {port} ({error}). Pick another with --port.") from error
        self._start("web", server.run)
        return int(getattr(server, "effective_port", port))

    def start_poller(self) -> None:
        _announce_way_in()
        self._start("poller", lambda: poller.poll(self.stopping))

    def start_worker(self) -> None:
        press.start()
        # With no prefetch limit: under one, a thread pool stalls for seconds on the in-process broker.
        worker = app.WorkController(
            pool_cls="threads",
            concurrency=WORKER_THREADS,
            prefetch_multiplier=1 if settings.REDIS_URL else 0,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        self._closers += [press.stop, worker.stop]
        self._start("worker", worker.start)
        threading.Thread(target=_warm_up, daemon=True).start()

    def start_beat(self) -> None:
        # Nothing is kept on disk: the sweep finds whatever is due in the database.
        service = beat.Service(app, max_interval=1, scheduler_cls="celery.beat:Scheduler")
        self._closers.append(service.stop)
        self._start("beat", service.start)

    def run(self, foreground: Callable[[], bool] = lambda: False) -> None:
        """`foreground` returns true when it means everything to stop."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            if not foreground():
                connection.close()
                self.stopping.wait()
        except KeyboardInterrupt:
            pass
        finally:
            self.stopping.set()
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


def _announce_way_in() -> None:
    real_shops = Shop.objects.filter(is_demo=False)
    if not real_shops.exists():
        code, prize = invite_first_owner(), "a new shop"
    elif real_shops.count() == 1 and not real_shops.filter(members__telegram_id__isnull=False).exists():
        shop = real_shops.get()
        code, prize = invite_first_owner(shop), str(shop)
    else:
        return
    client.learn_name()
    print(f"Whoever opens this first owns {prize}, so keep it to yourself:")
    print(client.invite_link(code) or f"/start {code}   (send this to the bot)", flush=True)


def _warm_up() -> None:
    """So that the first message is as quick as the rest."""
    for provider in model.providers():
        provider.client.with_options()
    prompt.schemas()
    client.learn_name()
