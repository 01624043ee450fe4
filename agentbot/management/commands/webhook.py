from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from telegram.error import BadRequest, TelegramError

from agentbot.telegram import client, webhook
from store.errors import Refused
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Switches the bot between a webhook and polling, or says which it uses. Nothing needs a restart."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("switch", nargs="?", choices=["on", "off"])
        parser.add_argument("--force", action="store_true", help="replace or remove a webhook that is not ours")

    def handle(self, **options: Any) -> None:
        if not settings.TELEGRAM_BOT_TOKEN:
            raise Refused("A webhook needs TELEGRAM_BOT_TOKEN.")
        try:
            if options["switch"]:
                webhook.switch(on=options["switch"] == "on", force=options["force"])
            hook = webhook.current()
        except BadRequest as error:
            raise Refused(f"Telegram refused {webhook.address()}: {error}") from None
        except TelegramError as error:
            raise Refused(client.explain(error)) from None
        if not hook.url:
            self.stdout.write("Polling: the bot has no webhook.")
        elif hook.url == webhook.address():
            self.stdout.write(f"Webhook: {hook.url}, with {hook.pending_update_count} updates waiting.")
        else:
            # Only its host, since some programs put the token in the path.
            self.stdout.write(f"Another program's webhook, at {urlsplit(hook.url).hostname}.")
        if hook.url and hook.last_error_message:
            self.stdout.write(f"Its last failure, at {hook.last_error_date}: {hook.last_error_message}")
