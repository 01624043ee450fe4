from django.db import models
from django.utils.translation import gettext_lazy as _

from agentbot.models.inbox import Chat
from khata.models import Party
from store.models import Shop


class Schedule(models.Model):
    """A report that arrives by itself, at a time in India."""

    class Report(models.TextChoices):
        DECK = "deck", _("Sales deck")
        SUMMARY = "summary", _("Sales summary")
        KHATA = "khata", _("Khata reminders")
        LOW_STOCK = "low_stock", _("Low stock")
        EXPIRY = "expiry", _("Expiry alert")
        PACK = "pack", _("Accountant's pack")

    class Every(models.TextChoices):
        DAY = "day"
        WEEK = "week"
        MONTH = "month"

    class State(models.TextChoices):
        ON = "on"
        PAUSED = "paused"
        CANCELLED = "cancelled"  # kept, or a default would come back

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="schedules")
    report = models.CharField(max_length=9, choices=Report)
    every = models.CharField(max_length=5, choices=Every)
    day = models.PositiveSmallIntegerField(default=1)  # of the week, from Monday as 1, or of the month
    at = models.TimeField()
    by_chat = models.BooleanField(default=True)
    email = models.EmailField(blank=True)
    state = models.CharField(max_length=9, choices=State, default=State.ON)
    next_due = models.DateTimeField(db_index=True)
    last_period = models.CharField(max_length=21, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["shop", "report"], name="one_schedule_a_report")]


class Subscription(models.Model):
    """A customer who hears of their own khata from the bot. Until they open the link, it is only an offer."""

    party = models.OneToOneField(Party, models.CASCADE, related_name="subscription")
    code_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    chat = models.ForeignKey(Chat, models.CASCADE, null=True, related_name="subscriptions")
