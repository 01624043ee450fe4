"""The file: gzipped lines of JSON.

A header comes first. Each table is an object with its model and columns, then an array for each row. The last
line is the SHA-256 of all before it.
"""

import base64
import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import date, time
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO
from uuid import UUID

from django.utils.translation import gettext as _

from store.errors import Refused

VERSION = 1
MAX_LINE = 8 * 2**20
MAX_RATIO = 100  # real books unpack to about ten times their size

_OPENING = b'{"kirana_backup":'
_BROKEN = (EOFError, gzip.BadGzipFile, zlib.error)


def damaged() -> Refused:
    return Refused(_("The backup is damaged or cut short. Nothing was restored; use another copy."))


def too_new() -> Refused:
    return Refused(_("The backup was made by a newer release of Kirana. Update Kirana, then restore it."))


def write_archive(file: BinaryIO, header: dict[str, Any], records: Iterable[object]) -> None:
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    digest, lines = hashlib.sha256(), map(encode, records)
    with gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=6) as packed:
        some = [encode({"kirana_backup": VERSION, **header})]
        while some:
            block = "\n".join([*some, ""]).encode()
            digest.update(block)
            packed.write(block)
            some = list(islice(lines, 200))
        packed.write(_seal(digest.hexdigest()))


def is_archive(file: BinaryIO) -> bool:
    file.seek(0)
    try:
        return gzip.GzipFile(mode="rb", fileobj=file).read(len(_OPENING)) == _OPENING
    except _BROKEN:
        return False


def check_archive(file: BinaryIO) -> dict[str, Any]:
    """Reads the whole file, and returns its header if it is sound."""
    if not is_archive(file):
        raise Refused(_("That file is not a Kirana backup, or its beginning is damaged."))
    lines = _lines(file)
    header = _parse(next(lines))
    if header["kirana_backup"] != VERSION:
        raise too_new()
    for _line in lines:
        pass
    return header


def read_records(file: BinaryIO) -> Iterator[Any]:
    """Everything after the header."""
    return map(_parse, islice(_lines(file), 1, None))


def _lines(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    digest, unpacked, allowed = hashlib.sha256(), 0, 0
    try:
        with gzip.GzipFile(mode="rb", fileobj=file) as packed:
            while line := packed.readline(MAX_LINE + 1):
                if line.startswith(b'{"sha256":'):
                    if line == _seal(digest.hexdigest()) and not packed.read(1):
                        return
                    break
                if (unpacked := unpacked + len(line)) > allowed:
                    allowed = MAX_LINE + MAX_RATIO * file.tell()
                if unpacked > allowed or len(line) > MAX_LINE:
                    raise Refused(_("The file unpacks to far more than any backup of its size. Nothing was restored."))
                digest.update(line)
                yield line
    except _BROKEN:
        raise damaged() from None
    raise damaged()


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line.decode())
    except ValueError, RecursionError:
        raise damaged() from None


def _seal(checksum: str) -> bytes:
    return f'{{"sha256":"{checksum}"}}\n'.encode()


def _as_text(value: object) -> str:
    """In the forms that Django's fields read back. Its own encoder drops microseconds."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, UUID | Decimal):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
