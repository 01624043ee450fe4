from typing import Any

from django.conf import settings

from kirana.processes import Processes, need_redis
from store.errors import Refused
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Takes messages from Telegram into the inbox. Run only one for a bot."

    def handle(self, **options: Any) -> None:
        need_redis()
        if not settings.TELEGRAM_BOT_TOKEN:
            raise Refused("Polling needs TELEGRAM_BOT_TOKEN.")
        processes = Processes()
        processes.start_poller()
        processes.run()
