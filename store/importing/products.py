"""Comparing a product list with the catalogue, and writing the difference."""

from copy import copy
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from store import gst, units
from store.books import Actor, open_books
from store.importing.product_list import ProductList
from store.importing.product_rows import Item
from store.importing.report import ADDED, CHANGED, UNCHANGED, Report, shown
from store.models import Movement, Product, TaxRate
from store.money import rupees
from store.planner import analyse_written
from store.services.editions import reissue_catalogue
from store.services.prices import Prices, set_many_prices
from store.services.products import GST_BEGAN
from store.services.rows import AT_ONCE, save_rows
from store.services.stock import open_stock

_DETAILS = ("hsn", "barcode", "carton_milli", "reorder_milli", "taxed_on_mrp")


@dataclass
class Plan:
    """What an import would write, as the books stand."""

    report: Report
    new: list[Product] = field(default_factory=list)
    repriced: list[tuple[Product, Prices]] = field(default_factory=list)
    described: list[Product] = field(default_factory=list)
    rates: list[tuple[Product, int, date]] = field(default_factory=list)  # each with the day that it starts
    counts: list[tuple[Product, int]] = field(default_factory=list)
    without_price: int = 0
    without_rate: int = 0

    def summary(self) -> str:
        figures = [
            (_("Opening stock for {count:,}."), len(self.counts)),
            (_("No price for {count:,}."), self.without_price),
            (_("No GST rate for {count:,}."), self.without_rate),
        ]
        return " ".join([self.report.tally(), *(words.format(count=count) for words, count in figures if count)])


def plan_products(actor: Actor, products: ProductList) -> Plan:
    """A preview. It writes nothing."""
    actor.must_own(_("import products"))
    planner = _Planner(actor, products)
    for item in products.items:
        planner.take(item)
    return planner.plan


def import_products(actor: Actor, products: ProductList) -> Plan:
    """All or nothing. It plans afresh under the lock, since the books may have moved on from a preview."""
    with open_books(actor) as shop:
        plan = plan_products(actor, products)
        Product.objects.bulk_create(plan.new, AT_ONCE)
        save_rows(Product, dict.fromkeys(plan.described), [*_DETAILS, "needs_count"])
        TaxRate.objects.bulk_create(
            [TaxRate(product=product, rate_bp=rate, starts_on=day) for product, rate, day in plan.rates],
            AT_ONCE,
            update_conflicts=True,
            unique_fields=["product", "starts_on"],
            update_fields=["rate_bp"],
        )
        if plan.repriced:
            _change_prices(actor, plan.repriced)
        if plan.counts:
            open_stock(actor, plan.counts)
        if plan.new or plan.described:
            reissue_catalogue(shop, {product.pk for product in (*plan.new, *plan.described)})
        analyse_written(only_outgrown=True)
        return plan


def _change_prices(actor: Actor, repriced: list[tuple[Product, Prices]]) -> None:
    """A price below cost comes in as written, yet unapproved: its first sale still asks an owner."""
    at_a_loss = {f"loss:{product.key}:{prices}": product for product, prices in repriced if prices.at_a_loss}
    set_many_prices(replace(actor, granted=actor.granted.union(at_a_loss)), dict(repriced))
    for product in at_a_loss.values():
        product.loss_approved = False
    save_rows(Product, at_a_loss.values(), ["loss_approved"])


