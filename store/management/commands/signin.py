from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from store.errors import Refused
from store.management.base import ShopCommand
from store.signin import signin_link


class Command(ShopCommand):
    help = "Prints a link that signs the shop's owner in to the admin. It works once, within 15 minutes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--port", type=int, help="the admin's port here; without it, KIRANA_PUBLIC_URL or 8000")

    def handle(self, *args: Any, **options: Any) -> None:
        port = options["port"]
        if port is not None and not 0 < port < 65536:
            raise Refused(_("A port is a number from 1 to 65535."))
        public = settings.KIRANA_PUBLIC_URL if port is None else ""
        self.stdout.write(signin_link(self.actor(options).member, public or f"http://127.0.0.1:{port or 8000}"))
