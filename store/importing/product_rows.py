"""One row of a product list, read into an unsaved product. Nothing here touches the database."""

import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _
from stdnum import ean

from store import gst, units
from store.books import Actor
from store.checks import check_quantity, to_paise
from store.errors import Refused
from store.importing import cells
from store.importing.cells import Figure
from store.importing.headings import Heading
from store.importing.product_names import full_name
from store.importing.product_units import BUNDLE, GRAM, LARGE, ML, kind_of
from store.importing.report import shown
from store.importing.tables import Record
from store.measures import measure
from store.models import Product
from store.money import rupees
from store.resolver import pack_size
from store.services.prices import Prices
from store.services.products import Details, RateEnded, draft_product, lawful_rate

_FIGURES = ("price", "mrp", "cost", "stock", "reorder_level", "carton_size")


@dataclass(frozen=True)
class Layout:
    """What holds for every row of a file."""

    columns: dict[str, Heading]
    paise: bool
    decimal_comma: bool
    ours: bool  # our own export, whose units and codes need no second-guessing


@dataclass(frozen=True, slots=True)
class Item:
    """`prices` and `details` hold only what the row says. `remarks` are (cause, detail), told if the row is used."""

    row: int
    draft: Product
    unit_known: bool
    prices: Prices
    details: Details
    rate_bp: int | None
    stock_milli: int | None
    remarks: list[tuple[str, str]]


