"""What the bot keeps between messages."""

from django.db import models

from agentbot.models.inbox import Update
from store.models import Member, Shop


class Question(models.Model):
    """Something a person must decide. Each option is an exact call, and one of them runs at most once."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="questions")
    update = models.ForeignKey(Update, models.CASCADE, related_name="questions")
    text = models.TextField()
    options = models.JSONField()  # agentbot.cards.Option rows
    topic = models.CharField(max_length=30, blank=True)  # the bill it holds up, if any
    owners_only = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
    answered_at = models.DateTimeField(null=True)


class Note(models.Model):
    """A standing wish that code cannot apply, so the model is reminded of it."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="notes")
    text = models.CharField(max_length=200)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
