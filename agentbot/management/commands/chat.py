from argparse import ArgumentParser
from typing import Any

from agentbot.console import chat_in_json, chat_with_person
from agentbot.terminal import Terminal
from store.management.base import ShopCommand


class Command(ShopCommand):
    help = "The conversation in a terminal, as the owner. `/tap TEXT` presses a button."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="one line of JSON out for each line in")

    def handle(self, **options: Any) -> None:
        (chat_in_json if options["json"] else chat_with_person)(Terminal(self.actor(options).member))
