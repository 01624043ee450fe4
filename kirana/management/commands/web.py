from argparse import ArgumentParser
from typing import Any

from kirana.processes import Processes
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Serves the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, **options: Any) -> None:
        processes = Processes()
        processes.start_web(options["host"], options["port"])
        processes.run()
