"""Rendering a reply's files as it is sent: after the commit, and holding no lock."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import BinaryIO, cast

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agentbot import press
from agentbot.backup import write_backup
from agentbot.cards import Arguments, escape
from agentbot.leases import PASSING
from agentbot.models import Reply
from billing.documents.invoice import invoice_html, preview_html
from billing.documents.statement import statement_html
from billing.export import export_zip
from billing.models import Invoice
from billing.reports.deck import deck_figures
from billing.reports.pack import pack_figures
from billing.reports.periods import Period
from store.books import Actor
from store.errors import Refused
from store.models import Shop
from store.selectors.shops import keeper

PDF = "pdf:render_pdf"
MOST_PAIRS = 2

_left_for_pair: dict[str, object] = {}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class File:
    name: str
    body: BinaryIO  # whoever takes the file closes it
    findings: tuple[str, ...] = ()  # what the message that carries it should say

    @property
    def size(self) -> int:
        return self.body.seek(0, os.SEEK_END)

    @property
    def content(self) -> bytes:
        return self.rewound().read()

    def rewound(self) -> BinaryIO:
        self.body.seek(0)
        return self.body

    @property
    def is_picture(self) -> bool:
        return self.name.endswith(".png")


def attachments(reply: Reply) -> list[File]:
    """Also completes the reply's text, in memory: with each file's findings, or with why it could not be made."""
    files, lines = [], []
    for document in reply.documents:
        try:
            with translation.override("en"):  # the law's titles and the portal's headings are English
                files.append(MAKERS[document["kind"]](Shop.objects.get(pk=document["shop"]), document))
            lines += [f"• {finding[:200]}" for finding in files[-1].findings[:4]]
        except PASSING:
            raise
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("Reply %s: its document failed.", reply.pk)
            reason = error if isinstance(error, Refused) else _("The server's log has the cause.")
            lines.append("⚠️ " + _("I could not make that file. {reason}").format(reason=reason))
    reply.html = "\n".join(filter(None, [reply.html, *map(escape, lines)]))
    return files


def keep(shop_id: int, file: File) -> Path:
    folder = settings.KIRANA_HOME / "documents" / str(shop_id)
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, delete=False) as draft, file.rewound() as body:
        shutil.copyfileobj(body, draft)
    return Path(draft.name).replace(folder / file.name)


def _in_memory(name: str, content: bytes, findings: Iterable[str] = ()) -> File:
    return File(name, BytesIO(content), tuple(findings))


def _on_disk(name: str, write: Callable[[BinaryIO], None]) -> File:
    """For the whole books, which grow without end."""
    with ExitStack() as unless_written:
        write(body := unless_written.enter_context(TemporaryFile()))
        unless_written.pop_all()
    return File(name, body)


def _period(document: Arguments) -> Period:
    return Period(*map(date.fromisoformat, document["period"]))


def _figures[Figures](read: Callable[[Shop, Period], Figures], shop: Shop, document: Arguments) -> Figures:
    """Two files of one `pair` go as two replies. The first leaves its figures for the second."""
    if not (pair := document.get("pair")):
        return read(shop, _period(document))
    if left := _left_for_pair.pop(pair, None):
        return cast(Figures, left)
    figures = _left_for_pair[pair] = read(shop, _period(document))
    for unclaimed in list(_left_for_pair)[:-MOST_PAIRS]:  # their second file failed, or went to another process
        _left_for_pair.pop(unclaimed, None)
    return figures


def _invoice(shop: Shop, document: Arguments) -> File:
    invoice = Invoice.objects.get(shop=shop, pk=document["invoice"])
    name = f"{invoice.number.replace('/', '-')}{'-receipt' * document['receipt']}.pdf"
    return _in_memory(name, press.run(PDF, invoice_html(invoice, receipt=document["receipt"])))


def _deck(shop: Shop, document: Arguments) -> File:
    period, figures = _period(document), _figures(deck_figures, shop, document)
    deck = press.run("deck:render_deck", figures)
    return _in_memory(f"sales-{period.first}-to-{period.last}.pptx", deck, figures.findings)


def _chart(shop: Shop, document: Arguments) -> File:
    period, figures = _period(document), _figures(deck_figures, shop, document)
    return _in_memory(f"sales-{period.first}-to-{period.last}.png", press.run("picture:render_chart", figures))


def _statement(shop: Shop, document: Arguments) -> File:
    party, since = shop.parties.get(pk=document["party"]), document["since"] and date.fromisoformat(document["since"])
    return _in_memory(
        f"khata-{party.pk}-{timezone.localdate()}.pdf", press.run(PDF, statement_html(party, since=since))
    )


def _preview(shop: Shop, document: Arguments) -> File:
    return _in_memory("sample-invoice.pdf", press.run(PDF, preview_html(shop)))


def _workbook(shop: Shop, document: Arguments) -> File:
    pack = _figures(pack_figures, shop, document)
    return _in_memory(pack.workbook_name, press.run("pack:render_workbook", pack), pack.findings)


def _gstr1(shop: Shop, document: Arguments) -> File:
    pack = _figures(pack_figures, shop, document)
    if not (content := press.run("pack:render_gstr1", pack)):
        raise Refused(_("There is no GSTR-1 for that period."))
    return _in_memory(pack.gstr1_name, content)


def _export(shop: Shop, document: Arguments) -> File:
    return _on_disk(f"books-{timezone.localdate()}.zip", partial(export_zip, Actor(keeper(shop), via="export")))


def _backup(shop: Shop, document: Arguments) -> File:
    return _on_disk(f"backup-{timezone.localdate()}.kirana", partial(write_backup, shop=shop))


MAKERS: dict[str, Callable[[Shop, Arguments], File]] = {
    "invoice": _invoice,
    "deck": _deck,
    "chart": _chart,
    "statement": _statement,
    "preview": _preview,
    "workbook": _workbook,
    "gstr1": _gstr1,
    "export": _export,
    "backup": _backup,
}
