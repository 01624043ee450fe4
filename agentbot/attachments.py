"""Rendering a reply's file as it is sent: after the commit, and holding no lock."""

import logging
from datetime import date
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from agentbot import press
from agentbot.cards import Arguments, escape, render
from agentbot.models import Reply
from billing.documents.invoice import invoice_html
from billing.models import Invoice
from billing.reports.deck import deck_figures
from billing.reports.periods import Period
from store.errors import Refused
from store.models import Shop

log = logging.getLogger(__name__)


def attachment(reply: Reply) -> tuple[str, bytes] | None:
    """The file's name and bytes. If it cannot be made, the reply says so instead."""
    if not reply.document or not reply.member:
        return None
    try:
        return _render(reply, reply.member.shop, reply.document)
    except (OperationalError, InterfaceError):
        raise
    except Refused as problem:
        reason = str(problem)
    except Exception:
        log.exception("Reply %s: its document failed.", reply.pk)
        reason = _("The server's log has the cause.")
    reply.html, reply.document = escape("⚠️ " + _("I could not make that file. {reason}").format(reason=reason)), None
    reply.save(update_fields=["html", "document"])
    return None


def keep(shop_id: int, name: str, content: bytes) -> Path:
    folder = settings.KIRANA_HOME / "documents" / str(shop_id)
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, delete=False) as draft:
        draft.write(content)
    return Path(draft.name).replace(folder / name)


def _render(reply: Reply, shop: Shop, document: Arguments) -> tuple[str, bytes]:
    if "invoice" in document:
        invoice = Invoice.objects.get(shop=shop, pk=document["invoice"])
        page = invoice_html(invoice, receipt=document["receipt"])
        return f"{invoice.number.replace('/', '-')}{'-receipt' * document['receipt']}.pdf", press.print_pdf(page)
    from billing.documents.deck import render_deck  # python-pptx is slow to import and seldom needed

    period = Period(*map(date.fromisoformat, document["deck"]))
    figures = deck_figures(shop, period)
    reply.html = render("deck", period=period, findings=figures.findings)
    return f"sales-{period.first}-to-{period.last}.pptx", render_deck(figures)
