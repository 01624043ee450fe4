"""A shop's books as flat facts, in rupees and whole units, to compare before and after."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.utils import timezone

from agentbot.models import Subscription
from billing.models import DayClose
from billing.pricing import quote
from billing.selectors.bills import open_bills
from billing.selectors.invoices import standing_invoices
from evals.conversation import Fact
from khata.selectors import account_balance, balances, parties
from store.models import Branding, Invite, Shop
from store.units import ONE

# The other accounts are only the far side of these, of an invoice or of a khata.
ACCOUNTS = ("cash", "upi", "card", "expenses", "owner", "difference", "written_off")
SETTINGS = (
    "name", "address", "phone", "state", "gstin", "scheme", "upi_id",
    "default_payment", "payment_finishes_bill", "staff_discount_bp",
)  # fmt: skip


@dataclass(frozen=True)
class Books:
    facts: dict[str, Fact]
    invoices: dict[str, Decimal]  # those that stand, by number; a credit note is negative
    open: list[Decimal]
    sales: dict[str, Decimal]  # what a reply may have to show, which follows from the invoices


def key(name: str) -> str:
    """A model may save "Tata Poha 500g" as "Tata poha 500 g"."""
    return "".join(name.casefold().split())


def read_books(shop: Shop) -> Books:
    shop.refresh_from_db()
    today = timezone.localdate()
    invoices, by_day = {}, Counter[int]()
    for invoice in standing_invoices(shop):
        invoices[invoice.number] = _part(invoice.sign * invoice.total_paise)
        by_day[(today - invoice.day) // timedelta(1)] += invoice.sign * invoice.total_paise
    return Books(
        {
            key(name): Decimal(value) if isinstance(value, int | Decimal) else str(value)
            for name, value in (*_products(shop), *_people(shop), *_counts(shop), *_settings(shop))
            if value not in (None, "")
        },
        invoices,
        sorted(_part(quote(bill, shop, today).total_paise) for bill in open_bills(shop)),
        {"sales.today": _part(by_day[0]), "sales.yesterday": _part(by_day[1])},
    )


def _part(amount: int | None, whole: int = 100) -> Any:
    return None if amount is None else Decimal(amount) / whole


def _products(shop: Shop) -> Iterator[tuple[str, Any]]:
    today = timezone.localdate()
    for product in shop.products.prefetch_related("rates"):
        facts = {
            "product": "archived" if product.archived else product.unit,
            "stock": _part(product.stock_milli, ONE),
            "price": _part(product.price_paise),
            "mrp": _part(product.mrp_paise),
            "cost": _part(product.cost_paise),
            "gst": _part(product.rate_on(today)),
            "hsn": product.hsn,
            "barcode": product.barcode,
            "carton": _part(product.carton_milli, ONE),
            "reorder": _part(product.reorder_milli, ONE),
        }
        yield from ((f"{what}.{product.name}", value) for what, value in facts.items())
    for alias in shop.aliases.select_related("product"):
        yield f"default.{alias.phrase}", alias.product.name


def _people(shop: Shop) -> Iterator[tuple[str, Any]]:
    owed = balances(shop)
    for party in parties(shop):
        facts = {
            "person": party.kind,
            "khata": _part(owed[party.pk]),
            "phone": party.phone,
            "gstin": party.gstin,
            "address": party.address,
            "nicknames": ", ".join(party.nicknames),
            "limit": _part(party.credit_limit_paise),
            "promised": party.promised_on and (party.promised_on - timezone.localdate()).days,
        }
        yield from ((f"{what}.{party.name}", value) for what, value in facts.items())
    for member in shop.members.filter(active=True):
        yield f"member.{member.name}", member.role
        yield f"language.{member.name}", member.language if member.language_is_fixed else None


def _counts(shop: Shop) -> Iterator[tuple[str, Any]]:
    yield from ((kind, _part(account_balance(shop, kind))) for kind in ACCOUNTS)
    yield "closes", DayClose.objects.filter(voucher__shop=shop).count()
    yield "notes", shop.notes.count()
    yield "links", Subscription.objects.filter(party__shop=shop).count()
    for role, count in Counter(Invite.objects.filter(shop=shop).values_list("role", flat=True)).items():
        yield f"invites.{role}", count


def _settings(shop: Shop) -> Iterator[tuple[str, Any]]:
    yield from ((f"shop.{name}", getattr(shop, name)) for name in SETTINGS)
    for branding in Branding.objects.filter(shop=shop):
        yield from (("shop.footer", branding.footer), ("shop.colour", branding.colour))
        yield "shop.logo", len(branding.logo) or None
    for each in shop.schedules.all():
        when = f"{each.every} {'' if each.every == 'day' else each.day} {each.at:%H:%M} {each.email}"
        yield f"schedule.{each.report}", " ".join(when.split()) if each.state == "on" else each.state
