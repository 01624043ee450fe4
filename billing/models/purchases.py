from django.db import models

from khata.models import Party
from store.models import Posted, Product, Shop, Voucher


class Purchase(Posted):
    """A supplier's invoice or, with `sign` -1, goods sent back. What was paid is its voucher's transfers."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="purchases", db_index=False)
    voucher = models.OneToOneField(Voucher, models.CASCADE, related_name="purchase")
    sign = models.SmallIntegerField(default=1)
    supplier = models.ForeignKey(Party, models.RESTRICT, null=True, related_name="purchases")
    number = models.CharField(max_length=40, blank=True)
    total_paise = models.PositiveBigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["shop", "number"])]

    def __str__(self) -> str:
        return self.number or self.voucher.summary


class PurchaseLine(Posted):
    purchase = models.ForeignKey(Purchase, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.RESTRICT, related_name="purchase_lines")
    quantity_milli = models.PositiveBigIntegerField()  # free packs included
    free_milli = models.PositiveBigIntegerField(default=0)
    # After discount and with GST. None where only the invoice's total was given.
    amount_paise = models.PositiveBigIntegerField(null=True)
    rate_bp = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
