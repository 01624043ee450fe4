from argparse import ArgumentParser
from typing import Any

from agentbot.tasks import THREADS
from kirana.processes import Processes, need_redis
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Runs a Celery worker, which answers messages and sends replies. Start as many as you like."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=THREADS, default=THREADS, help="all by default")

    def handle(self, **options: Any) -> None:
        need_redis()
        processes = Processes()
        processes.start_worker(options["queues"])
        processes.run()
