"""Keeps secrets out of the log: HTTP clients print URLs and errors that hold the bot's token."""

import logging
from urllib.parse import quote

from django.conf import settings

SECRETS = ("TELEGRAM_BOT_TOKEN", "OPENAI_API_KEY", "KIRANA_FALLBACK_KEY", "KIRANA_SPEECH_KEY", "EMAIL_HOST_PASSWORD")


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in (getattr(settings, name, None) or "" for name in SECRETS):
            if len(secret) >= 8:  # shorter ones are placeholders, such as "none"
                line = line.replace(secret, "[secret]").replace(quote(secret), "[secret]")
        return line
