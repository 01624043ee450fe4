"""A limit on a whole HTTP exchange. The client's own is on each read, and some providers drip blanks as they think."""

import time
from collections.abc import Callable, Iterator
from typing import cast

import httpx2


class _Until(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("The answer is still coming.")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _start_clock(request: httpx2.Request) -> None:
    request.extensions["deadline"] = time.monotonic() + request.extensions["timeout"]["read"]


def _watch_clock(response: httpx2.Response) -> None:
    response.stream = _Until(cast(httpx2.SyncByteStream, response.stream), response.request.extensions["deadline"])


HOOKS: dict[str, list[Callable[..., None]]] = {"request": [_start_clock], "response": [_watch_clock]}
