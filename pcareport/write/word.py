"""Word: the whole report, in named styles and real tables, so that it can be edited.

Its look is that of templates/report.docx, or supplement.docx in the paper style. To change it,
edit their styles in Word, and keep the styles' names.
"""

import io
from collections.abc import Sequence
from itertools import groupby
from typing import BinaryIO

import docx
from docx.blkcntnr import BlockItemContainer
from docx.shared import Mm, Pt
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph as WordParagraph

from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.figures.style import FULL_WIDTH
from pcareport.shortening import shortened
from pcareport.text import Text
from pcareport.write import office, word_markup
from pcareport.write.pictures import as_png
from pcareport.write.safe_text import Line, lines_of, safe
from pcareport.write.table_layout import TableCell, TableLayout, fill, lay_out
from pcareport.write.word_first_page import TABLE_SIZE, fitted_summary

_PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}  # millimetres
_LOGO_ROOM = (110, 38)  # points
_BOXES = {"verdict": "Verdict", "alert": "Alert", "note": "Note"}
_LISTS = {"references": "Bibliography", "caution": "Caution"}
_PROSE = {"headline": "Headline", "lead": "Lead", "small": "Small"}


def write_docx(document: Document, stream: BinaryIO) -> None:
    writer = _WordWriter(document)
    writer.margins()
    writer.first_page()
    for number, section in enumerate(document.sections):
        heading = writer.text(section.title, "Heading 1", gap=" ")
        if number == 0 and document.summary:
            heading.paragraph_format.page_break_before = True
        writer.blocks(section.blocks)
    office.write_undated(writer.word.save, stream)


