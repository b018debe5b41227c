"""The Word document's page and styles: A4, Times New Roman, and SimSun and SimHei for Chinese."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any, NamedTuple

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm


class Style(NamedTuple):
    """A paragraph style. Sizes are in points."""

    name: str
    size: float
    before: float = 0
    after: float = 0
    lines: float = 1
    heading: bool = False
    font: str = "Times New Roman"
    leading: str = ""  # The properties that the format puts before the spacing,
    trailing: str = ""  # and after it.


_KEEP, _CENTRE = "<w:keepNext/>", '<w:jc w:val="center"/>'
_SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="{}"/>'
_BULLET = '<w:numPr><w:numId w:val="1"/></w:numPr>'  # The list in the library's template.
_STYLES = {
    "Normal": Style("Normal", 11),
    "BodyText": Style("Body Text", 11, 0, 5, 1.2),
    "Title": Style("Title", 20, 0, 14, heading=True, trailing=_CENTRE),
    "Heading1": Style(
        "heading 1", 14, 16, 7, heading=True, leading=_KEEP, trailing='<w:outlineLvl w:val="0"/>'
    ),
    "Heading2": Style(
        "heading 2", 11, 8, 3, heading=True, leading=_KEEP, trailing='<w:outlineLvl w:val="1"/>'
    ),
    "ListBullet": Style("List Bullet", 11, 0, 3, 1.15, leading=_BULLET),
    "Caption": Style("caption", 9.5, 6, 5, heading=True, trailing=_CENTRE),
    "Footer": Style("footer", 9),
    "Figure": Style("Figure", 11, 4, 4, leading=_KEEP, trailing=_CENTRE),
    "Note": Style("Note", 9, 3, 9),
    "Caution": Style("Caution", 10.5, 4, 6, 1.15, leading=_SHADE.format("FFF8E6")),
    "Code": Style("Code", 8, 0, 6, font="Consolas", leading=_SHADE.format("F6F7F8")),
    "TableText": Style("Table Text", 9, 1.5, 1.5),
    "AfterTable": Style("After Table", 6),
}
_THREE_LINE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ThreeLine">
<w:name w:val="Three-line Table"/><w:basedOn w:val="TableNormal"/><w:qFormat/>
<w:tblPr>
<w:tblBorders><w:top w:val="single" w:sz="12"/><w:bottom w:val="single" w:sz="12"/></w:tblBorders>
<w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblStylePr w:type="firstRow">
<w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="6"/></w:tcBorders></w:tcPr>
</w:tblStylePr>
</w:style>"""


def set_up(document: Any, title: str, language: str, text_width: int) -> None:
    """Give a new document its page, its styles and its properties."""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = (page.page_width - text_width) // 2
    page.top_margin = page.bottom_margin = Cm(2.3)
    styles = document.styles.element
    for style in styles.style_lst:
        if style.styleId not in ("DefaultParagraphFont", "TableNormal", "NoList"):
            styles.remove(style)
    for key, style in _STYLES.items():
        styles.append(parse_xml(_style_xml(key, style, language == "zh")))
    styles.append(parse_xml(_THREE_LINE))
    # The library's template is of Word 2010, and would open in compatibility mode.
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(mode.tag.replace("compatSetting", "val"), "15")
    # It also has a picture of itself, and two more places that list the styles just removed.
    for owner in (document.part, document.part.package):
        for key, link in list(owner.rels.items()):
            if link.reltype.endswith(("thumbnail", "stylesWithEffects")):
                del owner.rels[key]
    for link in document.part.numbering_part.element.xpath("//w:pStyle[@w:val!='ListBullet']"):
        link.getparent().remove(link)
    about = document.core_properties
    about.title, about.author, about.comments = title, "", ""
    about.created = about.modified = datetime.now(UTC)


def _style_xml(key: str, style: Style, chinese: bool) -> str:
    family = '<w:basedOn w:val="Normal"/>' if key != "Normal" else ""
    spacing = (
        f'<w:spacing w:before="{20 * style.before:.0f}" w:after="{20 * style.after:.0f}" '
        f'w:line="{240 * style.lines:.0f}" w:lineRule="auto"/>'
    )
    # Chinese paragraphs begin two characters in, and Chinese headings are in SimHei, not in bold.
    indent = (
        '<w:ind w:firstLineChars="200" w:firstLine="440"/>' if chinese and key == "BodyText" else ""
    )
    bold = "<w:b/>" if style.heading and not chinese and key != "Caption" else ""
    # With this, quotation marks are set in the Chinese font.
    hint = ' w:hint="eastAsia"' if chinese else ""
    fonts = (
        f'<w:rFonts w:ascii="{style.font}" w:hAnsi="{style.font}" w:cs="{style.font}" '
        f'w:eastAsia="{"黑体" if style.heading else "宋体"}"{hint}/>'
    )
    return (
        f'<w:style {nsdecls("w")} w:type="paragraph" w:default="{int(key == "Normal")}" '
        f'w:styleId="{key}"><w:name w:val="{style.name}"/>{family}<w:qFormat/>'
        f"<w:pPr>{style.leading}{spacing}{indent}{style.trailing}</w:pPr>"
        f'<w:rPr>{fonts}{bold}<w:sz w:val="{2 * style.size:.0f}"/>'
        '<w:lang w:val="en-GB" w:eastAsia="zh-CN"/></w:rPr></w:style>'
    )
