"""The deck's theme and layouts. Slides inherit from these, so restyling one in PowerPoint restyles them all."""

from io import BytesIO
from typing import Any

import pptx
from lxml import etree
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.shapes.picture import Picture
from pptx.util import Inches, Pt

from billing.documents.look import Look

COVER, CHART, TABLE, WORDS = "Cover", "Chart and figures", "Table", "Words"
TITLE, BODY, FACTS, TOPIC, NOTE, FOOTER, NUMBER = 0, 1, 2, 13, 14, 11, 12  # placeholder indexes

INK, QUIET = MSO_THEME_COLOR.TEXT_1, MSO_THEME_COLOR.TEXT_2
BAR, SECOND, PALE = MSO_THEME_COLOR.ACCENT_1, MSO_THEME_COLOR.ACCENT_2, MSO_THEME_COLOR.ACCENT_3
FILL, GREY, STRONG = MSO_THEME_COLOR.ACCENT_4, MSO_THEME_COLOR.ACCENT_5, MSO_THEME_COLOR.ACCENT_6
WHITE, WASH = MSO_THEME_COLOR.BACKGROUND_1, MSO_THEME_COLOR.BACKGROUND_2

_LEFT, _WIDTH, _TOP, _HEIGHT = 0.6, 12.13, 1.7, 4.75  # inches


def blank_deck(look: Look) -> Any:
    """The library's 4:3 template, remade as 16:9 with four layouts in the shop's colours."""
    deck: Any = pptx.Presentation()
    deck.slide_width, deck.slide_height = 12_192_000, 6_858_000
    deck.element.sldSz.attrib.pop("type", None)
    package = deck.part.package
    for key, relationship in list(package._rels.items()):
        if relationship.reltype == RELATIONSHIP_TYPE.THUMBNAIL:  # a picture of the template, not of this deck
            package.drop_rel(key)
    _paint(deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME), look)
    on_cover = MSO_THEME_COLOR.to_xml(on_fill(look))

    title = _placeholder("title", TITLE, "Title", (_LEFT, 0.68, _WIDTH, 0.95), 26, bold=True)
    words = _placeholder(
        "body", BODY, "Text", (_LEFT, _TOP, _WIDTH, _HEIGHT), 24, "accent6", align="ctr", anchor="ctr", panel=True
    )
    foot = [
        _placeholder("ftr", FOOTER, "Footer", (_LEFT, 7.0, 11.0, 0.3), 10, "tx2"),
        _placeholder("sldNum", NUMBER, "Slide number", (11.73, 7.0, 1.0, 0.3), 10, "tx2", align="r"),
    ]
    frame = [
        title,
        _placeholder("body", TOPIC, "Topic", (_LEFT, 0.38, _WIDTH, 0.3), 13, "accent6", bold=True),
        _placeholder("body", NOTE, "Note", (_LEFT, 6.52, _WIDTH, 0.42), 12, "tx2"),
        *foot,
    ]
    layouts = {
        COVER: [
            _placeholder("ctrTitle", TITLE, "Title", (1.0, 2.1, 11.3, 2.25), 44, on_cover, bold=True, anchor="b"),
            _placeholder("subTitle", BODY, "Subtitle", (1.0, 4.5, 11.3, 1.4), 22, on_cover),
            _placeholder("body", NOTE, "Note", (1.0, 6.3, 11.3, 0.8), 14, on_cover, anchor="b"),
        ],
        CHART: [
            *frame,
            _placeholder("chart", BODY, "Chart", (_LEFT, _TOP, 8.85, _HEIGHT), 14),
            _placeholder("body", FACTS, "Figures", (9.7, _TOP, 3.03, _HEIGHT), 13, "tx2", anchor="ctr", panel=True),
        ],
        TABLE: [*frame, _placeholder("tbl", BODY, "Table", (_LEFT, _TOP, _WIDTH, _HEIGHT), 14)],
        WORDS: [*frame, words],
    }
    _furnish(deck.slide_master, [title, words, *foot])
    for spare in list(deck.slide_layouts)[len(layouts) :]:
        deck.slide_layouts.remove(spare)
    for layout, (name, shapes) in zip(deck.slide_layouts, layouts.items(), strict=True):
        layout.name = name
        if name != COVER:
            layout.element.attrib.pop("type", None)
        _furnish(layout, shapes)
        if look.logo:
            _place_logo(layout, look)
    cover = deck.slide_layouts.get_by_name(COVER).background.fill
    cover.solid()
    cover.fore_color.theme_color = FILL
    return deck


