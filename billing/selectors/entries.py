"""Finding the entry that someone means."""

import re

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from billing.selectors.invoices import the_invoice
from store.errors import Candidate, NotFound, Refused, Unclear
from store.models import Member, Shop, Voucher
from store.selectors.catalogue import referenced_id
from store.selectors.vouchers import seen_by, stands

SEARCHED_ENTRIES = 2000


def latest_entry(member: Member) -> Voucher | None:
    """It stays so once undone: a repeated "undo" must not eat the entry before."""
    own = Voucher.objects.filter(member=member).exclude(kind=Voucher.Kind.REVERSAL).exclude(via="command")
    return own.order_by("-pk").first()


def the_entry(shop: Shop, said: str, reader: Member | None = None) -> Voucher:
    """By an invoice's number, or by words and figures of its summary."""
    entries = shop.vouchers.filter(seen_by(reader) if reader else Q())
    if (pk := referenced_id(said)) is not None:
        if voucher := entries.filter(pk=pk).first():
            return voucher
        raise Refused(_("There is no such entry."))
    if re.fullmatch(r"[A-Za-z]+/\d+/\d+", said):
        return the_invoice(shop, said).voucher
    wanted = _words(said)
    standing = entries.filter(stands("pk")).exclude(kind=Voucher.Kind.REVERSAL)
    standing = standing.select_related("invoice").order_by("-day", "-pk")
    fits = [
        each
        for each in standing[:SEARCHED_ENTRIES]
        if wanted and wanted <= _words(f"{each.get_kind_display()} {_label(each)}")
    ]
    if len(fits) == 1:
        return fits[0]
    candidates = [Candidate(_label(each), each.reference) for each in (fits or standing)[:6]]
    if fits:
        raise Unclear(_("Which entry?"), said=said, candidates=candidates)
    raise NotFound(_("No recent entry fits “{said}”.").format(said=said), said=said, candidates=candidates)


def _label(voucher: Voucher) -> str:
    number = f"#{int(voucher.invoice.number.rpartition('/')[2])}" if hasattr(voucher, "invoice") else ""
    return " · ".join(filter(None, [voucher.summary, number, date_format(voucher.day, "j M")]))


def _words(text: str) -> set[str]:
    return set(re.sub(r"'s\b|[₹#()·]", " ", text.casefold().replace(",", "")).split())
