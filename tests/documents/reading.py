"""Reading a PDF as its receiver would."""

import shutil
import subprocess
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pypdfium2
import pytest
import zxingcpp
from pypdf import PdfReader

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")


def pages(document):
    return PdfReader(BytesIO(document)).pages


def words(document):
    return " ".join(word for page in pages(document) for word in page.extract_text().split())


def poppler(*command, document):
    return subprocess.run(command, input=document, capture_output=True, check=True).stdout


def seen(document):
    """The first page, at 144 dots an inch."""
    with pypdfium2.PdfDocument(document) as opened:
        return opened[0].render(scale=2).to_pil().convert("RGB")


def scanned(document):
    link = zxingcpp.read_barcode(seen(document)).text
    assert link.startswith("upi://pay?")
    return parse_qs(urlsplit(link).query)
