"""What `doctor` tries. Each check does the real thing, and no message repeats a secret."""

import shutil
import subprocess
from collections.abc import Callable

import redis
from django.conf import settings
from django.core.mail import mailers
from django.db import OperationalError, connection
from telegram.error import TelegramError

import agentbot.tools  # noqa: F401 (registers them)
from agentbot import model, prompt
from agentbot.answers import Unavailable
from agentbot.telegram import client, webhook
from billing.documents.pdf import render_pdf
from store.errors import Refused
from store.management.base import migrate

SCRIPTS = {"Devanagari": ":lang=hi", "Tamil": ":lang=ta", "₹": ":charset=20b9"}


class Off(Exception):
    """Not set up, which is allowed."""


class Unwell(Exception):
    """What is wrong, and how to mend it."""


def database() -> str:
    try:
        migrate()
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Unwell(
            f"{cause}. Check DATABASE_URL and that the server is up, or that KIRANA_HOME is writable."
        ) from None
    return f"{connection.display_name}, with its tables up to date"


def broker() -> str:
    if not settings.REDIS_URL:
        return "in this process, which is all that `up` needs"
    try:
        redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=3, socket_timeout=3).ping()
    except redis.RedisError, ValueError:
        raise Unwell("Redis does not answer. Start it, or correct REDIS_URL.") from None
    return "Redis answers"


def bot() -> str:
    if not settings.TELEGRAM_BOT_TOKEN:
        raise Off("make a bot with @BotFather and set TELEGRAM_BOT_TOKEN")
    try:
        name = client.call(lambda bot: bot.get_me()).username
        hook = webhook.current()
    except TelegramError as error:
        raise Unwell(client.explain(error)) from None
    if hook.url not in ("", webhook.address()):
        raise Unwell(f"@{name} sends its messages to another program's webhook. Stop that one, or use a new bot.")
    if trouble := hook.url and webhook.trouble(hook):
        raise Unwell(trouble)
    return f"@{name}, by {'webhook' if hook.url else 'polling'}"


def models() -> str:
    if not model.is_set_up():
        raise Off("set OPENAI_API_KEY, or OPENAI_BASE_URL and KIRANA_MODEL, to write in plain words")
    messages = [
        {"role": "system", "content": prompt.system_prompt()},
        {"role": "user", "content": "how much sugar is left?"},
    ]
    for provider in model.providers():
        try:
            answer = model.ask_one(provider, messages, prompt.schemas())
        except Unavailable as trouble:
            raise Unwell(f"{provider.model}: {trouble} Check its URL, key and name.") from None
        if "stock" not in [call["function"]["name"] for call in answer.message.get("tool_calls", [])]:
            raise Unwell(
                f"{provider.model} did not call the stock tool. Pick a model that calls tools. "
                "On Ollama, set OLLAMA_CONTEXT_LENGTH=8192; on llama.cpp, pass --jinja and -c 8192."
            )
    return f"{' and '.join(provider.model for provider in model.providers())} called the right tool"


def fonts() -> str:
    try:
        render_pdf("<p>₹</p>")
    except Refused as problem:
        raise Unwell(str(problem)) from None
    if not shutil.which("fc-list"):
        raise Unwell("fontconfig's fc-list is missing, so fonts cannot be checked. Install fontconfig.")
    found = {name: subprocess.run(["fc-list", want], capture_output=True).stdout for name, want in SCRIPTS.items()}
    if missing := [name for name, listing in found.items() if not listing]:
        raise Unwell(f"No font has {' or '.join(missing)}. Install the Noto fonts (Debian: fonts-noto-core).")
    return "PDFs render, with Devanagari, Tamil and ₹"


def email() -> str:
    if not settings.EMAIL_URL:
        raise Off("set EMAIL_URL to have reports emailed")
    try:
        with mailers.default:
            return "the mail server lets us in"
    except OSError as error:
        raise Unwell(f"{type(error).__name__}. Check the host, port, user and password in EMAIL_URL.") from None


CHECKUPS: dict[str, Callable[[], str]] = {
    "Database": database,
    "Broker": broker,
    "Telegram": bot,
    "Model": models,
    "Fonts": fonts,
    "Email": email,
}
