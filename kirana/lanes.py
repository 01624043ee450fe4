"""A Celery pool with threads set apart for each queue, so that in one worker none holds up another."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery.concurrency.base import BasePool, apply_target
from celery.concurrency.thread import ApplyResult

from agentbot.tasks import THREADS


class Lanes(BasePool):
    body_can_be_buffer = True
    signal_safe = False

    def on_start(self) -> None:
        self.lanes = {queue: ThreadPoolExecutor(threads, queue) for queue, threads in THREADS.items()}

    def on_apply(
        self,
        target: Callable[..., object],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        callback: Callable[..., object] | None = None,
        accept_callback: Callable[..., object] | None = None,
        **_options: Any,
    ) -> ApplyResult:
        lane = self.lanes[self.app.conf.task_routes[args[0]]["queue"]]
        return ApplyResult(lane.submit(apply_target, target, args, kwargs, callback, accept_callback))

    def on_stop(self) -> None:
        """What has begun is finished. The rest is still in the database."""
        for lane in self.lanes.values():
            lane.shutdown(wait=False, cancel_futures=True)
        for lane in self.lanes.values():
            lane.shutdown()
