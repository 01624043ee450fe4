from typing import Any

from kirana.processes import Processes, need_redis
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Runs a Celery worker, which answers messages and sends replies. Start as many as you like."

    def handle(self, **options: Any) -> None:
        need_redis()
        processes = Processes()
        processes.start_worker()
        processes.run()
