"""Documents from a warm child process, so that rendering never holds the interpreter lock against a bill."""

import gc
import itertools
import os
import pkgutil
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

PATIENCE_SECONDS = 300
JOBS_A_CHILD = 100  # each PDF leaves a little memory behind

_lock, _jobs = threading.Lock(), itertools.count(1)
_child: tuple[subprocess.Popen[bytes], Connection] | None = None


def start() -> None:
    """Servers call this once. Without it, documents are rendered in the calling process."""
    global _child
    stop()
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "agentbot.press", str(theirs.fileno())],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            process_group=0,  # Ctrl-C is for the parent, which finishes the document in hand
        )
    _child = process, ours


def stop() -> None:
    if _child:
        process, pipe = _child
        process.kill()
        process.wait()
        pipe.close()


def run(renderer: str, data: object) -> bytes:
    """Call a function of billing.documents, such as `pdf:render_pdf`. By name, so that only the child imports it."""
    if _child is None:
        return _render(renderer, data)
    with _lock:
        if _child[0].poll() is not None:
            start()
        try:
            pipe = _child[1]
            pipe.send((renderer, data))
            if not pipe.poll(PATIENCE_SECONDS):
                raise TimeoutError(f"{renderer} took over {PATIENCE_SECONDS} s.")
            made = pipe.recv()
        except OSError, EOFError:
            start()
            raise
        if next(_jobs) % JOBS_A_CHILD == 0:
            start()
    if isinstance(made, Exception):
        raise made
    return made


def _render(renderer: str, data: object) -> bytes:
    return pkgutil.resolve_name(f"billing.documents.{renderer}")(data)


def _serve(pipe: Connection) -> None:
    """Until the parent's end closes, which its death does too."""
    os.nice(5)  # a bill goes first
    with suppress(Exception):  # the first real job reports a missing Pango to the owner
        pkgutil.resolve_name("billing.documents.pdf:warm_up")()
    gc.freeze()
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            job = pipe.recv()
            made: bytes | Exception
            try:
                made = _render(*job)
            except Exception as error:
                made = error
            pipe.send(made)
            gc.collect()


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
