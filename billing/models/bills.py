"""Bills at the counter. They are drafts: the books change only when one is finished."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from khata.models import Party
from store.models import Member, Product, Shop
from store.money import divide, worth
from store.units import ONE


class Bill(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="bills", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT)  # who worked on it last
    token = models.PositiveIntegerField()  # a small number to call it by while it is open
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    name = models.CharField(max_length=100, blank=True)
    party = models.ForeignKey(Party, models.RESTRICT, null=True)
    buyer_gstin = models.CharField(max_length=15, blank=True)
    buyer_address = models.CharField(max_length=250, blank=True)
    buyer_state = models.CharField(max_length=2, blank=True)
    discount_paise = models.PositiveBigIntegerField(default=0)
    discount_bp = models.PositiveIntegerField(default=0)
    tenders = models.JSONField(default=list)  # billing.payments.Tender rows, as said
    keep_change = models.BooleanField(default=False)
    note = models.CharField(max_length=200, blank=True)
    # The low unit price that an owner has agreed to on this bill, and for how much, by product id.
    approved_prices = models.JSONField(default=dict)
    touched_at = models.DateTimeField()
    reminded = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["shop", "touched_at"]),
            models.Index(fields=["shop", "status", "touched_at"]),
            models.Index(fields=["status", "touched_at"]),
        ]
        constraints = [
            models.UniqueConstraint(fields=["shop", "token"], condition=Q(status="open"), name="one_open_bill_a_token")
        ]

    def __str__(self) -> str:
        called = _("Bill") if self.token == 1 else _("Bill {token}").format(token=self.token)
        return f"{called} · {self.name}" if self.name else str(called)

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN


class BillLine(models.Model):
    """Holds its stock while the bill is open, and keeps the price that the customer was told."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.RESTRICT, related_name="+")
    quantity_milli = models.PositiveBigIntegerField()
    found_milli = models.PositiveBigIntegerField(default=0)  # the part that the books do not have
    mrp_paise = models.PositiveBigIntegerField(null=True)
    shelf_paise = models.PositiveBigIntegerField()
    rate_paise = models.PositiveBigIntegerField(null=True)  # a special rate for this sale
    amount_paise = models.PositiveBigIntegerField(null=True)  # "20 ka jeera": exact, whatever the weight comes to
    discount_paise = models.PositiveBigIntegerField(default=0)
    discount_bp = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(condition=Q(quantity_milli__gt=0), name="bill_line_has_quantity")]

    @property
    def price_paise(self) -> int:
        return self.shelf_paise if self.rate_paise is None else self.rate_paise

    def _is_amounts_worth(self, price_paise: int) -> bool:
        """Whether the quantity is just what the amount buys at this price, to the nearest gram."""
        return self.quantity_milli == divide((self.amount_paise or 0) * ONE, price_paise)

    @property
    def sold_at_paise(self) -> int:
        """The unit price to print: "5 kg for 225" is 45, while "20 ka jeera" keeps its own."""
        if self.amount_paise is None or self._is_amounts_worth(self.price_paise):
            return self.price_paise
        return divide(self.amount_paise * ONE, self.quantity_milli)

    @property
    def listed_paise(self) -> int:
        """What the line comes to at the shelf price."""
        if self.amount_paise and self._is_amounts_worth(self.shelf_paise):
            return self.amount_paise
        return worth(self.shelf_paise, self.quantity_milli)

    @property
    def full_paise(self) -> int:
        """Before any discount."""
        if self.amount_paise is not None:
            return self.amount_paise
        return worth(self.price_paise, self.quantity_milli)

    @property
    def net_paise(self) -> int:
        """After its own discount, before the bill's."""
        return self.full_paise - self.discount_paise - divide(self.full_paise * self.discount_bp, 10000)

    @property
    def printed_paise(self) -> int | None:
        return worth(self.mrp_paise, self.quantity_milli)
