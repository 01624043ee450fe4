"""The real settings, cut off from the developer's own shop, bot and model."""

import atexit
import os
import shutil
import tempfile

home = tempfile.mkdtemp(prefix="kirana-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)

# An empty value means "not set", and a .env file never overrides one.
CLEAN = dict.fromkeys(
    [
        "DATABASE_URL",
        "REDIS_URL",
        "TELEGRAM_BOT_TOKEN",
        "TELEGRAM_API_URL",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "KIRANA_MODEL",
        "KIRANA_MODEL_TIMEOUT",
        "KIRANA_REASONING_EFFORT",
        "KIRANA_PUBLIC_URL",
        "EMAIL_URL",
        *(f"KIRANA_{use}_{part}" for use in ("FALLBACK", "SPEECH") for part in ("URL", "KEY", "MODEL")),
        "KIRANA_DAILY_CALLS",
    ],
    "",
)
os.environ.update(CLEAN, KIRANA_HOME=home, DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""))

from kirana.settings import *  # noqa: E402, F403
from kirana.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads race as they do in a shop.
    DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}

# Tests of the real worker start their own processes.
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
