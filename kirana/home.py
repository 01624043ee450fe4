"""The data folder, and the secret key that lives in it."""

import os
import secrets
import stat
from pathlib import Path

from filelock import FileLock

OTHERS = stat.S_IRWXG | stat.S_IRWXO


def prepare_home(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = folder.stat()
    if found.st_mode & OTHERS:
        if found.st_uid == os.geteuid() and not found.st_mode & stat.S_ISVTX:
            folder.chmod(0o700)
        else:
            os.umask(OTHERS)  # a shared folder is not ours to close, so each file in it is made private instead
    return folder


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        with FileLock(home / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                with draft.open("w") as file:
                    print(secrets.token_urlsafe(50), file=file, flush=True)
                    os.fsync(file.fileno())
                draft.replace(path)
    return path.read_text().strip()
