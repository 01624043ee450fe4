import pickle
from io import BytesIO
from itertools import groupby

import pytest
from PIL import Image

from billing.documents.figures import Chart, DeckFigures, Series, Slide
from billing.documents.pdf import render_pdf
from billing.documents.picture import chart_html, render_chart
from billing.reports.deck import deck_figures
from billing.reports.periods import Period
from store.services.branding import set_branding
from store.services.shops import set_details
from tests.documents.counter import ago, sell, stocked
from tests.documents.reading import needs_poppler, poppler, words


def last_week(actor):
    return pickle.loads(pickle.dumps(deck_figures(actor.shop, Period(ago(actor, 7).today, ago(actor, 1).today))))


def text(figures):
    return words(render_pdf(chart_html(figures)))


def bar_heights(picture, colour):
    """Left to right, below the title and above the legend."""
    plot = picture.crop((0, picture.height // 4, picture.width, picture.height * 7 // 8))
    columns = (plot.crop((x, 0, x + 1, plot.height)).getcolors(plot.height) for x in range(plot.width))
    heights = [next((count for count, found in column if found == colour), 0) for column in columns]
    return [min(run) for tall, run in groupby(heights, lambda height: height > 60) if tall]


def test_the_bars_are_in_the_shops_colour_and_as_tall_as_the_sales(owner):
    set_branding(owner, colour="maroon")
    soap = stocked(ago(owner, 20), "Soap", 100_00)
    for days_ago, count in ((10, 10), (6, 3), (4, 9), (1, 6)):
        sell(ago(owner, days_ago), {soap: count})
    figures = last_week(owner)
    picture = Image.open(BytesIO(render_chart(figures)))
    assert picture.format == "PNG" and picture.width == 1280 and picture.height < 1500
    first, second, third = bar_heights(picture, (128, 0, 0))
    assert (second / first, third / first) == pytest.approx((3, 2), rel=0.03)
    assert all(part in text(figures) for part in ("Sales rose 80% to ₹1,800", "₹300", "₹900", "₹600"))


def test_a_week_with_no_sales_gives_a_picture_that_says_so(owner):
    assert "There were no sales" in text(last_week(owner))
    assert Image.open(BytesIO(render_chart(last_week(owner)))).width == 1280


@pytest.mark.parametrize(
    ("values", "ticks"),
    [([1_90_00_000_00, None], "₹0 ₹50,00,000 ₹1,00,00,000"), ([-118_00, 250_00], "-₹200 -₹100 ₹0"), ([0, 0], "₹0 ₹1")],
)
def test_the_axis_takes_in_crores_returns_and_nothing(values, ticks):
    chart = Chart("columns", "Sales by day", ["1", "2"], [Series("Now", values)])
    assert ticks in text(DeckFigures("Shop", "", "", [Slide("Sales", "Finding", chart)], []))


@needs_poppler
def test_the_shops_name_prints_as_typed_in_any_script(owner):
    set_details(owner, name="<i>शर्मा किराना மளிகை")
    copied = poppler("pdftotext", "-", "-", document=render_pdf(chart_html(last_week(owner)))).decode()
    assert "<i>शर्मा किराना மளிகை" in copied
