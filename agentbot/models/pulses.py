from django.db import models


class Pulse(models.Model):
    """When a part of the installation was last known to work, for the health check."""

    class Part(models.TextChoices):
        TELEGRAM = "telegram"
        BEAT = "beat"
        DOCUMENTS = "documents"

    part = models.CharField(max_length=10, choices=Part, primary_key=True)
    at = models.DateTimeField()
    trouble = models.CharField(max_length=200, blank=True)
