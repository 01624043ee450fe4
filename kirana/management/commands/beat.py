from typing import Any

from kirana.processes import Processes, need_redis
from store.management.base import KiranaCommand


class Command(KiranaCommand):
    help = "Runs Celery beat, which wakes whatever is overdue."

    def handle(self, **options: Any) -> None:
        need_redis()
        processes = Processes()
        processes.start_beat()
        processes.run()
