"""Opening and shrinking a picture that someone sent."""

from io import BytesIO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from store.errors import Refused

MOST_MEGABYTES, MOST_MEGAPIXELS = 10, 25
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")


def open_picture(picture: bytes, side: int) -> Image.Image:
    """Upright and as RGBA. `side` is the most pixels that the caller will use."""
    if len(picture) > MOST_MEGABYTES * 2**20:
        raise Refused(_("That picture is too large: the limit is {limit} MB.").format(limit=MOST_MEGABYTES))
    too_fine = Refused(_("That picture is too large: the limit is {limit} megapixels.").format(limit=MOST_MEGAPIXELS))
    try:
        image = Image.open(BytesIO(picture), formats=FORMATS)
        if image.width * image.height > MOST_MEGAPIXELS * 10**6:
            raise too_fine
        image.draft(None, (side, side))  # a JPEG decodes faster at a fraction of its size
        ImageOps.exif_transpose(image, in_place=True)
        return image.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_fine from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refused(_("I cannot read that as a picture. Send it as a photo, PNG, JPEG or WebP.")) from error


def shrunk(image: Image.Image, side: int, resample: Image.Resampling = Image.Resampling.BICUBIC) -> Image.Image:
    """No longer than `side`. Pillow's `thumbnail` would round a thin picture down to nothing."""
    scale = min(side / max(image.size), 1)
    width, height = (max(round(length * scale), 1) for length in image.size)
    return image.resize((width, height), resample, reducing_gap=2)
