from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from store.models.products import Product
from store.models.vouchers import Posted, Voucher


class Batch(models.Model):
    """Goods that came in together. Quantity and cost are what is left, and both are sums of its movements."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="batches", db_index=False)
    quantity_milli = models.BigIntegerField(default=0)
    # A total, since a unit cost does not divide into whole paise. None is unknown.
    cost_paise = models.BigIntegerField(null=True)
    mrp_paise = models.PositiveBigIntegerField(null=True)
    price_paise = models.PositiveBigIntegerField(null=True)
    expires_on = models.DateField(null=True)

    class Meta:
        verbose_name_plural = "batches"
        indexes = [models.Index(fields=["product", "quantity_milli"])]
        constraints = [
            models.CheckConstraint(condition=Q(quantity_milli__gte=0), name="batch_never_negative"),
            models.CheckConstraint(condition=Q(cost_paise__gte=0), name="batch_cost_never_negative"),
            models.CheckConstraint(condition=Q(price_paise__lte=F("mrp_paise")), name="batch_price_within_mrp"),
        ]


class Movement(Posted):
    """Stock in (positive) or out. An undo repeats the reason with the other sign."""

    class Reason(models.TextChoices):
        OPENING = "opening", _("Opening stock")
        RECEIVED = "received", _("Received")
        SOLD = "sold", _("Sold")
        FOUND = "found", _("Found on the shelf")
        SOLD_EARLY = "sold_early", _("Sold before its delivery was entered")
        RETURNED = "returned", _("Returned by a customer")
        DAMAGED = "damaged", _("Damaged")
        EXPIRED = "expired", _("Expired")
        TAKEN_HOME = "taken_home", _("Taken home")
        SENT_BACK = "sent_back", _("Sent back to the supplier")
        COUNTED = "counted", _("Count difference")
        REPACKED = "repacked", _("Repacked")

    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="movements")
    product = models.ForeignKey(Product, models.RESTRICT, related_name="movements", db_index=False)
    batch = models.ForeignKey(Batch, models.RESTRICT, related_name="movements")
    reason = models.CharField(max_length=12, choices=Reason)
    quantity_milli = models.BigIntegerField()
    cost_paise = models.BigIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["product", "reason", "voucher"]), models.Index(fields=["product", "id"])]
        constraints = [models.CheckConstraint(condition=~Q(quantity_milli=0), name="movement_moves")]
