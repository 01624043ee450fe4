"""What the bot keeps between messages."""

from django.db import models
from django.utils import timezone

from agentbot.models.inbox import Update
from billing.models import Bill
from store.models import Member, Shop


class Question(models.Model):
    """Something a person must decide. Each option is an exact call, and one of them runs at most once."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="questions", db_index=False)
    update = models.ForeignKey(Update, models.CASCADE, related_name="questions")
    text = models.TextField()
    options = models.JSONField()  # agentbot.cards.Option rows
    topic = models.CharField(max_length=30, blank=True)  # the bill it holds up, if any
    rest = models.JSONField(default=list)  # the message's later calls, which wait for the answer
    hearsay = models.BooleanField(default=False)  # raised by a forward or a photo
    asked_at = models.DateTimeField(default=timezone.now)
    owners_only = models.BooleanField(default=False)
    answered_by = models.BigIntegerField(null=True)  # the update
    answered_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["answered_at", "member"]), models.Index(fields=["member", "asked_at"])]


class InHand(models.Model):
    """The bill that "add" and "done" mean. It stays so once finished, or a second "done" would finish another."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="in_hand")
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="+")


class Note(models.Model):
    """A standing wish that code cannot apply, so the model is reminded of it."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="notes")
    text = models.CharField(max_length=200)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
