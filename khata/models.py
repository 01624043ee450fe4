from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from store.models import Posted, Shop, Voucher


class Mode(models.TextChoices):
    """How money changes hands. The first three are also kinds of account."""

    CASH = "cash", _("Cash")
    UPI = "upi", _("UPI")
    CARD = "card", _("Card")
    KHATA = "khata", _("Khata")


class Party(models.Model):
    class Kind(models.TextChoices):
        CUSTOMER = "customer", _("Customer")
        SUPPLIER = "supplier", _("Supplier")

    class Language(models.TextChoices):
        ENGLISH = "english"
        HINDI = "hindi"
        HINGLISH = "hinglish"
        TAMIL = "tamil"

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="parties")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.CUSTOMER)
    name = models.CharField(max_length=100)
    key = models.CharField(max_length=250)
    nicknames = models.JSONField(default=list)
    phone = models.CharField(max_length=10, blank=True)
    gstin = models.CharField("GSTIN", max_length=15, blank=True)
    address = models.CharField(max_length=250, blank=True)
    state = models.CharField(max_length=2, blank=True)
    credit_limit_paise = models.PositiveBigIntegerField(null=True)
    promised_on = models.DateField(null=True)  # when they said they would pay; a payment clears it
    language = models.CharField(max_length=8, choices=Language, default=Language.ENGLISH)  # of their reminders
    # A merged duplicate keeps its account and entries; they are read as part of this one's khata.
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, related_name="duplicates")

    class Meta:
        verbose_name_plural = "parties"
        constraints = [
            models.UniqueConstraint(
                fields=["shop", "kind", "key"], condition=Q(merged_into=None), name="no_duplicate_party"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def survivor(self) -> Party:
        """Itself or, once merged, the khata that it became part of."""
        return self.merged_into or self

    @property
    def is_supplier(self) -> bool:
        return self.kind == self.Kind.SUPPLIER

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"


class Account(models.Model):
    """Its balance is what came in less what went out: for a party, what they owe the shop."""

    class Kind(models.TextChoices):
        CASH = "cash", _("Cash")
        UPI = "upi", _("Bank and UPI")
        CARD = "card", _("Card")
        SALES = "sales", _("Sales")
        UNBILLED = "unbilled", _("Credit given without a bill")
        PURCHASES = "purchases", _("Purchases")
        EXPENSES = "expenses", _("Expenses")
        OWNER = "owner", _("Owner")
        OPENING = "opening", _("Opening balances")
        DIFFERENCE = "difference", _("Cash difference")
        WRITTEN_OFF = "written_off", _("Written off")
        PARTY = "party", _("Customer or supplier")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="accounts")
    kind = models.CharField(max_length=12, choices=Kind)
    party = models.OneToOneField(Party, models.CASCADE, null=True)
    balance_paise = models.BigIntegerField(default=0)  # moved by each transfer, and checked by `audit`

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop", "kind"], condition=Q(party=None), name="one_account_a_kind"),
            models.CheckConstraint(
                condition=Q(kind="party", party__isnull=False) | (~Q(kind="party") & Q(party=None)),
                name="party_account_has_party",
            ),
        ]

    def __str__(self) -> str:
        return self.party.name if self.party else self.get_kind_display()


class Transfer(Posted):
    voucher = models.ForeignKey(Voucher, models.CASCADE, related_name="transfers")
    day = models.DateField()  # its voucher's, so that an account's recent days can be read without the rest
    source = models.ForeignKey(Account, models.RESTRICT, related_name="outgoing", db_index=False)
    target = models.ForeignKey(Account, models.RESTRICT, related_name="incoming", db_index=False)
    amount_paise = models.PositiveBigIntegerField()
    # Who paid or was paid, even when their khata is not touched: the cash limit is per person.
    party = models.ForeignKey(Party, models.RESTRICT, null=True, related_name="transfers", db_index=False)
    reference = models.CharField(max_length=60, blank=True)

    class Meta:
        indexes = [models.Index(fields=[side, "day"]) for side in ("source", "target", "party")]
        constraints = [
            models.CheckConstraint(condition=Q(amount_paise__gt=0), name="transfer_is_positive"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="transfer_goes_somewhere"),
        ]

    @property
    def mode(self) -> Mode:
        """How it was paid: by the till account it touches, or else on khata."""
        tills = [kind for kind in (self.target.kind, self.source.kind) if kind in Mode.values]
        return Mode(tills[0]) if tills else Mode.KHATA
