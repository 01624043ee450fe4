"""Cuts the power the moment that the owner is told "recorded": python -m tests.soak.power_cut [CUTS]

Its control turns SQLite's syncing off, and must lose entries.
"""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.fakes.telegram import FakeTelegram
from tests.machine import MANAGE, Machine
from tests.soak.disks import cut_power, image_disk, new_image
from tests.street import telegram_id

UNSYNCED = """from kirana.settings import *
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
"""


def entries_lost(cuts, *, synced):
    with tempfile.TemporaryDirectory() as scratch, closing(FakeTelegram()) as telegram:
        home, owner, lost = Path(scratch), telegram_id(0), 0
        new_image(image := home / "disk")
        with image_disk(image) as disk:
            machine = Machine(home, KIRANA_HOME=str(disk / "data"))
            machine.connect(telegram)
            machine.python("tests.street", 1, 1)
            os.sync()
            if not synced:
                (home / "unsynced.py").write_text(UNSYNCED)
                machine.env |= {"DJANGO_SETTINGS_MODULE": "unsynced", "PYTHONPATH": f"{home}:{MANAGE.parent}"}
            # The copy is taken before Telegram has even answered the send.
            telegram.weather = lambda method: cut_power(image, home / "after") if method == "sendMessage" else None
            machine.serve()
            try:
                for told in range(1, cuts + 1):
                    telegram.say(owner, f"/credit Ramesh {told}")
                    telegram.wait_for(lambda told=told: len(telegram.to(owner)) == told)
                    assert telegram.to(owner)[-1].text.startswith("✅")
                    with image_disk(home / "after") as after:
                        lost += entries_in(after / "data" / "kirana.sqlite3") != told
            finally:
                machine.kill()
    return lost


def entries_in(path):
    with closing(sqlite3.connect(path)) as books:
        assert books.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return books.execute("SELECT count(*) FROM khata_transfer").fetchone()[0]


if __name__ == "__main__":
    if os.geteuid():
        sys.exit("This needs root, to mount a disk image.")
    cuts = int(sys.argv[1]) if sys.argv[1:] else 20
    lost, control = entries_lost(cuts, synced=True), entries_lost(cuts, synced=False)
    print(f"Of {cuts} power cuts, {lost} lost an entry. With syncing off, {control} did.")
    sys.exit(lost > 0 or control == 0)
