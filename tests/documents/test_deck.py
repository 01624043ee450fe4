import pickle
from datetime import date, timedelta
from io import BytesIO

import openpyxl
import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pptx import Presentation

from billing.documents.deck import render_deck
from billing.payments import Tender
from billing.reports.deck import deck_figures
from billing.reports.periods import Period
from billing.services.returns import Back, take_back
from khata.services.entries import give_credit
from khata.services.parties import open_khata
from tests.documents.counter import ago, sell, stocked


def days_back(actor, first, last=1):
    return Period(ago(actor, first).today, ago(actor, last).today)


def deck_of(actor, period):
    figures = pickle.loads(pickle.dumps(deck_figures(actor.shop, period)))
    return Presentation(BytesIO(render_deck(figures)))


def titles(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def charts(deck):
    found = [shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart]
    return {chart.chart_title.text_frame.text: chart for chart in found}


def plotted(chart, series=-1):
    return dict(zip(chart.plots[0].categories, list(chart.plots[0].series)[series].values, strict=True))


def table_of(slide):
    [table] = [shape.table for shape in slide.shapes if shape.has_table]
    return [[cell.text for cell in row.cells] for row in table.rows][1:]


@pytest.fixture
def week(owner):
    """Sales of ₹1,260 last week, after ₹1,050 the week before."""
    start = ago(owner, 45)
    ghee = stocked(start, "Ghee", 105_00, 11 + 10, cost=84_00)
    soap = stocked(start, "Soap", 118_00, cost=59_00, rate=1800)
    rice = stocked(start, "Rice", 92_00, unit="kg", rate=0)
    stocked(ago(owner, 3), "Bread", 40_00, 5, cost=30_00, expires_on=owner.today + timedelta(days=2))
    ramesh = open_khata(owner, name="Ramesh")
    give_credit(start, ramesh, 1_50_000_00)
    sell(ago(owner, 14), {ghee: 10})
    sell(ago(owner, 7, 9), {ghee: 10}, Tender("upi"))
    soaps = sell(ago(owner, 2, 18), {soap: 2})
    take_back(ago(owner, 1), soaps, [Back(soap, 1000)])
    sell(ago(owner, 2, 18, 30), {rice: 1}, Tender("khata"), party=ramesh)
    return days_back(owner, 7)


def test_every_chart_holds_the_figures_of_the_books(owner, week):
    drawn = charts(deck_of(owner, week))
    assert list(plotted(drawn["Sales by day"]).values()) == [1050, 0, 0, 0, 0, 328, -118]
    assert list(plotted(drawn["Sales by day"], 0).values()) == [1050, 0, 0, 0, 0, 0, 0]
    assert plotted(drawn["Top items by sales"]) == {"Ghee": 1050, "Soap": 118, "Rice": 92}
    assert plotted(drawn["Top items by margin"]) == {"Ghee": 200, "Soap": 50}
    assert plotted(drawn["Sales by way of payment"]) == {"UPI · 83%": 1050, "Cash · 9%": 118, "Khata · 7%": 92}
    assert {hour: bills for hour, bills in plotted(drawn["Bills by hour"]).items() if bills} == {"9 AM": 1, "6 PM": 2}
    assert list(plotted(drawn["Bills by size"]).values()) == [1, 1, 0, 0, 1]
    assert plotted(drawn["GST by rate"]) == {"5%": 50, "18%": 18}
    assert list(plotted(drawn["Khata dues by age"]).values()) == [92, 0, 150000, 0, 0]
    assert drawn["Sales by day"].value_axis.minimum_scale is None  # the day of returns goes below zero
    assert drawn["GST by rate"].value_axis.minimum_scale == 0


def test_titles_state_findings_and_the_deck_ends_with_actions_by_rupees(owner, week):
    deck = deck_of(owner, week)
    assert titles(deck)[1] == "Sales rose 20% to ₹1,260"
    assert "Ghee needs ordering" in titles(deck) and "₹150 of stock will expire within 14 days" in titles(deck)
    actions = [(row[0], row[2]) for row in table_of(deck.slides[-1])]
    assert actions == [("Collect from Ramesh", "₹1,50,000"), ("Reorder Ghee", "₹420"), ("Sell off Bread", "₹150")]
    assert deck_figures(owner.shop, week).findings[:2] == [
        "Sales rose 20% to ₹1,260.",
        "The margin was ₹250, and Ghee earned most.",
    ]


def test_every_shape_is_a_filled_placeholder_inside_a_wide_slide(owner, week):
    deck = deck_of(owner, week)
    assert deck.slide_width * 9 == deck.slide_height * 16
    for shape in (shape for slide in deck.slides for shape in slide.shapes):
        assert shape.is_placeholder and (not shape.has_text_frame or shape.text_frame.text)
        assert shape.left + shape.width <= deck.slide_width and shape.top + shape.height <= deck.slide_height


def test_half_of_today_is_not_compared_with_a_whole_day(owner):
    tea = stocked(ago(owner, 20), "Tea", 100_00)
    for days, count in ((8, 1), (7, 9), (1, 2), (0, 1)):
        sell(ago(owner, days), {tea: count})
    assert titles(deck_of(owner, days_back(owner, 6, 0)))[1] == "Sales are ₹300 so far, and rose 100% up to yesterday"


def test_a_period_with_no_sales_says_so(owner):
    period = days_back(owner, 7)
    deck = deck_of(owner, period)
    assert titles(deck) == ["Test Stores", f"There were no sales in {period}", "Nothing needs urgent action"]


def test_one_sale_in_an_unregistered_shop_still_fills_six_charts_with_no_gst(outsider):
    sell(outsider, {stocked(outsider, "Tea", 10_00, cost=8_00): 1})
    deck = deck_of(outsider, days_back(outsider, 6, 0))
    assert len(charts(deck)) == 6
    assert not any("GST" in s.text_frame.text for slide in deck.slides for s in slide.shapes if s.has_text_frame)


def test_goods_with_no_cost_show_no_margin(owner):
    sell(owner, {stocked(owner, "Tea", 10_00): 3})
    deck = deck_of(owner, days_back(owner, 0, 0))
    assert "The margin is unknown on ₹30 of sales" in titles(deck)
    assert plotted(charts(deck)["Top items with no known cost"]) == {"Tea": 30}


def test_a_period_of_returns_alone_says_so(owner):
    sale = sell(ago(owner, 9), {stocked(ago(owner, 9), "Tea", 105_00, cost=84_00): 1})
    take_back(ago(owner, 2), sale, None)
    assert titles(deck_of(owner, days_back(owner, 7)))[1] == "Returns were ₹105 more than sales"


@pytest.mark.parametrize(("days", "step"), [(90, "week"), (365, "month"), (3000, "financial year")])
def test_a_long_period_is_grouped_and_loses_nothing(owner, days, step):
    tea = stocked(ago(owner, days), "Tea", 10_00)
    for back in (days, 40, 1):
        sell(ago(owner, back), {tea: 1})
    [chart] = [c for heading, c in charts(deck_of(owner, days_back(owner, days))).items() if f"by {step}" in heading]
    assert sum(plotted(chart).values()) == 30 and len(plotted(chart)) <= 13


@time_machine.travel("2027-03-01 12:00 +0530")
def test_february_is_set_against_the_whole_of_january(owner):
    tea = stocked(ago(owner, 60), "Tea", 10_00)
    sell(ago(owner, 29), {tea: 3})
    sell(ago(owner, 1), {tea: 1})
    chart = charts(deck_of(owner, Period(date(2027, 2, 1), date(2027, 2, 28))))["Sales by day"]
    assert (plotted(chart, 0)["31"], plotted(chart)["28"], plotted(chart)["31"]) == (30, 10, None)


@pytest.mark.parametrize("name", ["=SUM(B1:B9) Tea", "{=1+1}", "Tea & <Coffee>"])
def test_a_product_name_stays_text_in_the_charts_workbook(owner, name):
    sell(owner, {stocked(owner, name, 10_00): 1})
    chart = charts(deck_of(owner, days_back(owner, 0, 0)))["Top items by sales"]
    sheet = openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B2"].value) == (name, "s", 10)
    assert plotted(chart) == {name: 10}


def test_more_goods_and_customers_take_no_more_queries(owner, week, django_assert_num_queries):
    def trade_with(name):
        old = stocked(ago(owner, 50), f"{name} Pickle", 10_00, 2, expires_on=owner.today)
        sell(ago(owner, 35), {old: 1})
        fresh = stocked(ago(owner, 3), f"{name} Papad", 10_00, 1)
        sell(ago(owner, 3), {fresh: 1}, Tender("khata"), party=open_khata(owner, name=name))

    trade_with("Meena")
    with CaptureQueriesContext(connection) as few:
        deck_figures(owner.shop, week)
    for name in ("Asha", "Imran", "Kavita"):
        trade_with(name)
    with django_assert_num_queries(len(few)):
        deck_figures(owner.shop, week)
