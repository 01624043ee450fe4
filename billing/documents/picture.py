"""The deck's first chart as a picture for a phone. Holds no Django, so that a child process can run it.

It is laid out as a page, because Pango then shapes Indian scripts and finds their fonts as it does for an invoice.
"""

from collections.abc import Iterator
from html import escape
from io import BytesIO
from itertools import count
from math import ceil
from pathlib import Path
from threading import Lock

from billing.documents.figures import Chart, DeckFigures, Series
from billing.documents.look import Look
from billing.documents.pdf import TEAR_OFF, render_pdf
from store.money import divide, rupees

STYLESHEET = Path(__file__).with_name("picture.css")
PIXELS = 1280  # across: Telegram shrinks a larger photo
# The page is as wide as a phone's screen, so these sizes are about those that the owner sees.
WIDTH, HEIGHT, DIGIT = 364, 190, 6.2
GREY = "#d0d4d2"
MOST_STEPS = 4

_one_at_a_time = Lock()  # PDFium is not safe to share between threads


def render_chart(figures: DeckFigures) -> bytes:
    import pypdfium2  # deferred: only the process that draws needs it

    pdf = render_pdf(chart_html(figures))
    with _one_at_a_time, pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        picture = page.render(scale=PIXELS / page.get_width()).to_pil().convert("RGB")
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def chart_html(figures: DeckFigures) -> str:
    slide, look = figures.slides[0], figures.look
    if isinstance(slide.body, Chart):
        body = _chart(slide.body, look)
    else:
        body = f'<p class="words" style="background: {look.wash}">{escape(str(slide.body))}</p>'
    logo = ""
    if look.logo:
        width, height = look.logo_within(90, 34)
        logo = f'<img src="{look.logo_uri}" style="width: {width}px; height: {height}px">'
    return f"""<style>{STYLESHEET.read_text(encoding="utf-8")}</style>
        <body style="border-color: {look.fill}">
        {logo}<p class="shop" style="color: {look.text}">{escape(figures.title)}</p>
        <h2>{escape(slide.title)}</h2>{body}<div id="{TEAR_OFF}"></div>"""


def _chart(chart: Chart, look: Look) -> str:
    legend = "".join(
        f'<span><i style="background: {_colour(series, look)}"></i>{escape(series.name)}</span> '
        for series in reversed(chart.series)
    )
    return f"""<p class="heading">{escape(chart.heading)}</p>
        <div class="plot" style="height: {HEIGHT}px">{"".join(_plot(chart, look))}</div>
        <p class="legend">{legend}</p>"""


def _plot(chart: Chart, look: Look) -> Iterator[str]:
    ticks = _ticks([value for series in chart.series for value in series.values if value is not None])

    def down(paise: int) -> float:
        return HEIGHT * (ticks[-1] - paise) / (ticks[-1] - ticks[0])

    gutter = max(len(rupees(tick)) for tick in ticks) * DIGIT + 6
    for tick in ticks:
        yield _box("rule" if tick else "rule zero", gutter, down(tick), WIDTH - gutter)
        yield _box("tick", 0, down(tick) - 8, gutter - 5, text=rupees(tick))

    slot = (WIDTH - gutter) / len(chart.categories)
    latest = chart.series[-1].values
    amounts = [rupees(divide(value, 100) * 100) if value else "" for value in latest]
    labelled = max(map(len, amounts)) * DIGIT * 0.92 <= slot  # in smaller type
    every = ceil((max(len(word) for name in chart.categories for word in name.split()) * DIGIT + 8) / slot)
    for at, name in enumerate(chart.categories):
        middle = gutter + slot * (at + 0.5)
        for series in chart.series:
            if value := series.values[at]:
                # The earlier period stands wide behind this one, so that each amount sits on its own bar.
                wide = min(slot, 110) * (0.86 if series.muted else 0.56)
                height = max(abs(down(value) - down(0)), 1)
                paint = f"height: {height:.2f}px; background: {_colour(series, look)}"
                yield _box("bar", middle - wide / 2, down(0) - (height if value > 0 else 0), wide, paint)
        if labelled:
            top = down(max(latest[at] or 0, 0)) - 15
            yield _box("amount", middle - slot, top, 2 * slot, f"color: {look.text}", amounts[at])
        if at % every == 0:
            yield _box("name", middle - slot * every / 2, HEIGHT + 5, slot * every, text=name.replace(" ", "\n", 1))


def _ticks(values: list[int]) -> list[int]:
    """Round amounts that take in every value, and zero."""
    low, high = min(0, *values), max(1, *values)
    steps = (first * 10**power for power in count(2) for first in (1, 2, 5))
    step = next(step for step in steps if step * MOST_STEPS >= high - low)
    return list(range(low // step * step, high + step, step))


def _colour(series: Series, look: Look) -> str:
    return GREY if series.muted else look.bar


def _box(kind: str, left: float, top: float, width: float, style: str = "", text: str = "") -> str:
    place = f"left: {left:.2f}px; top: {top:.2f}px; width: {width:.2f}px"
    return f'<div class="{kind}" style="{place}; {style}">{escape(text)}</div>'
