from django.db import models
from django.utils import timezone

from agentbot.models.inbox import Chat, Update
from store.models import Member


class Reply(models.Model):
    """One message to send. A chat's replies leave in the order of their ids."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="replies")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="replies")  # who may press its buttons
    update = models.ForeignKey(Update, models.CASCADE, null=True, related_name="replies")
    html = models.TextField(blank=True)  # Telegram's HTML: escaped text and <b>
    buttons = models.JSONField(default=list)  # agentbot.cards.Button rows
    documents = models.JSONField(default=list)  # what to render and attach when it is sent; one at most, but in email
    email = models.EmailField(blank=True)
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    unclear_sends = models.PositiveSmallIntegerField(default=0)  # that got no answer, and so may have arrived
    cut_sends = models.PositiveSmallIntegerField(default=0)  # whose outcome a crash or a full disk lost
    refused_since = models.DateTimeField(null=True)
    renderings = models.PositiveSmallIntegerField(default=0)  # of its document, begun and never finished
    error = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "replies"
        ordering = ["pk"]
        indexes = [models.Index(fields=["status", "chat"])]
