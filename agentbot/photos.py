"""Reading a photo: its barcode here, and a smaller copy for the model."""

import base64
from io import BytesIO

from PIL import Image
lazy import zxingcpp

from store.pictures import open_picture, shrunk

MODEL_SIDE = 1600  # enough to read a printed invoice
SCANNED_SIDE = 10_000  # past any camera's, and within what the barcode reader takes


def barcode_in(content: bytes) -> str:
    """A product's code only: the other kinds are found on invoices and payment stands."""
    found = zxingcpp.read_barcodes(_flat(content, SCANNED_SIDE), formats=zxingcpp.BarcodeFormats(zxingcpp.EANUPC))
    return found[0].text if len(found) == 1 else ""


def as_data_url(content: bytes) -> str:
    picture, copy = _flat(content, MODEL_SIDE), BytesIO()
    picture.save(copy, "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(copy.getvalue()).decode()


def _flat(content: bytes, side: int) -> Image.Image:
    picture = shrunk(open_picture(content, MODEL_SIDE), side)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