@dataclass
class RowReader:
    actor: Actor
    layout: Layout
    record: Record
    remarks: list[tuple[str, str]] = field(default_factory=list)
    stock_in_doubt: bool = False

    def read(self) -> Item:
        self.cells = self.record.cells
        self.figures = {name: figure for name in _FIGURES if (figure := self._figure(name))}
        self.name, shortened = full_name(self.cells, self.layout.columns.get("size"))
        if shortened:
            self._remark(_("Name shortened to fit"))
        self.word = self._unit_word()
        self.unit, self.scale = self._unit()
        rate_bp, stock = self._rate(), self._stock()
        prices = self._prices(rate_bp)
        status = self.cells.get("status", "").casefold()
        details = Details(
            hsn=self._hsn(),
            barcode=self._barcode(),
            carton_milli=self._level("carton_size") or None,
            reorder_milli=self._level("reorder_level"),
            taxed_on_mrp=self._flag("taxed_on_mrp"),
            archived=True if status in ("archived", "inactive") and not stock else None,
        )
        draft = draft_product(self.actor, name=self.name, unit=self.unit, prices=prices, details=details)
        draft.needs_count = self.stock_in_doubt or None
        rate_bp = self._lawful(draft, rate_bp)
        return Item(self.record.row, draft, bool(self.word), prices, details, rate_bp, stock, self.remarks)

    def _remark(self, cause: str, detail: str = "") -> None:
        self.remarks.append((cause, f"{shown(self.name)}: {detail}" if detail else self.name))

    def _refusal(self, name: str, problem: str) -> Refused:
        facts = {"text": shown(self.cells[name], 40), "column": shown(self.layout.columns[name].text)}
        return Refused(_("“{text}” under “{column}” {problem}").format(problem=problem, **facts))

    def _text(self, name: str) -> str:
        text = self.cells.get(name, "")
        return "" if cells.is_blank(text) else text

    def _figure(self, name: str) -> Figure | None:
        if not (text := self._text(name)):
            return None
        figure = cells.read_figure(text, decimal_comma=self.layout.decimal_comma)
        if not figure or (figure.word and not kind_of(figure.word)):
            raise self._refusal(name, _("is not a number. Write it like 1250.50, or leave it empty."))
        if abs(figure.number) >= 10**12:
            raise self._refusal(name, _("is too large."))
        return Figure(figure.number, figure.word or self.layout.columns[name].unit)

    def _flag(self, name: str) -> bool | None:
        flag = cells.read_flag(text := self._text(name))
        if text and flag is None:
            raise self._refusal(name, _("must be yes or no."))
        return flag

    def _unit_word(self) -> str:
        """What the price is per: the unit column's word, else that of "₹44/kg", else that of "12 kg" in stock."""
        if text := self._text("unit"):
            return units.PIECE if text[0].isdecimal() else text  # "500 g" is a pack, and is part of the name
        for name in ("price", "mrp", "cost", "stock"):
            if name in self.figures and (word := self.figures[name].word):
                return LARGE.get(kind_of(word) or "", word) if name == "stock" else word
        return ""

    def _unit(self) -> tuple[str, int]:
        """Our unit, and how many of the file's units make one of it."""
        kind = kind_of(self.word)
        if kind not in LARGE:
            if "conversion" in self.cells and kind != units.PIECE:
                self._remark(_("Has a second unit; price and stock are taken as written, per packet"), self.word)
            elif self.word and kind is None:
                self._remark(_("Unit not known; counted in packets"), self.word)
            return units.PIECE, 1
        packed = not self.layout.ours and pack_size(self.name)
        if kind in (GRAM, ML):
            amounts = [self.figures[name].number for name in ("price", "mrp", "cost") if name in self.figures]
            if not packed and 0 < max(amounts, default=0) < (100 if self.layout.paise else 1):
                self._remark(_("Priced by the gram or ml; now sold by the kg or litre"))
                return LARGE[kind], units.ONE
        elif not packed or self._is_weighed():
            return kind, 1
        self._remark(_("The unit is a weight or volume, but the goods look packed; counted in packets"), self.word)
        return units.PIECE, 1

    def _is_weighed(self) -> bool:
        """A price per kg, or part of one in stock, outweighs a size in the name."""
        price, stock = self.figures.get("price"), self.figures.get("stock")
        return bool((price and price.word) or (stock and not stock.word and stock.number % 1))

    def _milli(self, name: str) -> Decimal:
        number, word = self.figures[name]
        kind = kind_of(word)
        if kind in LARGE and number > 0:
            milli = number * (1 if kind in (GRAM, ML) else units.ONE)
            if LARGE[kind] == self.unit:
                return milli
            return Decimal(measure(f"{milli.scaleb(-3):f} {LARGE[kind]}", name=self.name, unit=self.unit))
        if number > 0 and kind and kind != kind_of(self.word) and (kind == BUNDLE or self.word):
            raise self._refusal(name, _("is not in the row's unit, {unit}. Convert it.").format(unit=shown(self.word)))
        return number * units.ONE / self.scale

    def _stock(self) -> int | None:
        if "stock" not in self.figures:
            return None
        exact = self._milli("stock")
        if exact < 0:
            self._remark(_("Negative stock, taken as zero; count these"), self.cells["stock"])
            self.stock_in_doubt = True
            return 0
        milli = int(exact.to_integral_value(ROUND_HALF_UP))
        if self.unit == units.PIECE and milli % units.ONE:
            if not self.word and "unit" not in self.layout.columns:
                raise self._refusal(
                    "stock", _("is part of a packet. Write kg or litre after it, or add a unit column.")
                )
            self._remark(_("Part of a packet in stock, rounded down; count these"), self.cells["stock"])
            self.stock_in_doubt = True
            milli -= milli % units.ONE
        return check_quantity(milli, self.unit, self.name, zero=True)

    def _level(self, name: str) -> int | None:
        if name not in self.figures:
            return None
        milli = max(int(self._milli(name)), 0)
        if not milli and not self.layout.ours:
            return None  # other products write 0 for "not set"
        return milli + (-milli % units.ONE if self.unit == units.PIECE else 0)

    def _rate(self) -> int | None:
        name = "cgst" if "cgst" in self.cells else "gst_rate"
        if cells.is_untaxed(self.cells.get(name, "")):
            return 0
        if not (text := self._text(name)):
            return 0 if self._text("taxability").casefold() in ("non-taxable", "exempt", "nil rated") else None
        percent = cells.read_percent(text)
        if percent is None or percent * 100 % 1:
            raise self._refusal(name, _("is not a GST rate. Write 0, 5, 18 or 40, or leave it empty."))
        return int(percent * (200 if name == "cgst" else 100))

    def _lawful(self, draft: Product, rate_bp: int | None) -> int | None:
        if rate_bp is None:
            return None
        try:
            lawful = lawful_rate(draft, rate_bp, self.actor.today)
        except RateEnded:
            self._remark(_("That GST slab has ended; the rate is left unknown"), f"{gst.percent(rate_bp)}%")
            return None
        if lawful != rate_bp:
            change = f"{gst.percent(rate_bp)}% → {gst.percent(lawful)}%"
            self._remark(_("That GST slab has ended; the present rate is used"), change)
        return lawful

    def _prices(self, rate_bp: int | None) -> Prices:
        price_has_tax = self._flag("price_includes_tax")
        cost_has_tax = self._flag("cost_includes_tax") if "cost_includes_tax" in self.layout.columns else price_has_tax
        price = self._paise("price", rate_bp, has_tax=price_has_tax is not False)
        cost = self._paise("cost", rate_bp, has_tax=cost_has_tax is not False)
        mrp = self._paise("mrp", rate_bp, has_tax=True)
        if price and mrp and price > mrp:
            self._remark(_("Price above the MRP, lowered to it"), f"{rupees(price)} → {rupees(mrp)}")
            price = mrp
        return Prices(price, mrp, cost)

    def _paise(self, name: str, rate_bp: int | None, *, has_tax: bool) -> int | None:
        if name not in self.figures:
            return None
        (amount, word), heading = self.figures[name], self.layout.columns[name]
        if amount < 0:
            raise self._refusal(name, _("cannot be negative."))
        if word and kind_of(word) != kind_of(self.word):
            raise self._refusal(name, _("is not in the row's unit, {unit}. Convert it.").format(unit=shown(self.word)))
        if not amount:
            if name != "mrp":
                self._remark(
                    _("Price of zero, taken as unknown") if name == "price" else _("Cost of zero, taken as unknown")
                )
            return None
        if self.layout.paise or heading.in_paise:
            if amount % 1 or re.search("₹|rs|/-", self.cells[name], re.I):
                raise self._refusal(name, _("is not whole paise. Is the file in rupees?"))
            amount /= 100
        amount *= self.scale
        taxed = amount
        if heading.without_tax or not has_tax:
            if rate_bp is None:
                self._remark(_("Marked as without GST, but there is no rate to add; taken as written"), heading.text)
            taxed += amount * (rate_bp or 0) / 10000
        paise = max(to_paise(taxed.quantize(Decimal("0.01"), ROUND_HALF_UP)), 1)
        change = f"{heading.text} {self.cells[name]} → {rupees(paise)}" if paise != amount * 100 else ""
        if change:
            self._remark(_("GST added") if taxed != amount else _("Rounded to the paisa"), change)
        return paise

    def _hsn(self) -> str | None:
        if not (text := self._text("hsn")):
            return None
        hsn = re.sub(r"[ .]", "", cells.read_code(text) or "")
        # A spreadsheet drops the zero of 0401. No heading ends in 00, so 100 was never 0100.
        if re.fullmatch(r"[1-9](?!00)[0-9]{2}(?:[0-9]{2}){0,2}", hsn) and not re.search(r"\.[1-9]", text):
            self._remark(_("Lost leading zero put back"), f"HSN 0{hsn}")
            return f"0{hsn}"
        if re.fullmatch(r"(?:[0-9]{2}){2,4}", hsn):
            return hsn
        self._remark(_("HSN does not have 4, 6 or 8 digits; left out"), text)
        return None

    def _barcode(self) -> str | None:
        if not (text := self._text("barcode") or self._text("item_code")):
            return None
        code = cells.read_code(text)
        if code is None:
            self._remark(_("A spreadsheet has cut the barcode short; left out. Save that column as text"), text)
        elif not self._text("barcode") and not re.fullmatch(r"[0-9]{8,14}", code):
            return None  # the shop's own numbering, not something to scan
        elif not self.layout.ours and re.fullmatch(r"[0-9]{11}", code) and ean.is_valid(f"0{code}"):
            self._remark(_("Lost leading zero put back"), f"0{code}")
            return f"0{code}"
        return code
