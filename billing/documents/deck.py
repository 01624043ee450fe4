"""Figures in, a PowerPoint file out. Holds no Django, so that a child process can run it."""

from copy import deepcopy
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from billing.documents import deck_layouts as layouts
from billing.documents.deck_charts import draw_chart
from billing.documents.figures import Chart, DeckFigures, Fact, Slide, Table
from billing.documents.look import Look

HEADING_HEIGHT, TALLEST_ROW = Inches(0.45), Inches(0.8)


def render_deck(figures: DeckFigures) -> bytes:
    deck = layouts.blank_deck(figures.look)
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = figures.footer, figures.title, "", ""
    about.created = about.modified = datetime.now(UTC)
    cover = deck.slides.add_slide(deck.slide_layouts.get_by_name(layouts.COVER))
    cover.shapes.title.text = figures.title
    cover.placeholders[layouts.BODY].text = figures.subtitle
    _write_note(cover, figures.look.footer)
    for slide in figures.slides:
        _add_slide(deck, slide, figures.footer, figures.look)
    file = BytesIO()
    deck.save(file)
    return file.getvalue()


def _add_slide(deck: Any, figures: Slide, footer: str, look: Look) -> None:
    body = figures.body
    layout = {Chart: layouts.CHART, Table: layouts.TABLE, str: layouts.WORDS}[type(body)]
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name(layout))
    places = slide.placeholders
    slide.shapes.title.text = figures.title
    places[layouts.TOPIC].text = figures.topic
    _write_note(slide, figures.note)
    if isinstance(body, Chart):
        draw_chart(places[layouts.BODY], body)
        _write_facts(places[layouts.FACTS].text_frame, figures.facts)
    elif isinstance(body, Table):
        _draw_table(places[layouts.BODY], body, look)
    else:
        places[layouts.BODY].text = body
    _add_footer(slide, footer)


def _write_note(slide: Any, note: str) -> None:
    place = slide.placeholders[layouts.NOTE]
    if note:
        place.text = note
    else:
        slide.shapes.element.remove(place.element)


def _add_footer(slide: Any, footer: str) -> None:
    """A new slide takes every placeholder of its layout but these two."""
    for shape in slide.slide_layout.placeholders:
        if shape.placeholder_format.idx in (layouts.FOOTER, layouts.NUMBER):
            slide.shapes.clone_placeholder(shape)
            if shape.placeholder_format.idx == layouts.NUMBER:
                slide.placeholders[layouts.NUMBER].element.append(deepcopy(shape.element.txBody))
    slide.placeholders[layouts.FOOTER].text = footer


def _write_facts(frame: Any, facts: list[Fact]) -> None:
    frame.text = "\n".join(line for fact in facts for line in (fact.value, fact.label))
    for at, paragraph in enumerate(frame.paragraphs[::2]):
        paragraph.space_before = Pt(14 if at else 0)
        font = paragraph.runs[0].font
        font.size, font.bold, font.color.theme_color = Pt(22), True, layouts.STRONG


def _draw_table(placeholder: Any, figures: Table, look: Look) -> None:
    width, height = placeholder.width, placeholder.height
    table = placeholder.insert_table(len(figures.rows) + 1, len(figures.columns)).table
    shares = sum(column.width for column in figures.columns)
    for drawn, column in zip(table.columns, figures.columns, strict=True):
        drawn.width = width * column.width // shares
    row_height = min((height - HEADING_HEIGHT) // len(figures.rows), TALLEST_ROW)
    texts = [[column.heading for column in figures.columns], *figures.rows]
    for at, (row, words) in enumerate(zip(table.rows, texts, strict=True)):
        row.height = row_height if at else HEADING_HEIGHT
        for cell, text, column in zip(row.cells, words, figures.columns, strict=True):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left = cell.margin_right = Inches(0.15)
            cell.margin_top = cell.margin_bottom = Inches(0.02)
            cell.fill.solid()
            cell.fill.fore_color.theme_color = layouts.FILL if not at else layouts.WHITE if at % 2 else layouts.WASH
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if column.figures else PP_ALIGN.LEFT
            run = paragraph.add_run()
            run.text = text
            run.font.size, run.font.bold = Pt(14 if at else 13), not at
            run.font.color.theme_color = layouts.INK if at else layouts.on_fill(look)
