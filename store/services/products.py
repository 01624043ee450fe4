"""The catalogue: adding and describing products, their GST rates, and the shop's own words for them."""

import re
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from store import gst, units
from store.books import Actor, open_books
from store.checks import check_quantity, check_text
from store.errors import Refused
from store.goods import suggest
from store.models import Alias, Product, TaxRate
from store.resolver import name_key, pack_size
from store.selectors.catalogue import resolve
from store.services.editions import reissue_catalogue
from store.services.prices import Prices, approve_prices

GST_BEGAN = date(2017, 7, 1)
MAX_ALIASES = 2000


@dataclass(frozen=True)
class Details:
    """None leaves a detail as it is."""

    name: str | None = None
    hsn: str | None = None
    barcode: str | None = None
    carton_milli: int | None = None
    reorder_milli: int | None = None
    taxed_on_mrp: bool | None = None
    archived: bool | None = None


class RateEnded(Refused):
    """The rate given is gone, and the goods are not in the built-in table."""


def draft_product(actor: Actor, *, name: str, unit: str, prices: Prices, details: Details) -> Product:
    """An unsaved product that has passed every check needing no query."""
    if unit not in units.UNITS:
        raise Refused(_("The unit is piece, kg or litre."))
    product = Product(shop=actor.shop, unit=unit)
    _name(product, name)
    product.taxed_on_mrp = bool((goods := suggest(product.name, loose=product.is_loose)) and goods.taxed_on_mrp)
    _describe(product, details)
    prices = Prices().changed_by(prices, product.name)
    product.price_paise, product.mrp_paise, product.cost_paise = prices.price_paise, prices.mrp_paise, prices.cost_paise
    return product


def add_product(
    actor: Actor,
    *,
    name: str,
    unit: str = units.PIECE,
    prices: Prices = Prices(),
    rate_bp: int | None = None,
    details: Details = Details(),
) -> Product:
    with open_books(actor) as shop:
        product = draft_product(actor, name=name, unit=unit, prices=prices, details=details)
        _refuse_duplicate(product)
        approve_prices(actor, product, Prices.of(product))
        product.save()
        if rate_bp is not None:
            set_rate(actor, product, rate_bp)
        reissue_catalogue(shop, [product.pk])
        return product


def question_lookalike(actor: Actor, name: str) -> None:
    """Another spelling of a stocked product would split its stock in two. Another pack size is a new product."""
    found = resolve(actor.shop, name)
    if found.verdict == "match":
        twin = actor.shop.products.get(pk=found.ids[0])
        if twin.key != name_key(name) and pack_size(name) in (None, pack_size(twin.name)):
            question = _("You already have {twin}. Add {name} as another product?").format(twin=twin.name, name=name)
            actor.must_confirm(f"lookalike:{twin.pk}:{name}", question)


def describe_product(actor: Actor, product: Product, details: Details) -> None:
    with open_books(actor) as shop:
        product.refresh_from_db()
        if details.name or details.archived is not None or details.taxed_on_mrp is not None:
            actor.staff_must_ask(f"describe:{product.pk}:{details}", _("Change {name}?").format(name=product.name))
        if details.archived and product.stock_milli:
            left = units.quantity(product.stock_milli, product.unit)
            raise Refused(_("{name} still has {left} in stock.").format(name=product.name, left=left))
        _describe(product, details)
        _refuse_duplicate(product)
        product.save()
        reissue_catalogue(shop, [product.pk])


def lawful_rate(product: Product, rate_bp: int, day: date) -> int:
    """The rate itself or, for a slab that has ended, what these goods pay now."""
    if rate_bp in gst.SLABS or day < gst.ENDED_SLABS.get(rate_bp, date.min):
        return rate_bp
    if rate_bp not in gst.ENDED_SLABS:
        raise Refused(_("GST of {rate}% is not a slab: use 0, 5, 18 or 40.").format(rate=gst.percent(rate_bp)))
    if goods := suggest(product.name, loose=product.is_loose):
        return goods.rate_bp
    problem = _("The {rate}% slab has ended. Which GST rate does {name} have now?")
    raise RateEnded(problem.format(rate=gst.percent(rate_bp), name=product.name))


