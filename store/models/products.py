from datetime import date

from django.db import models
from django.db.models import F, Q

from store import units
from store.models.shops import Shop
from store.models.vouchers import Posted, Voucher


class Product(models.Model):
    """Prices are those of the newest packs, per unit and including GST. None is unknown."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="products")
    name = models.CharField(max_length=150)
    key = models.CharField(max_length=250)
    unit = models.CharField(max_length=5, choices=[(unit, unit) for unit in units.UNITS], default=units.PIECE)
    price_paise = models.PositiveBigIntegerField(null=True)
    mrp_paise = models.PositiveBigIntegerField(null=True)
    cost_paise = models.PositiveBigIntegerField(null=True)
    loss_approved = models.BooleanField(default=False)  # an owner agreed to this price at this cost
    hsn = models.CharField("HSN", max_length=8, blank=True)
    taxed_on_mrp = models.BooleanField(default=False)  # tobacco and pan masala
    barcode = models.CharField(max_length=32, blank=True)
    carton_milli = models.PositiveBigIntegerField(null=True)
    reorder_milli = models.PositiveBigIntegerField(null=True)
    stock_milli = models.BigIntegerField(default=0)
    archived = models.BooleanField(default=False)
    # True while its imported stock is in doubt; False once counted or received, so that it is not doubted again.
    needs_count = models.BooleanField(null=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop", "key"], name="no_duplicate_product"),
            models.UniqueConstraint(fields=["shop", "barcode"], condition=~Q(barcode=""), name="no_duplicate_barcode"),
            models.CheckConstraint(condition=Q(stock_milli__gte=0), name="stock_never_negative"),
            models.CheckConstraint(condition=Q(price_paise__lte=F("mrp_paise")), name="price_within_mrp"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_loose(self) -> bool:
        return self.unit != units.PIECE

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"

    def rate_on(self, day: date) -> int | None:
        """The GST rate in basis points. Prefetch `rates` when asking for many products."""
        started = [rate for rate in self.rates.all() if rate.starts_on <= day]
        return max(started, key=lambda rate: rate.starts_on).rate_bp if started else None


class CatalogueLog(models.Model):
    """The catalogue's last few editions, oldest first, each as [edition, ids of the products that it changed]."""

    shop = models.OneToOneField(Shop, models.CASCADE, related_name="catalogue_log")
    editions = models.JSONField(default=list)


class TaxRate(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="rates", db_index=False)
    rate_bp = models.PositiveIntegerField()
    starts_on = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["product", "starts_on"], name="one_rate_a_day")]


class PriceChange(Posted):
    """`before` and `after` hold a product's price_paise, mrp_paise and cost_paise."""

    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="price_changes")
    product = models.ForeignKey(Product, models.RESTRICT, related_name="price_changes")
    before = models.JSONField()
    after = models.JSONField()
    same_packs = models.BooleanField(default=True)  # it corrected the packs on the shelf, rather than bringing new ones
    other_batches = models.JSONField(default=list)  # those that had the new MRP already, which an undo leaves alone


class Alias(models.Model):
    """A shop's own word for a product, or its default among several."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="aliases")
    phrase = models.CharField(max_length=100)
    key = models.CharField(max_length=250)
    product = models.ForeignKey(Product, models.CASCADE, related_name="aliases")

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_meaning_an_alias")]

    def __str__(self) -> str:
        return self.phrase