class _Planner:
    def __init__(self, actor: Actor, products: ProductList) -> None:
        self.today = actor.today
        self.plan = Plan(products.report.copy())
        self.existing = {product.key: product for product in actor.shop.products.all()}
        self.barcodes = {product.barcode: product for product in self.existing.values() if product.barcode}
        self.listed = {item.draft.key for item in products.items}
        self.moved = set(Movement.objects.filter(product__shop=actor.shop).values_list("product", flat=True).distinct())
        rates = TaxRate.objects.filter(product__shop=actor.shop, starts_on__lte=self.today).order_by("starts_on")
        self.rates = dict(rates.values_list("product", "rate_bp"))

    def take(self, item: Item) -> None:
        plan, product = self.plan, self.existing.get(item.draft.key)
        holder = self.barcodes.get(item.draft.barcode)
        if product and item.unit_known and product.unit != item.draft.unit:
            detail = f"{shown(product.name)}: {product.unit} ≠ {item.draft.unit}"
            plan.report.skip(_("the catalogue has it in another unit"), item.row, detail)
            return
        if not product and holder and holder.key not in self.listed:
            # Most likely renamed since the last import: adding it again would double its stock.
            detail = f"{shown(item.draft.name)}: {shown(holder.name)}"
            plan.report.skip(_("the catalogue has its barcode under another name"), item.row, detail)
            return
        for cause, detail in item.remarks:
            plan.report.adjust(cause, item.row, detail)
        if holder and holder is not product:
            self._remark(_("Barcode belongs to another product; left out"), item, holder.name)
            item = replace(item, details=replace(item.details, barcode=None))
        if product:
            changes = [self._reprice(item, product), self._describe(item, product)]
            changed = any([*changes, self._rate(item, product), self._doubt(item, product), self._count(item, product)])
            plan.report.used[item.row] = (item.draft.name, CHANGED if changed else UNCHANGED)
        else:
            product = self._add(item)
            plan.report.used[item.row] = (product.name, ADDED)
        if product.barcode:
            self.barcodes[product.barcode] = product

    def _remark(self, cause: str, item: Item, detail: str) -> None:
        self.plan.report.adjust(cause, item.row, f"{shown(item.draft.name)}: {detail}")

    def _add(self, item: Item) -> Product:
        product = copy(item.draft)  # the list stays fit to plan from again
        if item.details.barcode is None:
            product.barcode = ""
        self.plan.new.append(product)
        if product.price_paise and not item.prices.price_paise:
            self._remark(_("No price; it sells at its MRP"), item, rupees(product.price_paise))
        self._review(item, Prices.of(product))
        self._rate(item, product)
        self._count(item, product)
        return product

    def _review(self, item: Item, prices: Prices) -> None:
        self.plan.without_price += prices.price_paise is None
        if prices.at_a_loss:
            figures = f"{_amount(prices.price_paise)} < {_amount(prices.cost_paise)}"
            self._remark(_("Price below cost; selling it will ask an owner"), item, figures)

    def _reprice(self, item: Item, product: Product) -> bool:
        before, change = Prices.of(product), item.prices
        if not change.mrp_paise and before.mrp_paise and (change.price_paise or 0) > before.mrp_paise:
            figures = f"{_amount(change.price_paise)} → {_amount(before.mrp_paise)}"
            self._remark(_("Price above the MRP, lowered to it"), item, figures)
            change = replace(change, price_paise=before.mrp_paise)
        after = before.changed_by(change, product.name)
        if after == before:
            self.plan.without_price += after.price_paise is None
            return False
        pairs = zip((_("price"), _("MRP"), _("cost")), vars(before).values(), vars(after).values(), strict=True)
        moves = [f"{what} {_amount(old)} → {_amount(new)}" for what, old, new in pairs if old != new]
        self._remark(_("Prices changed"), item, ", ".join(moves))
        self._review(item, after)
        self.plan.repriced.append((product, after))
        return True

    def _describe(self, item: Item, product: Product) -> bool:
        said: dict[str, Any] = {
            name: getattr(item.draft, name) for name in _DETAILS if getattr(item.details, name) is not None
        }
        changes = {name: value for name, value in said.items() if getattr(product, name) != value}
        if changes:
            vars(product).update(changes)
            self._remark(_("Details changed"), item, ", ".join(name.removesuffix("_milli") for name in changes))
            self.plan.described.append(product)
        return bool(changes)

    def _rate(self, item: Item, product: Product) -> bool:
        known = self.rates.get(product.pk)
        if item.rate_bp is None or item.rate_bp == known:
            self.plan.without_rate += known is None
            return False
        if known is not None:
            self._remark(
                _("GST rate changed from today"), item, f"{gst.percent(known)}% → {gst.percent(item.rate_bp)}%"
            )
        self.plan.rates.append((product, item.rate_bp, GST_BEGAN if known is None else self.today))
        return True

    def _doubt(self, item: Item, product: Product) -> bool:
        """Put it on the list to count, or take it off when the file has a sound figure at last."""
        if product.pk in self.moved or item.stock_milli is None:
            return False
        if not (product.needs_count is None if item.draft.needs_count else product.needs_count and item.stock_milli):
            return False
        product.needs_count = bool(item.draft.needs_count)
        self.plan.described.append(product)
        return True

    def _count(self, item: Item, product: Product) -> bool:
        if item.stock_milli is None or item.stock_milli == product.stock_milli:
            return False
        if product.pk in self.moved or product.archived:
            figures = _("{books} in the books, {file} in the file").format(
                books=units.quantity(product.stock_milli, product.unit),
                file=units.quantity(item.stock_milli, product.unit),
            )
            self._remark(_("Stock left as it is, since the books already keep it"), item, figures)
            return False
        self.plan.counts.append((product, item.stock_milli))
        return True


def _amount(paise: int | None) -> str:
    return "?" if paise is None else rupees(paise)
