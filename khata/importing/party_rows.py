"""One row of a list of people. Nothing here touches the database."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from khata.importing.party_columns import AMOUNTS
from khata.importing.party_words import SHOP_OWES, THEY_OWE, kind_in, side_of, split_side
from khata.models import Party
from khata.services.parties import MAX_NICKNAMES, PartyDetails
from store.checks import check_amount, check_gstin, check_phone, check_state, check_text, to_paise
from store.errors import Refused
from store.importing.cells import is_blank, read_code, read_figure, tidy
from store.importing.headings import Heading
from store.importing.report import shown
from store.importing.tables import Record

_COLUMN_SIDES = {"receivable": THEY_OWE, "debit": THEY_OWE, "payable": SHOP_OWES, "credit": SHOP_OWES}


@dataclass(frozen=True)
class Layout:
    """What holds for every row of a file. A pasted list has no columns."""

    columns: dict[str, Heading] = field(default_factory=dict)
    paise: bool = False
    decimal_comma: bool = False
    ours: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """`details` holds only what the row says. `remarks` are (cause, detail), told if the row is used."""

    row: int
    name: str
    kind: str
    kind_said: bool  # by the file or the owner, and not guessed
    owed_paise: int  # positive: they owe the shop
    details: PartyDetails
    nicknames: list[str]
    remarks: list[tuple[str, str]]
    has_namesake: bool = False


@dataclass
class RowReader:
    layout: Layout
    record: Record
    list_kind: str | None
    remarks: list[tuple[str, str]] = field(default_factory=list)

    def read(self) -> Entry:
        self.name = check_text(self.record.cells["name"], _("The name"), 100, required=True)
        said = self._kind() or self.list_kind
        owed = self._owed(said)
        kind = said or Party.Kind.CUSTOMER
        if not said and owed < 0 and (payable := self.layout.columns.get("payable")) and "payable" in payable.key:
            kind = Party.Kind.SUPPLIER
            self._remark(_("The shop owes them, so they are taken as a supplier"), "")
        if "balance" in self.layout.columns and not any(map(self._text, AMOUNTS)):
            self._remark(_("No balance is given, so none is entered"), "")
        language = self._text("language").casefold()
        limit, _side = self._amount("credit_limit")
        details = PartyDetails(
            phone=self._detail("phone", _first_phone, _("Not a phone number of 10 digits; left out")),
            gstin=self._detail("gstin", check_gstin, _("Not a GSTIN; left out")),
            address=self._detail("address", _address, _("Address too long; left out")),
            state=self._detail("state", _state, _("State not known; left out")),
            credit_limit_paise=abs(limit) or None,
            language=language if language in Party.Language.values else None,
            promised_on=self._promise(),
        )
        nicknames = [check_text(each, _("The nickname"), 100) for each in self._text("nicknames").split(",")]
        nicknames = [each for each in nicknames if each][:MAX_NICKNAMES]
        return Entry(self.record.row, self.name, kind, bool(said), owed, details, nicknames, self.remarks)

    def _remark(self, cause: str, detail: str) -> None:
        self.remarks.append((cause, f"{shown(self.name)}: {detail}" if detail else self.name))

    def _refusal(self, name: str, problem: str) -> Refused:
        heading = self.layout.columns.get(name)
        facts = {"text": shown(self.record.cells[name], 40), "column": shown(heading.text) if heading else name}
        return Refused(_("“{text}” under “{column}” {problem}").format(problem=problem, **facts))

    def _text(self, name: str) -> str:
        text = self.record.cells.get(name, "")
        return "" if is_blank(text) else text

    def _kind(self) -> str | None:
        text = self._text("kind")
        if text and not kind_in(text) and self.layout.ours:
            raise self._refusal("kind", _("must be customer or supplier."))
        return kind_in(text)

    def _amount(self, name: str) -> tuple[int, int | None]:
        """Paise as written, and the side that a Dr or Cr beside them gives."""
        if not (text := self._text(name)) or text.casefold() in ("settled", "clear", "cleared"):
            return 0, None
        bare, side = split_side(tidy(text))
        figure = read_figure(bare, decimal_comma=self.layout.decimal_comma)
        if not figure or figure.word:
            raise self._refusal(name, _("is not an amount. Write it like 1250.50 or 1250.50 Cr, or leave it empty."))
        if abs(figure.number) >= 10**12:
            raise self._refusal(name, _("is too large."))
        if side and figure.number < 0:
            raise self._refusal(name, _("has both a minus and a side. Keep one."))
        heading = self.layout.columns.get(name)
        rupees = figure.number / 100 if self.layout.paise or (heading and heading.in_paise) else figure.number
        rounded = rupees.quantize(Decimal("0.01"), ROUND_HALF_UP)
        if rounded != rupees:
            self._remark(_("Rounded to the paisa"), text)
        paise = to_paise(rounded)
        check_amount(abs(paise), _("The amount"), zero=True)
        return paise, side

    def _owed(self, kind: str | None) -> int:
        paise, side = self._amount("balance")
        word = self._text("side") or self._text("kind")  # a column headed "Type" holds either
        if paise and self._text("side") and not side_of(word):
            raise self._refusal("side", _("must be Dr or Cr."))
        if side := side or side_of(word):
            owed = abs(paise) * side
        else:
            owed = -paise if kind == Party.Kind.SUPPLIER and not self.layout.ours else paise
        for name, usual in _COLUMN_SIDES.items():
            paise, side = self._amount(name)
            owed += paise * (side or usual)
        check_amount(abs(owed), _("The amount"), zero=True)
        return owed

    def _detail(self, name: str, check: Callable[[str], str], cause: str) -> str | None:
        """A bad detail is not worth losing the balance for."""
        if text := self._text(name):
            with suppress(Refused):
                return check(text)
            self._remark(cause, text)
        return None

    def _promise(self) -> date | None:
        try:
            return date.fromisoformat(text[:10]) if (text := self._text("promised_on")) else None
        except ValueError:
            self._remark(_("Not a date like 2027-01-31; left out"), self._text("promised_on"))
            return None


def _first_phone(text: str) -> str:
    return check_phone(read_code(text) or "" if len(text) < 20 else re.split(r"[,;/]", text)[0])


def _address(text: str) -> str:
    return check_text(text, _("The address"), 250)


def _state(text: str) -> str:
    return check_state(re.sub(r"^(\d\d)\s*-.*", r"\1", text))  # as in 27-Maharashtra
