"""Documents from a warm child process, so that rendering never holds the interpreter lock against a bill."""

import contextlib
import multiprocessing
import os
import pkgutil
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from billing.documents import pdf

_pool: ProcessPoolExecutor | None = None


def start() -> None:
    """Servers call this once. Without it, documents are rendered in the calling process."""
    global _pool
    _pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_prepare_child)
    _pool.submit(int)  # the child starts with its first job


def stop() -> None:
    if _pool:
        _pool.shutdown(wait=False, cancel_futures=True)


def run(renderer: str, data: object) -> bytes:
    """Call a function of billing.documents, such as `pdf:render_pdf`. By name, so that only the child imports it."""
    if _pool is None:
        return _render(renderer, data)
    try:
        return _pool.submit(_render, renderer, data).result()
    except BrokenProcessPool:
        start()
        return _pool.submit(_render, renderer, data).result()


def _render(renderer: str, data: object) -> bytes:
    return pkgutil.resolve_name(f"billing.documents.{renderer}")(data)


def _prepare_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with contextlib.suppress(Exception):  # the first real job reports a missing Pango to the owner
        pdf.warm_up()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
