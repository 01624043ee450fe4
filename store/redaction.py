"""Blanking whatever would let its reader in: one-time codes, sign-in links, and the keys in the settings."""

import re
from urllib.parse import quote

from django.conf import settings

KEYS = (
    "TELEGRAM_BOT_TOKEN",
    "OPENAI_API_KEY",
    "KIRANA_FALLBACK_KEY",
    "KIRANA_SPEECH_KEY",
    "SECRET_KEY",
)
# An invite, or a customer's link. A UPI transaction's id holds the like too, but behind its bank's letters.
CODE = "(?<![0-9A-Za-z])[0-9a-f]{32}(?![0-9A-Za-z])"

_SECRET = re.compile(
    rf"(/signin/[0-9]+/)[\w-]+|{CODE}"
    # A bot's token and a provider's key, as someone setting up might paste them.
    r"|\b[0-9]{6,12}:[\w-]{35}(?![\w-])|\bsk-[\w-]{20,}",
    re.ASCII,
)


def without_secrets(text: str) -> str:
    passwords = (mailer["OPTIONS"].get("password") for mailer in getattr(settings, "MAILERS", {}).values())
    for key in (*(getattr(settings, name) for name in KEYS), *passwords):
        if key and len(key) >= 8:  # shorter ones are placeholders, such as "none"
            text = text.replace(key, "…").replace(quote(key), "…")
    return _SECRET.sub(r"\1…", text)
