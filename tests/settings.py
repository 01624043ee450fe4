"""The real settings, cut off from the developer's own shop, bot and model."""

import atexit
import os
import shutil
import tempfile

from tests.machine import CLEAN

home = tempfile.mkdtemp(prefix="kirana-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)

os.environ.update(CLEAN, KIRANA_HOME=home, DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""))

from kirana.settings import *  # noqa: E402, F403
from kirana.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads race as they do in a shop.
    DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}

# Tests write faster than people. Those of the limits, and real processes, have them on.
KIRANA_MESSAGES_A_MINUTE = KIRANA_SENDS_A_SECOND = 0

# Tests of the real worker start their own processes.
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
