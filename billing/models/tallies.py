"""Running totals of what was sold, so that a long report need not read every invoice. `audit` checks them."""

from django.db import models

from store.models import Product, Shop


class DayTally(models.Model):
    """A day's invoices, net of credit notes and without cancelled ones."""

    FIGURES = (
        "bills", "total_paise", "returns_paise", "tax_paise", "cash_paise", "upi_paise", "card_paise", "khata_paise",
    )  # fmt: skip

    shop = models.ForeignKey(Shop, models.CASCADE, db_index=False)
    day = models.DateField()
    bills = models.IntegerField()
    total_paise = models.BigIntegerField()
    returns_paise = models.BigIntegerField()
    tax_paise = models.BigIntegerField()
    # The total again, by how it was paid.
    cash_paise = models.BigIntegerField()
    upi_paise = models.BigIntegerField()
    card_paise = models.BigIntegerField()
    khata_paise = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "day"], name="one_tally_a_day")]


class ProductTally(models.Model):
    """The same for one product's lines in a calendar month."""

    FIGURES = ("quantity_milli", "amount_paise", "margin_paise", "uncosted_paise")

    shop = models.ForeignKey(Shop, models.CASCADE, db_index=False)
    month = models.DateField()  # its first day
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    quantity_milli = models.BigIntegerField()
    amount_paise = models.BigIntegerField()
    margin_paise = models.BigIntegerField()  # on the sales whose cost is known
    uncosted_paise = models.BigIntegerField()  # the sales whose cost is not

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "month", "product"], name="one_tally_a_month")]