def on_fill(look: Look) -> MSO_THEME_COLOR:
    return WHITE if look.on_fill == "#ffffff" else INK


def _place_logo(layout: Any, look: Look) -> None:
    on_cover = layout.name == COVER
    width, height = look.logo_within(4.0, 1.2) if on_cover else look.logo_within(2.0, 0.52)
    left, top = (1.1, 0.7) if on_cover else (_LEFT + _WIDTH - width, 0.66 - height)
    # python-pptx adds pictures to slides only.
    _image, key = layout.part.get_or_add_image_part(BytesIO(look.logo))
    element = layout.shapes.element.add_pic(99, "Logo", "", key, *map(Inches, (left, top, width, height)))
    if on_cover:  # a white mount, since the logo may be the cover's own colour
        mount = Picture(element, layout.shapes).line
        mount.width, mount.color.theme_color = Pt(10), WHITE


def _paint(theme: Any, look: Look) -> None:
    colours = {
        "dk1": "#000000", "lt1": "#ffffff", "dk2": "#5b6660", "lt2": look.wash, "accent1": look.bar,
        "accent2": look.second, "accent3": look.pale_bar, "accent4": look.fill, "accent5": "#cbcfcd",
        "accent6": look.text,
    }  # fmt: skip
    # python-pptx has no theme API, and keeps this part as bytes.
    root = parse_xml(theme.blob)
    for name, colour in colours.items():
        slot = root.find(f".//{qn('a:clrScheme')}/{qn(f'a:{name}')}")
        slot[:] = [parse_xml(f'<a:srgbClr {nsdecls("a")} val="{colour[1:].upper()}"/>')]
    theme._blob = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def _furnish(layout: Any, shapes: list[str]) -> None:
    tree = layout.shapes.element
    for old in list(layout.shapes):
        tree.remove(old.element)
    for shape in shapes:
        tree.insert_element_before(parse_xml(shape), "p:extLst")


def _placeholder(
    kind: str,
    index: int,
    name: str,
    box: tuple[float, float, float, float],
    points: int,
    colour: str = "tx1",
    *,
    bold: bool = False,
    align: str = "l",
    anchor: str = "t",
    panel: bool = False,
) -> str:
    left, top, width, height = map(Inches, box)
    inset = Inches(0.22) if panel else 0
    fill = '<a:solidFill><a:schemeClr val="bg2"/></a:solidFill>' if panel else "<a:noFill/>"
    text = f"<a:r><a:t>{name}</a:t></a:r>"
    if kind == "sldNum":
        text = '<a:fld id="{5C1B7A52-3E0D-4B7F-9A41-6D2F8E90C311}" type="slidenum"><a:t>‹#›</a:t></a:fld>'
    return f"""
    <p:sp {nsdecls("p", "a")}>
      <p:nvSpPr>
        <p:cNvPr id="{index + 2}" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
        <p:nvPr><p:ph type="{kind}" idx="{index}"/></p:nvPr>
      </p:nvSpPr>
      <p:spPr>
        <a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{fill}
      </p:spPr>
      <p:txBody>
        <a:bodyPr lIns="{inset}" rIns="{inset}" tIns="0" bIns="0" anchor="{anchor}"><a:normAutofit/></a:bodyPr>
        <a:lstStyle>
          <a:lvl1pPr marL="0" indent="0" algn="{align}">
            <a:spcBef><a:spcPts val="0"/></a:spcBef><a:buNone/>
            <a:defRPr sz="{points * 100}" b="{int(bold)}">
              <a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>
            </a:defRPr>
          </a:lvl1pPr>
        </a:lstStyle>
        <a:p>{text}</a:p>
      </p:txBody>
    </p:sp>"""
