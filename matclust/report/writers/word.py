"""The report as a Word document, with three-line tables and equations that can be edited."""

from __future__ import annotations

from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Emu

from matclust.report.blocks import (
    Block,
    Cell,
    Code,
    Formula,
    Grid,
    Paragraph,
    Picture,
    Points,
    Report,
    Roll,
    Swatch,
)
from matclust.report.formulas import OMML, typeset
from matclust.report.words import Words, legible
from matclust.report.writers import word_styles

_TEXT_WIDTH, _PICTURE_WIDTH, _PICTURE_HEIGHT = Cm(16.4), Cm(15.6), Cm(21.5)
_MOST_KEPT_TOGETHER = 20  # The rows of a table that is not to break across pages.
_INDENT = 140  # Sets words apart from the figures before them, in twentieths of a point.
_DASHED_TOP = '<w:tcBorders><w:top w:val="dashed" w:sz="8" w:color="D95319"/></w:tcBorders>'
_NAMESPACES = nsdecls("w", "m")


def write_document(report: Report, say: Words, path: Path) -> None:
    """Write report.docx."""
    writer = _Writer(report, say)
    writer.paragraph("Title", _run(report.title))
    writer.paragraph("BodyText", _run(report.lead))
    for block in report.summary:
        writer.block(block)
    for number, section in enumerate(report.sections, 1):
        writer.paragraph("Heading1", _run(f"{number}  {say('section.' + section.key)}"))
        for block in section.blocks:
            writer.block(block)
    writer.paragraph("Note", _run(report.footer))
    writer.document.save(str(path))


def _run(text: str, look: str = "") -> str:
    lines = escape(legible(text)).replace("\n", '</w:t><w:br/><w:t xml:space="preserve">')
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{lines}</w:t></w:r>'


def _field(instruction: str, shown: int) -> str:
    """A number that Word keeps up to date."""
    return f'<w:fldSimple w:instr="{instruction}">{_run(str(shown))}</w:fldSimple>'


