"""HTML in, PDF out. Holds no Django, so that a child process can run it."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from PIL import ImageFile

from store.errors import Refused

# A receipt is laid out on a very long page, which is then cut at the element with this id.
TEAR_OFF = "tear-off"
NO_PANGO = (
    "PDFs need Pango, which is not installed. Run: "
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fontconfig fonts-noto-core "
    "(on a Mac: brew install pango)"
)
MOST_PICTURES = 30  # entries in WeasyPrint's cache, of which a logo takes three

_INDIAN_SCRIPT = re.compile("[\u0900-\u0d7f]")
_one_at_a_time = Lock()  # Pango's font map is not safe to share between threads


def render_pdf(html: str) -> bytes:
    with _one_at_a_time:
        document = _press()(html)
        last = document.pages[-1]
        if TEAR_OFF in last.anchors:
            last.height = last.anchors[TEAR_OFF][1]
        return document.write_pdf()


def warm_up() -> None:
    """Pay for the imports and fonts now, so that the first invoice does not."""
    render_pdf(_beside("rehearsal.html"))


def _beside(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@cache
def _press() -> Callable[[str], Any]:
    """What lays out a page of HTML."""
    try:
        # Deferred: the import takes about a second, and fails without Pango.
        import weasyprint
        from weasyprint.draw import text as drawing
        from weasyprint.text.fonts import FontConfiguration
    except OSError as missing:
        raise Refused(NO_PANGO) from missing
    ImageFile.LOAD_TRUNCATED_IMAGES = False  # the import turns it on for all, and half a logo would pass as whole
    drawing.draw_first_line = _spelt_out(drawing.draw_first_line)
    fonts = FontConfiguration()
    inline_only = weasyprint.URLFetcher(allowed_protocols=("data",))  # the logo comes inside the page
    tags, paper = (weasyprint.CSS(string=_beside(name), font_config=fonts) for name in ("tags.css", "paper.css"))
    pictures: dict[str, object] = {}  # a logo's address is its content, so a kept one is never out of date

    def lay_out(html: str) -> Any:
        if len(pictures) >= MOST_PICTURES:
            pictures.clear()
        page = weasyprint.HTML(string=html, url_fetcher=inline_only)
        page._ua_stylesheets = lambda forms: [tags]
        return page.render(fonts, stylesheets=[paper], cache=pictures)

    return lay_out


def _spelt_out(draw_line: Callable[..., Any]) -> Callable[..., Any]:
    """Give a line in an Indian script its ActualText, which WeasyPrint has no option for.

    These scripts reorder and fuse letters, so text rebuilt from the glyphs copies शर्मा as शमार्मा.
    """

    def draw(stream: Any, box: Any, *args: Any) -> Any:
        if not _INDIAN_SCRIPT.search(box.text):
            return draw_line(stream, box, *args)
        stream.begin_marked_content("Span", f"<</ActualText <feff{box.text.encode('utf-16-be').hex()}>>>")
        drawn = draw_line(stream, box, *args)
        stream.end_marked_content()
        return drawn

    return draw
