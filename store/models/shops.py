import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Shop(models.Model):
    class Scheme(models.TextChoices):
        UNREGISTERED = "unregistered", _("Unregistered")
        REGULAR = "regular", _("Regular GST")
        COMPOSITION = "composition", _("Composition")

    name = models.CharField(max_length=100, blank=True)  # blank until a new owner has answered
    is_demo = models.BooleanField(default=False)
    address = models.CharField(max_length=250, blank=True)
    phone = models.CharField(max_length=10, blank=True)
    state = models.CharField(max_length=2, blank=True)
    gstin = models.CharField("GSTIN", max_length=15, blank=True)
    scheme = models.CharField(max_length=12, choices=Scheme, default=Scheme.UNREGISTERED)
    upi_id = models.CharField("UPI id", max_length=100, blank=True)

    default_payment = models.CharField(max_length=5, default="cash")
    payment_finishes_bill = models.BooleanField(default=False)
    staff_discount_bp = models.PositiveIntegerField(default=1000)

    # The drawer's shift, from one close to the next.
    shift = models.PositiveIntegerField(default=1)
    # Random, not counted, so that a rolled-back change can never be mistaken for a later one.
    catalogue_edition = models.UUIDField(default=uuid.uuid4)
    people_edition = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_demo"], condition=Q(is_demo=True), name="one_demo_shop"),
            models.CheckConstraint(
                condition=Q(scheme="unregistered", gstin="") | (~Q(scheme="unregistered") & ~Q(gstin="")),
                name="registered_shop_has_gstin",
            ),
        ]

    def __str__(self) -> str:
        return self.name or str(_("My shop"))

    @property
    def charges_gst(self) -> bool:
        return self.scheme == self.Scheme.REGULAR


class Branding(models.Model):
    """How a shop's documents look. Apart from the shop, whose row is read on every write."""

    shop = models.OneToOneField(Shop, models.CASCADE, related_name="branding")
    logo = models.BinaryField(blank=True, default=b"")  # a small PNG that we encoded ourselves
    colour = models.CharField(max_length=7, blank=True)  # #rrggbb
    footer = models.CharField(max_length=200, blank=True)


class Member(models.Model):
    """Someone who works the books. The member with no Telegram account is whoever has the machine."""

    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        STAFF = "staff", _("Staff")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="members")
    name = models.CharField(max_length=100)
    role = models.CharField(max_length=5, choices=Role)
    telegram_id = models.BigIntegerField(null=True, blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    language = models.CharField(max_length=8, default="en")
    language_is_fixed = models.BooleanField(default=False)  # asked for, so it no longer follows what they write
    active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["telegram_id"], condition=Q(active=True), name="one_shop_at_a_time")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def reference(self) -> str:
        return f"id:{self.pk}"

    @property
    def is_owner(self) -> bool:
        return self.role == self.Role.OWNER


class Invite(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, null=True)  # none: whoever uses it owns a new shop
    role = models.CharField(max_length=5, choices=Member.Role)
    at_start_up = models.BooleanField(default=False)
    code_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
