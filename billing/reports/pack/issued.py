"""The period's invoices and credit notes, and which return each belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from billing.models import Invoice
from billing.reports.periods import Period
from billing.reports.sales import lines_in
from store import gst
from store.gst import Split
from store.models import Shop

NOTHING = Split(0)
_PARTS = ("taxable_paise", "cgst_paise", "sgst_paise", "igst_paise")


class Filing(Enum):
    GSTR1 = auto()
    CMP08 = auto()
    UNREGISTERED = auto()
    OTHER_GSTIN = auto()  # a return is for one GSTIN, and the shop has changed its own


class Document(NamedTuple):
    """What the pack needs of an invoice or credit note: a model instance is several times the size."""

    number: str
    day: date
    sign: int
    title: str
    scheme: str
    seller_gstin: str
    buyer_name: str
    buyer_gstin: str
    place_of_supply: str
    round_off_paise: int
    total_paise: int
    reversal_id: int | None
    original_number: str | None
    original_day: date | None
    original_total_paise: int | None
    split: Split  # negative on a credit note

    @property
    def is_cancelled(self) -> bool:
        return self.reversal_id is not None

    @property
    def is_interstate(self) -> bool:
        return self.place_of_supply != self.seller_gstin[:2]

    @property
    def is_late(self) -> bool:
        """A credit note that came too late to reduce tax."""
        return bool(self.seller_gstin and self.original_day and self.day > gst.last_day_for_credit(self.original_day))


class Line(NamedTuple):
    """Its quantity and amounts are negative on a credit note."""

    document: Document
    name: str
    hsn: str
    present_hsn: str  # the product's, today
    unit: str
    rate_bp: int | None
    exempt: bool | None
    taxed_on_mrp: bool
    quantity_milli: int
    split: Split


@dataclass(frozen=True)
class Issued:
    shop: Shop
    period: Period
    documents: dict[int, Document]  # by id, as they were issued, cancelled ones too
    gstin: str

    def filing(self, document: Document) -> Filing:
        if document.scheme == Shop.Scheme.UNREGISTERED:
            return Filing.UNREGISTERED
        if document.seller_gstin != self.gstin:
            return Filing.OTHER_GSTIN
        return Filing.GSTR1 if document.scheme == Shop.Scheme.REGULAR else Filing.CMP08

    def under(self, filing: Filing) -> Iterator[Document]:
        return (document for document in self.documents.values() if self.filing(document) == filing)

    def standing(self) -> Iterator[Document]:
        return (document for document in self.documents.values() if not document.is_cancelled)

    def is_due(self, filing: Filing, scheme: str) -> bool:
        """With no sale to say what the scheme was, the shop's present one files a nil return."""
        sold = any(document.sign > 0 for document in self.documents.values())
        return any(self.under(filing)) or (not sold and self.shop.scheme == scheme)

    def lines(self, filing: Filing) -> Iterator[Line]:
        """Those that count in a return, read a few at a time."""
        fields = ("name", "hsn", "product__hsn", "unit", "rate_bp", "exempt", "taxed_on_mrp", "quantity_milli")
        counted = {pk for pk, each in self.documents.items() if self.filing(each) == filing and not each.is_late}
        rows = lines_in(self.shop, self.period).order_by("day", "pk").values_list("invoice", *fields, *_PARTS)
        for pk, name, hsn, present_hsn, unit, rate, exempt, on_mrp, milli, *parts in rows.iterator():
            if pk in counted:
                document = self.documents[pk]
                split = _signed(document.sign, parts)
                yield Line(document, name, hsn, present_hsn, unit, rate, exempt, on_mrp, document.sign * milli, split)


def issued_in(shop: Shop, period: Period) -> Issued:
    rows = Invoice.objects.filter(shop=shop, day__range=(period.first, period.last)).order_by("day", "pk")
    own = Document._fields[: Document._fields.index("reversal_id")]
    joined = ("voucher__reversal", "original__number", "original__day", "original__total_paise")
    documents = {}
    for pk, sign, *fields in rows.values_list("pk", "sign", *own, *joined, *_PARTS).iterator():
        documents[pk] = Document._make([*fields[: -len(_PARTS)], _signed(sign, fields[-len(_PARTS) :])])
    registered = (each.seller_gstin for each in reversed(documents.values()) if each.seller_gstin)
    sold_under = (each.seller_gstin for each in reversed(documents.values()) if each.seller_gstin and each.sign > 0)
    return Issued(shop, period, documents, next(sold_under, "") or shop.gstin or next(registered, ""))


def _signed(sign: int, parts: list[int]) -> Split:
    return Split(*(sign * part for part in parts))