class _WordWriter:
    def __init__(self, document: Document) -> None:
        self.document, self.voice = document, document.voice
        name = "supplement.docx" if document.options.style == "paper" else "report.docx"
        self.word = docx.Document(office.template(name, document.palette))
        office.set_properties(self.word.core_properties, document)
        # Given a name, python-docx searches every style each time.
        self.style_ids = {style.name: style.style_id for style in self.word.styles}

    def paragraph(
        self, lines: Sequence[Line], style: str, place: WordParagraph | None = None, gap: str = "\n"
    ) -> WordParagraph:
        """One paragraph that holds every language: a new one, unless its place is given."""
        paragraph = place or self.word.add_paragraph()
        paragraph.paragraph_format.element.style = self.style_ids[style]
        for number, line in enumerate(lines):
            for at, (piece, is_italic) in enumerate(line):
                run = paragraph.add_run(gap + piece if number and not at else piece)
                if is_italic:
                    run.italic = True
                if number:
                    run.element.style = self.style_ids["Translation"]
                    run.bold = False  # a style cannot switch bold off in Word
        return paragraph

    def text(
        self,
        text: Text | Sequence[Text],
        style: str,
        place: WordParagraph | None = None,
        gap: str = "\n",
    ) -> WordParagraph:
        return self.paragraph(lines_of(self.voice, text), style, place, gap)

    def margins(self) -> None:
        options, page = self.document.options, self.word.sections[0]
        page.page_width, page.page_height = map(Mm, _PAPER[options.paper])
        page.left_margin = page.right_margin = Pt((page.page_width.pt - FULL_WIDTH) / 2)
        page.header.paragraphs[0].add_run(shortened(self.word.core_properties.title, 60))
        for footer in (page.first_page_footer, page.footer):
            opening = footer.paragraphs[0].runs[0]
            opening.text = safe(options.footer or "") + opening.text
        if options.logo:
            picture, width, _ = office.logo(options.logo, *_LOGO_ROOM)
            word_markup.add_logo(page.first_page_header.paragraphs[0], picture, width)

    def first_page(self) -> None:
        titles = lines_of(self.voice, self.document.title)
        for line, style in zip(titles, ("Title", "Subtitle"), strict=False):
            self.paragraph([line], style)
        document = self.document
        scope = lines_of(self.voice, document.scope) if document.summary else []
        self.paragraph([*lines_of(self.voice, document.byline_text), *scope], "Byline")
        page = self.word.sections[0]
        lengths = (page.page_height, page.top_margin, page.bottom_margin)
        paper, top, bottom = (length.pt if length else 0 for length in lengths)
        self.blocks(fitted_summary(document, paper - top - bottom))

    def blocks(self, blocks: Sequence[Block]) -> None:
        for is_half, run in groupby(blocks, _is_half):
            waiting = list(run)
            while is_half and len(waiting) >= 2:
                self.side_by_side([each for each in waiting[:2] if isinstance(each, Figure)])
                waiting = waiting[2:]
            for block in waiting:
                self.block(block)

    def block(self, block: Block) -> None:
        match block:
            case Paragraph() if block.role in _BOXES:
                self.text(block.sentences, _BOXES[block.role])
            case Paragraph():
                style = _PROSE.get(block.role, "Body Text")
                first, *rest = lines_of(self.voice, block.sentences)
                paragraph = self.paragraph([first], style)
                for line in rest:
                    paragraph.paragraph_format.space_after = Pt(2)
                    self.paragraph([line], f"{style} English")
            case Heading():
                self.text(block.text, "Heading 2", gap=" ")
            case Bullets():
                for item in block.items:
                    self.text(item, _LISTS.get(block.role, "List Bullet"))
            case Table():
                self.table(block)
            case Figure():
                self.figure(block, self.word.add_paragraph())

    def side_by_side(self, figures: Sequence[Figure]) -> None:
        frame = self.empty_table([FULL_WIDTH / 2] * 2, "Side By Side")
        row = frame.add_row()
        word_markup.keep_whole(row)
        for cell, figure in zip(row.cells, figures, strict=True):
            self.figure(figure, cell.paragraphs[0], cell)
        self.paragraph([], "Table Gap")

    def figure(
        self, figure: Figure, place: WordParagraph, cell: BlockItemContainer | None = None
    ) -> None:
        paragraphs = [self.paragraph([], "Figure", place)]
        description = safe(self.voice.inline(figure.alternative))
        picture = io.BytesIO(as_png(self.document, figure))
        word_markup.add_picture(place, picture, figure.width, description)
        add_paragraph = (cell or self.word).add_paragraph
        if figure.caption:
            paragraphs.append(self.text(self.document.caption(figure), "Caption", add_paragraph()))
        if figure.note:
            paragraphs.append(self.text(figure.note, "Table Note", add_paragraph()))
        for paragraph in paragraphs[:-1]:
            paragraph.paragraph_format.keep_with_next = True

    def table(self, table: Table) -> None:
        if table.caption:
            self.text(self.document.caption(table), "Table Caption")
        layout = lay_out(table, self.voice, FULL_WIDTH, TABLE_SIZE)
        frame = self.empty_table(layout.widths, "Journal Table")
        if layout.header:
            word_markup.make_header(self.row(frame, layout, layout.header, keep=True))
        else:
            word_markup.drop_header_rule(frame)
        is_short, last = layout.is_short(self.document.options.style), len(layout.rows) - 1
        for at, cells in enumerate(layout.rows):
            # A long table may break, but not within its first or last rows.
            keep = bool(table.note) if at == last else is_short or at < 2 or at >= last - 2
            for column, cell in enumerate(self.row(frame, layout, cells, keep).cells):
                if at in table.divided:
                    word_markup.rule_above(cell)
                if colour := fill(table, at, column, self.document.palette):
                    word_markup.shade(cell, colour)
        if table.note:
            self.text(table.footnote, "Table Note")
        else:
            self.paragraph([], "Table Gap")  # or Word would join it to a following table

    def empty_table(self, widths: Sequence[float], style: str) -> WordTable:
        frame = self.word.add_table(0, len(widths), style)
        frame.autofit = False
        for column, width in zip(frame.columns, widths, strict=True):
            column.width = Pt(width)
        return frame

    def row(
        self, frame: WordTable, layout: TableLayout, cells: Sequence[TableCell], keep: bool
    ) -> word_markup.WordRow:
        """With `keep`, the row stays on the page of the next."""
        row = frame.add_row()
        word_markup.keep_whole(row)
        for at, (place, cell) in enumerate(zip(row.cells, cells, strict=True)):
            style = "Table Number" if layout.numeric[at] else "Table Text"
            paragraph = self.paragraph(cell.lines, style, place.paragraphs[0])
            if keep:
                paragraph.paragraph_format.keep_with_next = True
            if cell.strong:
                paragraph.runs[0].element.style = self.style_ids["Strong"]
            if cell.indent:
                paragraph.paragraph_format.right_indent = Pt(cell.indent * layout.size)
            if at and layout.numeric[at - 1] and not layout.numeric[at]:
                paragraph.paragraph_format.left_indent = Pt(6)
            if layout.size < TABLE_SIZE:
                for run in paragraph.runs:
                    run.font.size = Pt(layout.size)
        return row


def _is_half(block: Block) -> bool:
    return isinstance(block, Figure) and block.width <= FULL_WIDTH / 2
