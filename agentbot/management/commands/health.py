from argparse import ArgumentParser
from typing import Any

from agentbot.health import CHECKS, troubles
from store.errors import Refused
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Exits 0 only when the running installation is taking, answering and sending messages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("checks", nargs="*", help=f"any of {', '.join(CHECKS)}; all by default")

    def handle(self, **options: Any) -> None:
        if unknown := set(options["checks"]) - set(CHECKS):
            raise Refused(f"There is no check called {unknown.pop()}. The checks are {', '.join(CHECKS)}.")
        found = troubles(options["checks"] or CHECKS)
        for name, trouble in found.items():
            self.stdout.write(f"FAIL  {name}: {trouble}" if trouble else f"ok    {name}")
        if failing := [name for name, trouble in found.items() if trouble]:
            raise Refused(f"Failing: {', '.join(failing)}.")