def set_rate(actor: Actor, product: Product, rate_bp: int, *, starts_on: date | None = None) -> int:
    """Returns the rate saved. Issued invoices keep the rate they had."""
    if starts_on and starts_on < actor.today:
        raise Refused(_("A new GST rate starts today or later."))
    rate_bp = lawful_rate(product, rate_bp, actor.today)
    with open_books(actor):
        if known := product.rates.exists():
            question = _("Change GST on {name} to {rate}%?").format(name=product.name, rate=gst.percent(rate_bp))
            actor.staff_must_ask(f"rate:{product.pk}:{rate_bp}:{starts_on}", question)
        starts_on = starts_on or (actor.today if known else GST_BEGAN)
        TaxRate.objects.update_or_create(product=product, starts_on=starts_on, defaults={"rate_bp": rate_bp})
        return rate_bp


def set_alias(actor: Actor, phrase: str, product: Product) -> Alias:
    actor.must_own(_("set a default product"))
    with open_books(actor) as shop:
        phrase = check_text(phrase, _("The word"), 100, required=True)
        key = name_key(phrase)
        if other := shop.products.filter(key=key, archived=False).exclude(pk=product.pk).first():
            raise Refused(_("“{phrase}” is already the full name of {name}.").format(phrase=phrase, name=other.name))
        if shop.aliases.count() >= MAX_ALIASES:
            raise Refused(_("The shop has too many defaults. Forget some first."))
        meant_before = list(shop.aliases.filter(key=key).values_list("product", flat=True))
        alias, _new = Alias.objects.update_or_create(
            shop=shop, key=key, defaults={"phrase": phrase, "product": product}
        )
        reissue_catalogue(shop, [product.pk, *meant_before])
        return alias


def forget_alias(actor: Actor, phrase: str) -> None:
    actor.must_own(_("forget a default product"))
    with open_books(actor) as shop:
        if not (alias := shop.aliases.filter(key=name_key(phrase)).first()):
            raise Refused(_("There is no default for “{phrase}”.").format(phrase=phrase))
        alias.delete()
        reissue_catalogue(shop, [alias.product_id])


def _name(product: Product, name: str) -> None:
    product.name = check_text(name, _("The product's name"), 150, required=True)
    product.key = name_key(product.name)


def _describe(product: Product, details: Details) -> None:
    if details.name is not None:
        _name(product, details.name)
    if details.hsn is not None:
        if not re.fullmatch(r"([0-9]{2}){2,4}|", details.hsn):
            raise Refused(_("HSN “{hsn}” must have 4, 6 or 8 digits.").format(hsn=details.hsn[:20]))
        product.hsn = details.hsn
    if details.barcode is not None:
        product.barcode = check_text(details.barcode, _("The barcode"), 32)
    if details.carton_milli is not None:
        product.carton_milli = check_quantity(details.carton_milli, product.unit, product.name)
    if details.reorder_milli is not None:
        product.reorder_milli = check_quantity(details.reorder_milli, product.unit, product.name, zero=True)
    if details.taxed_on_mrp is not None:
        product.taxed_on_mrp = details.taxed_on_mrp
    if details.archived is not None:
        product.archived = details.archived


def _refuse_duplicate(product: Product) -> None:
    others = product.shop.products.exclude(pk=product.pk)
    if twin := others.filter(key=product.key).first():
        raise Refused(_("{name} is already in your catalogue.").format(name=twin.name))
    if product.barcode and (twin := others.filter(barcode=product.barcode).first()):
        raise Refused(_("That barcode belongs to {name}.").format(name=twin.name))
