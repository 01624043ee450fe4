"""Native charts, each with a workbook behind it that PowerPoint can edit."""

from io import BytesIO
from typing import Any

import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.util import Pt

from billing.documents.deck_layouts import BAR, GREY, INK, PALE, QUIET, SECOND, WASH
from billing.documents.figures import Chart

# Spreadsheets group in threes unless each size of number is given its own pattern.
RUPEES = r'[>=10000000]"₹"##\,##\,##\,##0;[>=100000]"₹"##\,##\,##0;"₹"#,##0'
COUNT = RUPEES.replace('"₹"', "")
SMALL_RUPEES, SMALL_PAISE = '"₹"0.00', 20_00  # whole rupees would show a small figure as ₹0
MOST_LABELS = 18
_TYPES = {
    "columns": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "bars": XL_CHART_TYPE.BAR_CLUSTERED,
    "ring": XL_CHART_TYPE.DOUGHNUT,
}


class _TextStaysText(CategoryChartData):
    """The library's own workbook would make a formula of a name that starts with `=`."""

    @property
    def xlsx_blob(self) -> bytes:
        file = BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
            sheet = workbook.add_worksheet()
            sheet.set_column(0, len(self), 24)
            for row, category in enumerate(self.categories, start=1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, start=1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values)
        return file.getvalue()


def draw_chart(placeholder: Any, figures: Chart) -> None:
    data = _TextStaysText()
    data.categories = figures.categories
    for series in figures.series:
        data.add_series(series.name, [value / 100 if value and figures.money else value for value in series.values])
    frame = placeholder.insert_chart(_TYPES[figures.kind], data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", figures.heading)  # for screen readers
    chart = frame.chart
    chart.font.size, chart.font.color.theme_color = Pt(12), INK
    chart.chart_title.text_frame.text = figures.heading
    heading = chart.chart_title.text_frame.paragraphs[0].runs[0].font
    heading.size, heading.bold, heading.color.theme_color = Pt(13), False, QUIET
    chart.has_legend = figures.kind == "ring" or len(figures.series) > 1
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    if figures.kind == "ring":
        _style_ring(chart)
    else:
        _style_bars(chart, figures)


def _fill(shape: Any, colour: Any) -> None:
    shape.format.fill.solid()
    shape.format.fill.fore_color.theme_color = colour


def _style_ring(chart: Any) -> None:
    series = chart.plots[0].series[0]
    for point, colour in zip(series.points, (BAR, SECOND, PALE, QUIET), strict=False):
        _fill(point, colour)
    chart.legend.position, chart.legend.font.size = XL_LEGEND_POSITION.RIGHT, Pt(16)
    chart.plots[0].has_data_labels = False  # the legend carries the shares, where thin slices cannot collide


def _style_bars(chart: Any, figures: Chart) -> None:
    values = [value for series in figures.series for value in series.values if value is not None]
    small = max(map(abs, values)) < SMALL_PAISE
    pattern = COUNT if not figures.money else SMALL_RUPEES if small else RUPEES
    labelled = len(values) <= (MOST_LABELS if len(figures.series) == 1 else MOST_LABELS // 2)
    plot = chart.plots[0]
    plot.vary_by_categories = False
    plot.gap_width = 55 if len(figures.categories) > 3 else 220
    for drawn, series in zip(plot.series, figures.series, strict=True):
        drawn.invert_if_negative = False
        _fill(drawn, GREY if series.muted else PALE if figures.stressed else BAR)
        for at in figures.stressed:
            _fill(drawn.points[at], BAR)
        if labelled:
            labels = drawn.data_labels
            labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
            labels.number_format, labels.number_format_is_linked = pattern, False

    names, scale = chart.category_axis, chart.value_axis
    names.reverse_order = figures.kind == "bars"
    names.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    names.major_tick_mark = scale.major_tick_mark = XL_TICK_MARK.NONE
    names.format.line.color.theme_color = GREY
    if min(values) >= 0:
        scale.minimum_scale = 0
    scale.visible = scale.has_major_gridlines = not labelled
    if not labelled:
        if not figures.money and max(values) < 10:
            scale.major_unit = 1
        scale.format.line.fill.background()
        scale.major_gridlines.format.line.color.theme_color = WASH
        scale.tick_labels.number_format, scale.tick_labels.number_format_is_linked = pattern, False
