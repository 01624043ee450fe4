"""Files that members send. They are fetched before the turn's first transaction, and kept for a day."""

from itertools import accumulate
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from agentbot import photos
from agentbot.cards import Arguments
from agentbot.leases import Held
from agentbot.models import Update, Upload
from agentbot.telegram import client
from store import pictures
from store.checks import printable
from store.errors import Refused
from store.importing import sheets
from store.models import Member

KEPT_MEGABYTES = 200  # for each member; well over one album of the largest pictures


def fetch(update: Update, member: Member, lease: Held) -> Upload:
    if kept := Upload.objects.filter(update=update).first():
        return kept
    file, is_photo = update.file or {}, update.kind == Update.Kind.PHOTO
    content = download(file, pictures.MOST_MEGABYTES if is_photo else sheets.MAX_MEGABYTES)
    barcode = photos.barcode_in(content) if is_photo else ""
    with transaction.atomic():
        lease.renew()
        return keep(member, file.get("name", ""), content, update=update, barcode=barcode)


def download(file: Arguments, megabytes: int) -> bytes:
    """Refused by its stated size before it is fetched, and by its real one after: Telegram need not state it."""
    most = megabytes * 2**20
    if file.get("size", 0) > most or len(content := client.download(file["id"])) > most:
        raise Refused(_("That file is too large: the limit is {size} MB.").format(size=megabytes))
    return content


def keep(member: Member, name: str, content: bytes, *, update: Update | None = None, barcode: str = "") -> Upload:
    """The member's oldest files make way, so that nobody can fill the disk."""
    name = PurePosixPath(printable(name)).name[-200:]
    upload = Upload.objects.create(member=member, update=update, name=name, content=content, barcode=barcode)
    sizes = dict(member.uploads.order_by("-pk").values_list("pk", Length("content")))
    totals = zip(sizes, accumulate(sizes.values()), strict=True)
    if too_old := next((pk for pk, total in totals if total > KEPT_MEGABYTES * 2**20), None):
        member.uploads.filter(pk__lte=too_old).delete()
    return upload


def latest_photo(member: Member) -> bytes:
    photo = member.uploads.filter(update__kind=Update.Kind.PHOTO).order_by("-pk").first()
    if not photo:
        raise Refused(_("Send me the picture first."))
    return bytes(photo.content)
