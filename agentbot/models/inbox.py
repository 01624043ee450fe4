"""Everything that came in, and how far its turn has got."""

from datetime import timedelta
from functools import cached_property

from django.db import models
from django.utils import timezone

from store.models import Member, Shop


class Chat(models.Model):
    class Channel(models.TextChoices):
        TELEGRAM = "telegram"
        TERMINAL = "terminal"
        COUNTER = "counter"  # the admin's counter page
        EMAIL = "email"  # outward only

    channel = models.CharField(max_length=10, choices=Channel)
    address = models.BigIntegerField()  # Telegram's chat id; the shop's id for email; else the member's
    blocked = models.BooleanField(default=False)  # Telegram refuses it, so it is sent only answers
    missed_a_reply = models.BooleanField(default=False)  # and has not been told so yet

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "address"], name="one_chat_an_address")]

    def __str__(self) -> str:
        return f"{self.channel} {self.address}"


class Lease(models.Model):
    """The right to do one job for one chat, until it expires."""

    class Job(models.TextChoices):
        TURNS = "turns"
        SENDING = "sending"

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="leases", db_index=False)
    job = models.CharField(max_length=7, choices=Job)
    token = models.UUIDField(null=True)
    until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "job"], name="one_lease_a_job")]


class Update(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text"
        TAP = "tap"
        EDIT = "edit"
        GROUP = "group"
        PHOTO = "photo"
        FILE = "file"
        VOICE = "voice"
        FLOOD = "flood"  # the first of a minute's that was one too many
        OTHER = "other"  # a sticker, a video, a location

    key = models.CharField(max_length=64, unique=True)  # what makes a redelivery harmless
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="updates", db_index=False)
    kind = models.CharField(max_length=5, choices=Kind)
    text = models.TextField(blank=True)  # for a tap, the button's data and then its label
    file = models.JSONField(null=True)  # Telegram's id for it, and its name and size
    message_id = models.BigIntegerField(null=True)  # Telegram's, which an edit repeats
    album = models.CharField(max_length=40, blank=True)
    # The rest of an album or a long paste, or a forward's comment, is answered in the first part's turn.
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    forwarded = models.BooleanField(default=False)
    sender_id = models.BigIntegerField(null=True)  # the Telegram account
    sender_name = models.CharField(max_length=130, blank=True)
    sent_at = models.DateTimeField(default=timezone.now)  # by Telegram's clock: a backlog arrives all at once
    received_at = models.DateTimeField(default=timezone.now)

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="updates")
    # The shop as the model was told it, kept so that a resumed turn sees the same.
    briefing = models.TextField(blank=True)
    starts_afresh = models.BooleanField(default=False)
    stalled = models.BooleanField(default=False)  # it ended for want of a model, and Retry can resume it
    attempts = models.PositiveSmallIntegerField(default=0)
    done_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "message"
        indexes = [models.Index(fields=["done_at", "chat"]), models.Index(fields=["chat", "id"])]

    def __str__(self) -> str:
        return self.text[:60] or self.kind

    @cached_property
    def with_parts(self) -> list[Update]:
        return [self, *sorted(self.parts.all(), key=lambda part: part.pk)]

    @property
    def is_late(self) -> bool:
        """Telegram keeps a message for a day, so any longer gap is a wrong clock."""
        return timedelta(minutes=5) < self.received_at - self.sent_at < timedelta(days=1)

    @property
    def is_hearsay(self) -> bool:
        """Whether it holds words that the member did not write, which must never post anything unasked."""
        return any(part.forwarded or part.kind == self.Kind.PHOTO for part in self.with_parts)


class Upload(models.Model):
    """A file that a member sent, kept for a day so that a later tap can use it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="uploads")
    update = models.OneToOneField(Update, models.CASCADE, null=True, related_name="upload")
    name = models.CharField(max_length=200)
    content = models.BinaryField()
    barcode = models.CharField(max_length=14, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Step(models.Model):
    """One model response, saved before any of its calls runs."""

    update = models.ForeignKey(Update, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveSmallIntegerField()
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(default=timezone.localdate)
    model = models.CharField(max_length=200)
    message = models.JSONField()
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["shop", "day"])]
        constraints = [models.UniqueConstraint(fields=["update", "number"], name="one_response_a_step")]


class Call(models.Model):
    """A tool call that has run. It commits with its effect, so its key is what stops a second one."""

    class Status(models.TextChoices):
        DONE = "done"
        ASKED = "asked"
        WAITING = "waiting"  # it asked, or follows a call that did, and the rest will run on the answer
        REFUSED = "refused"
        REPEATED = "repeated"
        MALFORMED = "malformed"
        SKIPPED = "skipped"

    update = models.ForeignKey(Update, models.CASCADE, related_name="calls", db_index=False)
    step = models.PositiveSmallIntegerField()  # 0 for a button or a slash command
    position = models.PositiveSmallIntegerField()
    tool = models.CharField(max_length=64)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=9, choices=Status)
    last = models.BooleanField(default=False)
    changed = models.BooleanField(default=False)
    result = models.TextField()
    cards = models.JSONField(default=list)
    posted = models.BooleanField(default=False)  # its cards are in the outbox

    class Meta:
        ordering = ["step", "position"]
        constraints = [models.UniqueConstraint(fields=["update", "step", "position"], name="one_effect_a_call")]
