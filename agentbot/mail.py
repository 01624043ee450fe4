"""Scheduled reports by email."""

import contextlib
import smtplib
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, mailers
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from agentbot import outbox
from agentbot.attachments import File
from agentbot.cards import plain, said
from agentbot.models import Reply
from agentbot.transport import TryLater, Undeliverable
from agentbot.waiting import give_back_connection
from store.models import Shop
from store.selectors.shops import owners

MAX_ATTEMPTS = 5


def check_way(reply: Reply) -> None:
    if not settings.EMAIL_URL:
        raise Undeliverable(_("EMAIL_URL is not set."))


def wait_for_room(reply: Reply) -> None:
    """A mail server paces its senders itself."""


def send(reply: Reply, files: list[File]) -> None:
    shop, text = Shop.objects.get(pk=reply.chat.address), plain(reply.html)
    subject = " ".join(f"{shop}: {text.splitlines()[0]}".split())
    letter = EmailMultiAlternatives(subject, f"{text}\n\n{shop}\n", to=[reply.email])
    # A card is already escaped, with <b> as its only markup.
    page = render_to_string("email/report.html", {"shop": shop, "card": mark_safe(reply.html)})
    letter.attach_alternative(page, "text/html")
    for file in files:
        letter.attach(file.name, file.content)
    server, connected = mailers.default, False
    give_back_connection()
    try:
        server.open()
        connected = True
        server.send_messages([letter])
    except OSError as error:  # which every SMTP error is
        refused = isinstance(error, smtplib.SMTPResponseException | smtplib.SMTPRecipientsRefused)
        cause = _("The mail server refused it.") if refused else _("The mail server could not be reached.")
        if reply.attempts >= MAX_ATTEMPTS:
            raise Undeliverable(cause) from error
        pause = timedelta(minutes=2 ** (reply.attempts - 1))
        raise TryLater(cause, pause, may_have_arrived=connected and not refused) from error
    finally:
        with contextlib.suppress(OSError):  # a failed goodbye does not unsend it
            server.close()


def report_failure(reply: Reply) -> None:
    title = plain(reply.html).splitlines()[0]
    words = _("I could not email “{title}” to {address}. {cause} Check the address and EMAIL_URL.")
    card = said("⚠️ " + words.format(title=title, address=reply.email, cause=reply.error))
    for owner in owners(Shop.objects.get(pk=reply.chat.address)):
        outbox.tell(owner, card.stored())
