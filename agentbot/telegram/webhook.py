"""Telegram posting each update to us. It is stored and acknowledged at once, and its turn comes later."""

import json
import logging
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
lazy from telegram import WebhookInfo

from agentbot.telegram import client
from store.errors import Refused
lazy from agentbot.telegram.intake import take_in  # loads the whole bot, which a command that makes a link is spared

PATH = "telegram/webhook"
FAILING_FOR = timedelta(minutes=3)  # Telegram tries again within two

log = logging.getLogger(__name__)


def secret() -> str:
    """It takes the secret key too, so that a leaked token alone cannot forge an owner's message."""
    return salted_hmac("kirana.webhook", settings.TELEGRAM_BOT_TOKEN, algorithm="sha256").hexdigest()


def address() -> str:
    return settings.KIRANA_PUBLIC_URL and f"{settings.KIRANA_PUBLIC_URL}/{PATH}"


def current() -> WebhookInfo:
    return client.call(lambda bot: bot.get_webhook_info())


def ours() -> WebhookInfo | None:
    hook = current() if address() else None
    return hook if hook and hook.url == address() else None


def trouble(hook: WebhookInfo) -> str:
    failing = hook.pending_update_count and hook.last_error_date and timezone.now() - hook.last_error_date < FAILING_FOR
    return "Telegram cannot deliver to the webhook. `kirana webhook` shows why." if failing else ""


def switch(*, on: bool, force: bool) -> None:
    """Messages that are waiting at Telegram are kept either way."""
    if on and not address():
        raise Refused("A webhook needs KIRANA_PUBLIC_URL: the HTTPS address at which Telegram reaches this server.")
    if current().url not in ("", address()) and not force:
        raise Refused(
            "This bot sends its messages to another webhook, which may be a live shop's. --force takes it over."
        )
    if on:
        client.call(lambda bot: bot.set_webhook(address(), allowed_updates=client.WANTED, secret_token=secret()))
    else:
        client.call(lambda bot: bot.delete_webhook())


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
    if not (settings.TELEGRAM_BOT_TOKEN and constant_time_compare(given, secret())):
        return HttpResponse(status=403)
    try:
        update = json.loads(request.body)
    except ValueError, RecursionError:
        update = None
    if not isinstance(update, dict):
        return HttpResponse("The body is not a JSON object.", content_type="text/plain", status=400)
    try:
        take_in([update])
    except Error as error:
        log.warning("An update cannot be stored, so Telegram will send it again: %s", str(error).strip())
        return HttpResponse(status=503)
    return HttpResponse()
