"""Reading a file that may hold either kind of list."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from khata.importing import party_columns
from khata.importing.party_list import PartyList, list_parties
from khata.models import Party
from store.books import Actor
from store.errors import Refused
from store.goods import suggest
from store.importing import product_columns, sheets
from store.importing.product_list import ProductList, list_products
from store.importing.report import shown
from store.importing.tables import choose_sheet, read_table
from store.importing.vocabulary import Vocabulary, parse_mapping
from store.resolver import pack_size

PRODUCTS, CUSTOMERS, SUPPLIERS = KINDS = ("products", "customers", "suppliers")
_PARTY_KINDS = {CUSTOMERS: Party.Kind.CUSTOMER, SUPPLIERS: Party.Kind.SUPPLIER}


@dataclass(frozen=True)
class Sheet:
    name: str
    kind: str  # a list of both customers and suppliers is "customers"
    entries: ProductList | PartyList


def read_sheet(
    actor: Actor,
    name: str,
    content: bytes,
    *,
    mapping: Sequence[str] = (),
    paise: bool | None = None,
    kind: str | None = None,
    sheet_name: str = "",
) -> Sheet:
    """Takes no lock. Each mapping is `Column=field`. With no `kind`, the headings tell."""
    actor.must_own(_("import a list"))
    if kind not in (None, *KINDS):
        raise Refused(_("A list is of products, customers or suppliers."))
    name, told = shown(name), parse_mapping(mapping)
    goods, people = Vocabulary(product_columns.FIELDS, told), Vocabulary(party_columns.FIELDS, told)

    def score(row: Sequence[str]) -> int:
        return max(goods.score(row), people.score(row))

    found = sheets.read_sheets(io.BytesIO(content), score)
    if kind is None:
        sheet, at = choose_sheet(found, score, sheet_name)
        found = [sheet]
        if _lists_goods(sheet.rows[at], goods, people):
            kind = PRODUCTS
    if kind == PRODUCTS:
        return Sheet(name, PRODUCTS, list_products(actor, read_table(found, goods, sheet_name), paise=paise))
    listed = list_parties(found, people, kind=_PARTY_KINDS.get(kind or ""), paise=bool(paise), sheet_name=sheet_name)
    if kind is None:
        _question_goods(listed)
    all_supply = bool(listed.entries) and all(entry.kind == Party.Kind.SUPPLIER for entry in listed.entries)
    return Sheet(name, SUPPLIERS if all_supply else CUSTOMERS, listed)


def _lists_goods(header: Sequence[str], goods: Vocabulary, people: Vocabulary) -> bool:
    if bool(goods.strange_fields) != bool(people.strange_fields):
        return not goods.strange_fields
    # "Item" or "Party" says what a list is of, whatever stands beside it.
    if ("name" in goods.named(header)) != ("name" in people.named(header)):
        return goods.score(header) > people.score(header)
    return len(goods.named(header) - {"name"}) > len(people.named(header) - {"name"})


def _question_goods(listed: PartyList) -> None:
    """“Sugar 44” has the shape of “Ramesh 500”, and must not open a khata."""
    names = [entry.name for entry in listed.entries[:40] if not entry.details.phone]
    like_goods = sum(bool(pack_size(name) or suggest(name, loose=False)) for name in names)
    if not listed.ours and like_goods > len(listed.entries[:40]) / 2:
        raise Refused(
            _("These look like goods. Put a header row on top, like “name, price, stock”, or say they are customers.")
        )
