"""A shop's branding as documents use it: one colour, worked into shades that stay readable. Holds no Django."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO

from PIL import Image

GREEN, INK, WHITE, BLACK = "#14573f", "#1b2420", "#ffffff", "#000000"
READABLE, VISIBLE = 4.5, 2.0  # contrast ratios: WCAG's for text, and enough for a wide bar


@dataclass(frozen=True)
class Look:
    colour: str = GREEN
    logo: bytes = b""  # a PNG
    footer: str = ""

    @property
    def fill(self) -> str:
        """For bands and the cover. White, cream and pale greys would not show on paper, so they give way to ink."""
        levels = _levels(self.colour)
        return INK if max(levels) - min(levels) < 50 and contrast(self.colour, WHITE) < READABLE else self.colour

    @property
    def on_fill(self) -> str:
        return WHITE if contrast(self.fill, WHITE) >= READABLE else BLACK

    @property
    def text(self) -> str:
        """For headings and totals. A very light colour turns muddy when darkened this far."""
        return INK if contrast(self.fill, WHITE) < 1.6 else _darkened(self.fill, READABLE, self.tint)

    @property
    def bar(self) -> str:
        return _darkened(self.fill, VISIBLE, WHITE)

    @property
    def pale_bar(self) -> str:
        return _mixed(self.bar, WHITE, 0.55)

    @property
    def tint(self) -> str:
        return _mixed(self.fill, WHITE, 0.87)

    @property
    def wash(self) -> str:
        return _mixed(self.fill, WHITE, 0.945)

    @property
    def second(self) -> str:
        """A colour to set beside the shop's own: blue for a warm one, else amber."""
        red, _green, blue = _levels(self.fill)
        return "#3d6f96" if red > blue + 40 else "#d9912b"

    @property
    def logo_uri(self) -> str:
        return f"data:image/png;base64,{b64encode(self.logo).decode()}"

    def logo_within(self, width: float, height: float) -> tuple[float, float]:
        """The logo's largest size in that box, keeping its shape."""
        across, down = Image.open(BytesIO(self.logo)).size
        scale = min(width / across, height / down)
        return across * scale, down * scale


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _levels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _luminance(colour: str) -> float:
    shares = [level / 255 for level in _levels(colour)]
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _mixed(colour: str, other: str, share: float) -> str:
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(_levels(colour), _levels(other), strict=True)).hex()


def _darkened(colour: str, ratio: float, ground: str) -> str:
    shades = (_mixed(colour, BLACK, step / 25) for step in range(26))
    return next(shade for shade in shades if contrast(shade, ground) >= ratio)
