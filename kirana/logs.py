"""A log line's shape. It names the update that it is about, and never holds a secret."""

import logging
import re
from urllib.parse import unquote, urlsplit

from django.conf import settings

from agentbot.trail import followed
from store.redaction import without_secrets

WEBHOOK_SECRET = re.compile("[0-9a-f]{64}")


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.about = f"update={update_id} " if (update_id := followed.get()) else ""
        line = WEBHOOK_SECRET.sub("…", without_secrets(super().format(record)))
        for password in (str(settings.DATABASES["default"].get("PASSWORD", "")), urlsplit(settings.REDIS_URL).password):
            if password and len(password) >= 8:  # a shorter one may be a word of the line itself
                line = line.replace(password, "…").replace(unquote(password), "…")
        return line
