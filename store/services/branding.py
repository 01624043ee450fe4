"""A shop's logo, colour and footer."""

import re
from io import BytesIO
from itertools import product

from django.utils.translation import gettext as _
from PIL import Image, ImageChops, ImageColor, ImageStat

from store.books import Actor, open_books
from store.checks import check_text
from store.errors import Refused
from store.models import Branding
from store.pictures import open_picture, shrunk

LOGO_PIXELS = 600  # on its longer side: 300 dots an inch at the widest that it prints
NOISE = 24  # of 255: how far a JPEG or a scan strays from an even colour

# Names that shopkeepers use and CSS lacks.
_COLOURS = {
    "saffron": "#ff9933", "kesari": "#ff9933", "kesariya": "#ff9933", "bhagwa": "#ff7722", "mustard": "#e1ad01",
    "turmeric": "#e3a008", "haldi": "#e3a008", "mehendi": "#6b7a1e", "peacockblue": "#005f73", "navyblue": "#000080",
    "bottlegreen": "#006a4e", "parrotgreen": "#4cbb17", "ranipink": "#e3257b", "golden": "#d4a017", "cream": "#fffdd0",
}  # fmt: skip


def set_branding(
    actor: Actor, *, logo: bytes | None = None, colour: str | None = None, footer: str | None = None
) -> Branding:
    """None leaves a part as it is; an empty one clears it. The logo is what `read_logo` returned."""
    actor.must_own(_("change how the shop's documents look"))
    with open_books(actor) as shop:
        branding, _new = Branding.objects.get_or_create(shop=shop)
        if logo is not None:
            branding.logo = logo and _check_logo(logo)
        if colour is not None:
            branding.colour = colour.strip() and _check_colour(colour)
        if footer is not None:
            branding.footer = check_text(footer, _("The footer"), 200)
        branding.save()
        return branding


def read_logo(picture: bytes) -> bytes:
    """Upright, trimmed and small, as a PNG with none of the original's metadata. Slow: call it with no lock held."""
    image = shrunk(open_picture(picture, 2 * LOGO_PIXELS), 2 * LOGO_PIXELS)
    image = shrunk(_trimmed(_on_paper(image)), LOGO_PIXELS, Image.Resampling.LANCZOS)
    image.info.clear()
    file = BytesIO()
    image.quantize(256, Image.Quantize.MEDIANCUT).save(file, "PNG")
    return file.getvalue()


def _on_paper(image: Image.Image) -> Image.Image:
    """Fill what is transparent: with white or, behind a white mark that would vanish, with near black."""
    alpha = image.getchannel("A")
    seen = ImageStat.Stat(image.convert("L"), alpha)
    vanishes = seen.count[0] and seen.mean[0] > 240 and ImageStat.Stat(alpha).mean[0] < 230
    return Image.alpha_composite(Image.new("RGBA", image.size, "#222" if vanishes else "white"), image).convert("RGB")


def _trimmed(image: Image.Image) -> Image.Image:
    """Without its border, if one colour runs all the way round."""
    ground = image.crop((0, 0, 1, 1))
    marks = ImageChops.difference(image, ground.resize(image.size)).point(lambda level: 255 * (level > NOISE))
    box, white = marks.getbbox(), min(ground.tobytes()) >= 255 - NOISE
    if white and not box:
        raise Refused(_("That picture is blank."))
    corners = product((0, image.width - 1), (0, image.height - 1))
    if not box or any(marks.getpixel(corner) != (0, 0, 0) for corner in corners):
        return image
    if white:
        return image.crop(box)
    left, top, right, bottom = box
    # A coloured ground is part of the logo, so the mark keeps a margin of it.
    margin = max(min(right - left, bottom - top) // 4, 2)
    return image.crop(
        (
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, image.width),
            min(bottom + margin, image.height),
        )
    )


def _check_logo(logo: bytes) -> bytes:
    try:
        if max(Image.open(BytesIO(logo), formats=["PNG"]).size) <= LOGO_PIXELS:
            return logo
    except OSError:
        pass
    raise ValueError("A logo goes through read_logo before it is stored.")


def _check_colour(said: str) -> str:
    name = re.sub(r"[\s#-]", "", said.casefold())
    code = _COLOURS.get(name) or (f"#{name}" if re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", name) else name)
    if not code.startswith("#") and code not in ImageColor.colormap:
        problem = _("“{text}” is not a colour I know. Give an English name such as maroon, or a code such as #800000.")
        raise Refused(problem.format(text=said[:40]))
    return "#" + bytes(ImageColor.getrgb(code)).hex()
