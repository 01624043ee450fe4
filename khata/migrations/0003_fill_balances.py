"""Fills each transfer's day and each account's balance from the journal."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce


def fill_days(apps: Any, _editor: Any) -> None:
    vouchers = apps.get_model("store", "Voucher").objects.filter(pk=OuterRef("voucher"))
    apps.get_model("khata", "Transfer").objects.update(day=Subquery(vouchers.values("day")))


def fill_balances(apps: Any, _editor: Any) -> None:
    def moved(side: str) -> Coalesce:
        transfers = apps.get_model("khata", "Transfer").objects.filter(**{side: OuterRef("pk")})
        return Coalesce(Subquery(transfers.values(side).annotate(total=Sum("amount_paise")).values("total")), 0)

    apps.get_model("khata", "Account").objects.update(balance_paise=moved("target") - moved("source"))


class Migration(migrations.Migration):
    dependencies = [("khata", "0002_balances")]

    operations = [
        migrations.RunPython(fill_days, migrations.RunPython.noop),
        migrations.RunPython(fill_balances, migrations.RunPython.noop),
    ]
