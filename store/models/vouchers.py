from typing import Any, NoReturn

from django.db import models
from django.utils.translation import gettext_lazy as _

from store.errors import Refused
from store.models.shops import Member, Shop


class Posted(models.Model):
    """A row of the books: written once, then only ever reversed by another."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise Refused(_("A posted entry cannot be changed. Undo it instead."))
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Refused(_("A posted entry cannot be deleted. Undo it instead."))


class Voucher(Posted):
    """Heads every posting. Invoices, movements and transfers point to it."""

    class Kind(models.TextChoices):
        SALE = "sale", _("Sale")
        RETURN = "return", _("Return")
        DELIVERY = "delivery", _("Delivery")
        SENT_BACK = "sent_back", _("Sent back")
        WRITE_OFF = "write_off", _("Stock written off")
        COUNT = "count", _("Shelf count")
        REPACK = "repack", _("Repacking")
        OPENING = "opening", _("Opening entry")
        PRICE = "price", _("Price change")
        CREDIT = "credit", _("Khata credit")
        PAYMENT = "payment", _("Khata payment")
        PAYOUT = "payout", _("Paid out")
        WAIVER = "waiver", _("Dues written off")
        EXPENSE = "expense", _("Expense")
        CASH = "cash", _("Cash entry")
        FLOAT = "float", _("Opening cash")
        CLOSE = "close", _("Day close")
        REVERSAL = "reversal", _("Undo")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="vouchers", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    day = models.DateField()
    shift = models.PositiveIntegerField()
    member = models.ForeignKey(Member, models.RESTRICT)
    via = models.CharField(max_length=10)
    # Not a foreign key: the inbox is above this app, and its old rows may go while the books stay.
    update_id = models.BigIntegerField(null=True)
    summary = models.CharField(max_length=200)
    note = models.CharField(max_length=200, blank=True)
    reverses = models.OneToOneField("self", models.RESTRICT, null=True, related_name="reversal")
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["shop", "day"]),
            models.Index(fields=["shop", "shift"]),
            models.Index(fields=["shop", "kind", "day"]),
            models.Index(fields=["shop", "update_id"]),
            # PostgreSQL lists every undo to leave them out of a report, and this spares it reading their rows.
            models.Index(fields=["id"], condition=models.Q(reverses__isnull=False), name="undos"),
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"

    @property
    def is_reversed(self) -> bool:
        return hasattr(self, "reversal")


class NumberSeries(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE)
    prefix = models.CharField(max_length=3)
    year = models.CharField(max_length=4)
    last = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "prefix", "year"], name="one_series_a_year")]
