from typing import Any

from rich.console import Console
from rich.text import Text

from agentbot import model, prompt
from agentbot.console import show
from agentbot.models import Step
from agentbot.rehearsal import SCRIPT, Position, faults
from agentbot.terminal import Terminal
from billing.demo import seed_demo
from store.errors import Refused
from store.management.base import KiranaCommand
from store.selectors.shops import keeper


class Command(KiranaCommand):
    help = "Remakes the demo shop, plays ten everyday messages to the configured model, and checks the books."

    def handle(self, **options: Any) -> None:
        if not model.is_set_up():
            raise Refused("This needs a model: set OPENAI_API_KEY, or OPENAI_BASE_URL for another provider.")
        shop = seed_demo(history_days=7, reset=True)
        before, terminal, files = Position.of(shop), Terminal(keeper(shop)), []
        console = Console(highlight=False, soft_wrap=True)
        for message in SCRIPT:
            console.print(Text(f"> {message}", "bold"))
            heard = terminal.say(message)
            show(console, heard)
            files += heard.files
        calls = Step.objects.filter(update__chat=terminal.chat).count()
        console.print(
            f"{calls} model calls for {len(SCRIPT)} messages; the fixed prompt is {prompt.fixed_bytes()} bytes."
        )
        if found := faults(shop, before, files):
            raise Refused("\n".join(["The books are not as they should be.", *found]))
        console.print("The books are right.")