def _paragraph(style: str, content: str, look: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{look}</w:pPr>{content}</w:p>'


def _element(xml: str) -> Any:
    return parse_xml(xml.replace(">", f" {_NAMESPACES}>", 1))


class _Writer:
    """Adds blocks to a document, as XML: the library's own calls take a millisecond a cell."""

    def __init__(self, report: Report, say: Words) -> None:
        self.report, self.say = report, say
        self.counts = {"figure": 0, "table": 0}
        self.document = Document()
        word_styles.set_up(self.document, report.title, say.language, _TEXT_WIDTH)
        footer = self.document.sections[0].footer.paragraphs[0]._p
        page_number = _paragraph("Footer", _field("PAGE", 1), '<w:jc w:val="center"/>')
        footer.getparent().replace(footer, _element(page_number))

    def add(self, xml: str) -> None:
        self.document.element.body.sectPr.addprevious(_element(xml))

    def paragraph(self, style: str, content: str, look: str = "") -> None:
        self.add(_paragraph(style, content, look))

    def block(self, block: Block) -> None:
        match block:
            case Paragraph(text, "lead-in"):
                self.paragraph("BodyText", _run(text), "<w:keepNext/>")
            case Paragraph(text, style):
                self.paragraph(style.title() or "BodyText", _run(text))
            case Points(texts):
                for text in texts:
                    self.paragraph("ListBullet", _run(text))
            case Grid():
                for part in block.parts():
                    self.table(part)
            case Picture():
                self.picture(block)
            case Formula(source):
                equation = f"<m:oMathPara><m:oMath>{typeset(source, OMML)}</m:oMath></m:oMathPara>"
                self.paragraph("Figure", equation, '<w:keepNext w:val="0"/>')
            case Roll(cluster, heading, text):
                self.paragraph("Heading2", self.dot(cluster) + _run(heading))
                self.paragraph("BodyText", _run(text))
            case Code(language, text):
                self.paragraph("Heading2", _run(language))
                self.paragraph("Code", _run(text.rstrip()))

    def dot(self, cluster: int) -> str:
        return _run(
            "●", f'<w:color w:val="{self.report.colour(cluster)[1:]}"/><w:spacing w:val="50"/>'
        )

    def caption(self, kind: str, text: str, look: str = "") -> None:
        self.counts[kind] += 1
        before, after = self.say(f"page.{kind}", number="|").split("|")
        number = _field(f"SEQ {before.strip()} \\* ARABIC", self.counts[kind])
        self.paragraph("Caption", _run(before) + number + _run(f"{after}  {text}"), look)

    def picture(self, picture: Picture) -> None:
        paragraph = self.document.add_paragraph()
        paragraph._p.style = "Figure"
        shape = paragraph.add_run().add_picture(BytesIO(picture.png), _PICTURE_WIDTH)
        shrink = min(_PICTURE_HEIGHT / shape.height, 1)
        shape.width, shape.height = (
            Emu(int(side * shrink)) for side in (shape.width, shape.height)
        )
        shape._inline.docPr.set("descr", legible(picture.caption))
        self.caption("figure", picture.caption)

    def table(self, grid: Grid) -> None:
        if grid.caption:
            self.caption("table", grid.caption, "<w:keepNext/>")
        widths = _column_widths(grid)
        columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        rows = "".join(self.row(grid, number, widths) for number in range(-1, len(grid.rows)))
        self.add(
            f'<w:tbl><w:tblPr><w:tblStyle w:val="ThreeLine"/><w:tblW w:w="{sum(widths)}" '
            'w:type="dxa"/><w:jc w:val="center"/><w:tblLayout w:type="fixed"/>'
            f'<w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>'
        )
        # Word would join two tables that had no paragraph between them.
        self.paragraph("Note" if grid.note else "AfterTable", _run(grid.note))

    def row(self, grid: Grid, number: int, widths: list[int]) -> str:
        """Row -1 is the header, which is repeated on each page."""
        header, last = number < 0, number == len(grid.rows) - 1
        short = len(grid.rows) <= _MOST_KEPT_TOGETHER
        at_an_end = not 2 <= number < len(grid.rows) - 3
        with_next = bool(grid.note) if last else short or at_an_end
        keep = "<w:keepNext/>" if with_next else ""
        look = "<w:b/>" if header or number == grid.marked else ""
        border = _DASHED_TOP if number == grid.ruled else ""
        frame = border + '<w:vAlign w:val="center"/>'
        cells = []
        for column, cell in enumerate(grid.header if header else grid.rows[number]):
            side = '<w:jc w:val="right"/>'
            if column in grid.words:
                side = f'<w:ind w:left="{_INDENT * (column > 0)}"/>'
            size = f'<w:tcW w:w="{widths[column]}" w:type="dxa"/>'
            text = _paragraph("TableText", self.cell(cell, look), keep + side)
            cells.append(f"<w:tc><w:tcPr>{size}{frame}</w:tcPr>{text}</w:tc>")
        rules = "<w:cantSplit/><w:tblHeader/>" if header else "<w:cantSplit/>"
        return f"<w:tr><w:trPr>{rules}</w:trPr>{''.join(cells)}</w:tr>"

    def cell(self, cell: Cell, look: str) -> str:
        return (self.dot(cell.cluster) if isinstance(cell, Swatch) else "") + _run(str(cell), look)


def _column_widths(grid: Grid) -> list[int]:
    """In twentieths of a point. Where room is short, the columns of words give way and wrap."""
    needed = [
        90 * width + (60 + _INDENT if column in grid.words else 180)
        for column, width in enumerate(grid.widths())
    ]
    long_words = [column for column in grid.words if needed[column] > 1400]
    for column in sorted(long_words, key=needed.__getitem__, reverse=True):
        needed[column] = max(needed[column] - max(sum(needed) - _TEXT_WIDTH.twips, 0), 1400)
    return [width * _TEXT_WIDTH.twips // sum(needed) for width in needed]
