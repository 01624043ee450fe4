"""Invoices and credit notes: snapshots that no later change to a shop, buyer or product alters."""

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from billing.models.bills import Bill
from khata.models import Party
from store.gst import Split
from store.models import Posted, Product, Shop, Voucher


class Taxed(Posted):
    """Amounts are positive on credit notes too; `sign` says which way they count. UTGST is held as SGST."""

    shop = models.ForeignKey(Shop, models.CASCADE, db_index=False)
    day = models.DateField()
    sign = models.SmallIntegerField(default=1)
    taxable_paise = models.BigIntegerField()  # includes exempt goods, and the whole price where no tax is charged
    cgst_paise = models.BigIntegerField(default=0)
    sgst_paise = models.BigIntegerField(default=0)
    igst_paise = models.BigIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def split(self) -> Split:
        return Split(self.taxable_paise, self.cgst_paise, self.sgst_paise, self.igst_paise)

    @split.setter
    def split(self, parts: Split) -> None:
        self.taxable_paise, self.cgst_paise = parts.taxable, parts.cgst
        self.sgst_paise, self.igst_paise = parts.sgst, parts.igst


_PARTS = F("taxable_paise") + F("cgst_paise") + F("sgst_paise") + F("igst_paise")


class Invoice(Taxed):
    """Cancelled when its voucher is reversed. Its payments are its voucher's transfers."""

    class Title(models.TextChoices):
        TAX_INVOICE = "tax_invoice", _("Tax Invoice")
        BILL_OF_SUPPLY = "bill_of_supply", _("Bill of Supply")
        MIXED = "mixed", _("Invoice-cum-Bill of Supply")
        BILL = "bill", _("Bill")
        CREDIT_NOTE = "credit_note", _("Credit Note")

    voucher = models.OneToOneField(Voucher, models.CASCADE, related_name="invoice")
    bill = models.OneToOneField(Bill, models.RESTRICT, null=True, related_name="invoice")
    original = models.ForeignKey("self", models.RESTRICT, null=True, related_name="credit_notes")
    number = models.CharField(max_length=16)
    title = models.CharField(max_length=14, choices=Title)

    scheme = models.CharField(max_length=12, choices=Shop.Scheme)
    seller_name = models.CharField(max_length=100)
    seller_address = models.CharField(max_length=250, blank=True)
    seller_phone = models.CharField(max_length=10, blank=True)
    seller_gstin = models.CharField(max_length=15, blank=True)
    seller_state = models.CharField(max_length=2, blank=True)
    party = models.ForeignKey(Party, models.RESTRICT, null=True, related_name="invoices", db_index=False)
    buyer_name = models.CharField(max_length=100, blank=True)
    buyer_address = models.CharField(max_length=250, blank=True)
    buyer_gstin = models.CharField(max_length=15, blank=True)
    place_of_supply = models.CharField(max_length=2, blank=True)

    round_off_paise = models.BigIntegerField(default=0)
    total_paise = models.PositiveBigIntegerField()
    change_paise = models.PositiveBigIntegerField(default=0)  # handed back, so it is in no transfer

    class Meta:
        indexes = [models.Index(fields=["shop", "day"]), models.Index(fields=["party", "day"])]
        constraints = [
            models.UniqueConstraint(fields=["shop", "number"], name="invoice_number_once"),
            models.CheckConstraint(condition=Q(cgst_paise=F("sgst_paise")), name="invoice_halves_equal"),
            models.CheckConstraint(condition=Q(total_paise=_PARTS + F("round_off_paise")), name="invoice_adds_up"),
        ]

    def __str__(self) -> str:
        return self.number

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"

    @property
    def is_cancelled(self) -> bool:
        return self.voucher.is_reversed

    @property
    def is_interstate(self) -> bool:
        return self.scheme == Shop.Scheme.REGULAR and self.place_of_supply != self.seller_state


class InvoiceLine(Taxed):
    invoice = models.ForeignKey(Invoice, models.CASCADE, related_name="lines")
    original = models.ForeignKey("self", models.RESTRICT, null=True, related_name="returns")
    product = models.ForeignKey(Product, models.RESTRICT, related_name="invoice_lines", db_index=False)
    name = models.CharField(max_length=150)
    hsn = models.CharField("HSN", max_length=8, blank=True)
    unit = models.CharField(max_length=5)
    quantity_milli = models.PositiveBigIntegerField()
    price_paise = models.PositiveBigIntegerField()
    mrp_paise = models.PositiveBigIntegerField(null=True)
    discount_paise = models.BigIntegerField(default=0)  # its own, and its share of the bill's
    amount_paise = models.PositiveBigIntegerField()  # after discounts, including GST
    rate_bp = models.PositiveIntegerField(null=True)  # none where the shop charges no GST
    exempt = models.BooleanField(null=True)  # kept under every scheme, for CMP-08
    taxed_on_mrp = models.BooleanField(default=False)
    # Net of the GST that a regular dealer claims back, so margin is taxable less cost. None is unknown.
    cost_paise = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["shop", "day"]), models.Index(fields=["product", "day"])]
        constraints = [
            models.CheckConstraint(condition=Q(cgst_paise=F("sgst_paise")), name="line_halves_equal"),
            models.CheckConstraint(condition=Q(amount_paise=_PARTS), name="line_adds_up"),
        ]
