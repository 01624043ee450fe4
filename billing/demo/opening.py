"""The demo shop on its first day: its details, shelves and customers."""

import csv
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from importlib.resources import files

from django.utils import timezone

from khata.models import Party
from khata.services.parties import PartyDetails, open_khata
from store.books import Actor
from store.models import Product, Shop
from store.selectors.shops import keeper
from store.services.prices import Prices
from store.services.products import Details, add_product, set_alias
from store.services.shops import create_shop, set_details
from store.services.stock import open_stock
from store.units import ONE

ALIASES = {"amul butter": "Amul Butter 500g", "doodh": "Amul Taaza Milk 500ml"}
SUPPLIERS = DAIRY, GRAINS, PACKETS, HOUSEHOLD = "Gokul Dairy", "Mandi Wholesale", "Agarwal Traders", "City Agencies"


@dataclass(frozen=True)
class Listing:
    """A row of products.csv."""

    name: str
    unit: str
    prices: Prices
    rate_bp: int
    details: Details
    usual_milli: int
    popularity: int
    days_to_expiry: int | None  # of one small batch, counted from today


@cache
def listings() -> tuple[Listing, ...]:
    return tuple(
        Listing(
            name=row["name"],
            unit=row["unit"],
            prices=Prices(*(_scaled(row[column], 100) for column in ("price", "mrp", "cost"))),
            rate_bp=int(row["gst_rate"]) * 100,
            details=Details(
                hsn=row["hsn"],
                barcode=row["barcode"],
                carton_milli=_scaled(row["carton"], ONE),
                reorder_milli=_scaled(row["reorder"], ONE),
            ),
            usual_milli=int(Decimal(row["stock"]) * ONE),
            popularity=int(row["popularity"]),
            days_to_expiry=_scaled(row["days_to_expiry"], 1),
        )
        for row in _rows("products.csv")
    )


def supplier_of(product: Product) -> str:
    """By the chapter of its HSN."""
    if product.hsn.startswith("04"):
        return DAIRY
    return GRAINS if product.is_loose else PACKETS if product.hsn < "26" else HOUSEHOLD


def owner_at(shop: Shop, day: date, clock: time) -> Actor:
    return Actor(keeper(shop), via="command", at=timezone.make_aware(datetime.combine(day, clock)))


def open_demo(day: date) -> Shop:
    shop = create_shop(name="Demo Kirana Store", gstin="27ABCDE1234F1Z0", is_demo=True)
    owner = owner_at(shop, day, time(9))
    set_details(owner, address="14 Market Road, Pune 411001", upi_id="demo.shop@example")
    products = {
        each.name: add_product(
            owner, name=each.name, unit=each.unit, prices=each.prices, rate_bp=each.rate_bp, details=each.details
        )
        for each in listings()
    }
    open_stock(owner, [(products[each.name], each.usual_milli) for each in listings()])
    for phrase, name in ALIASES.items():
        set_alias(owner, phrase, products[name])
    # No phone numbers: any that looked real would be someone's, and a reminder could reach them.
    for row in _rows("customers.csv"):
        limit = _scaled(row["credit_limit"], 100)
        details = PartyDetails(nickname=row["nickname"], address=row["address"], credit_limit_paise=limit)
        open_khata(owner, name=row["name"], details=details)
    for name in SUPPLIERS:
        open_khata(owner, name=name, kind=Party.Kind.SUPPLIER)
    return owner.shop


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(files("billing.demo").joinpath(name).read_text(encoding="utf-8").splitlines()))


def _scaled(figure: str, by: int) -> int | None:
    return int(Decimal(figure) * by) if figure else None
