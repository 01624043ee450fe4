"""The data folder, and the secret key that lives in it."""

import secrets
from pathlib import Path

from filelock import FileLock


def prepare_home(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        with FileLock(home / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()
