"""Files that members send. They are fetched before the turn's first transaction, and kept for a day."""

from pathlib import PurePosixPath

from django.db import transaction
from django.utils.translation import gettext as _

from agentbot import photos
from agentbot.leases import Held
from agentbot.models import Update, Upload
from agentbot.telegram import client
from store.errors import Refused
from store.models import Member

MAX_BYTES = 20 * 1024 * 1024  # the most that Telegram hands a bot


def fetch(update: Update, member: Member, lease: Held) -> Upload:
    if kept := Upload.objects.filter(update=update).first():
        return kept
    file = update.file or {}
    if file.get("size", 0) > MAX_BYTES:
        raise Refused(_("That file is too large: the limit is 20 MB."))
    content = client.download(file["id"])
    barcode = ""
    if update.kind == Update.Kind.PHOTO:
        barcode = photos.barcode_in(content)
    with transaction.atomic():
        lease.renew()
        name = PurePosixPath(file.get("name", "")).name[-200:]
        return Upload.objects.create(member=member, update=update, name=name, content=content, barcode=barcode)


def latest_photo(member: Member) -> bytes:
    photo = member.uploads.filter(update__kind=Update.Kind.PHOTO).order_by("-pk").first()
    if not photo:
        raise Refused(_("Send me the picture first."))
    return bytes(photo.content)
