from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from agentbot.console import chat_with_person
from agentbot.terminal import Terminal
from billing.demo import seed_demo
from kirana.processes import Processes
from store.management.base import ShopCommand
from store.models import Shop
from store.selectors.shops import keeper
from store.signin import signin_link

DEMO_DAYS = 14


class Command(ShopCommand):
    help = "Runs the admin, the poller, the worker and beat together. With no bot token, chats in the terminal."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--port", type=int, default=8000, help="the admin's port, on loopback")

    def handle(self, **options: Any) -> None:
        real_shops = Shop.objects.filter(is_demo=False)
        member = None
        if not settings.TELEGRAM_BOT_TOKEN:
            if not real_shops.exists():
                self.stderr.write("There is no bot token and no shop yet, so this is the demo.", style_func=str)
                seed_demo(history_days=DEMO_DAYS)
            member = self.actor(options).member

        processes = Processes(quiet=member is not None)
        admin = f"http://127.0.0.1:{processes.start_web('127.0.0.1', options['port'])}"
        processes.start_worker()
        processes.start_beat()
        print(f"Admin: {admin}/admin/", flush=True)
        if signer := member or (keeper(real_shops.get()) if real_shops.count() == 1 else None):
            print(f"Sign in within 15 minutes (`signin` prints a new link): {signin_link(signer, admin)}\n", flush=True)
        if member:
            processes.run(lambda: chat_with_person(Terminal(member)))
            return
        processes.start_poller()
        print("Kirana is running. Ctrl-C stops it.", flush=True)
        processes.run()
