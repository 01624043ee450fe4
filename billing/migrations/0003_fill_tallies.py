"""Counts the tallies afresh from the invoices that stand."""

from collections import Counter, defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Coalesce

TAKINGS = ("bills", "total_paise", "returns_paise", "tax_paise", "cash_paise", "upi_paise", "card_paise", "khata_paise")
SOLD = ("quantity_milli", "amount_paise", "margin_paise", "uncosted_paise")


def _signed(amount: Any, only: Q | None = None) -> Coalesce:
    return Coalesce(Sum(F("sign") * amount, filter=only), 0)


def fill_tallies(apps: Any, _editor: Any) -> None:
    for name in ("DayTally", "ProductTally"):
        apps.get_model("billing", name).objects.all().delete()
    for shop in apps.get_model("store", "Shop").objects.values_list("pk", flat=True):
        invoices = apps.get_model("billing", "Invoice").objects.filter(shop=shop)
        months = defaultdict(list)
        for day in invoices.values_list("day", flat=True).distinct():
            months[day.replace(day=1)].append(day)
        for month, days in months.items():
            undos = apps.get_model("store", "Voucher").objects.filter(shop=shop, kind="reversal", day__gte=month)
            _fill_days(apps, shop, (month, max(days)), undos)
            _fill_products(apps, shop, (month, max(days)), undos)


def _fill_days(apps: Any, shop: int, span: Any, undos: Any) -> None:
    standing = Q(day__range=span) & ~Q(voucher__in=undos.values("reverses"))
    invoices = apps.get_model("billing", "Invoice").objects.filter(standing, shop=shop)
    days: dict[Any, Counter[str]] = {}
    for day, *figures in invoices.values_list("day").annotate(
        bills=Count("pk", filter=Q(sign=1)),
        total=_signed(F("total_paise")),
        returns=-_signed(F("total_paise"), Q(sign=-1)),
        tax=_signed(F("cgst_paise") + F("sgst_paise") + F("igst_paise")),
    ):
        days[day] = Counter(dict(zip(TAKINGS, figures, strict=False)))
    transfers = apps.get_model("khata", "Transfer").objects.filter(standing).exclude(voucher__in=undos)
    for sales in apps.get_model("khata", "Account").objects.filter(shop=shop, kind="sales"):
        for side, other, sign in (("source", "target__kind", 1), ("target", "source__kind", -1)):
            flows = transfers.filter(**{side: sales}).values_list("day", other).annotate(Sum("amount_paise"))
            for day, kind, amount in flows:
                days[day]["khata_paise" if kind == "party" else f"{kind}_paise"] += sign * amount
    tally = apps.get_model("billing", "DayTally")
    tally.objects.bulk_create(
        tally(shop_id=shop, day=day, **{name: figures[name] for name in TAKINGS}) for day, figures in days.items()
    )


def _fill_products(apps: Any, shop: int, span: Any, undos: Any) -> None:
    cancelled = apps.get_model("billing", "Invoice").objects.filter(voucher__in=undos.values("reverses"))
    lines = apps.get_model("billing", "InvoiceLine").objects.filter(shop=shop, day__range=span).order_by()
    rows = (
        lines.exclude(invoice__in=cancelled)
        .values_list("product")
        .annotate(
            milli=_signed(F("quantity_milli")),
            amount=_signed(F("amount_paise")),
            margin=_signed(F("taxable_paise") - F("cost_paise")),
            uncosted=_signed(F("amount_paise"), Q(cost_paise=None)),
        )
    )
    tally, names = apps.get_model("billing", "ProductTally"), ("product_id", *SOLD)
    tally.objects.bulk_create(tally(shop_id=shop, month=span[0], **dict(zip(names, row, strict=True))) for row in rows)


class Migration(migrations.Migration):
    dependencies = [("billing", "0002_tallies"), ("khata", "0003_fill_balances")]

    operations = [migrations.RunPython(fill_tallies, migrations.RunPython.noop)]
