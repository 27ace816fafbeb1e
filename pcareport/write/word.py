"""Word: the whole report, in named styles and real tables, so that it can be edited."""

import io
from collections.abc import Sequence
from itertools import groupby
from typing import Any, BinaryIO

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Pt

from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.figures.style import FULL_WIDTH
from pcareport.text import Text, say
from pcareport.write.grid import Cell, lay_out, lines_of, writable
from pcareport.write.pictures import as_png
from pcareport.write.word_file import add_field, add_paragraph, add_picture, new_file, save
from pcareport.write.word_styles import TABLE_SIZE, rule, shade, xml

_BOXES = ("verdict", "alert", "note")
_PROSE = ("lead", "small", "manuscript")


def write_docx(document: Document, stream: BinaryIO) -> None:
    writer = _Writer(document)
    writer.first_page()
    for number, section in enumerate(document.sections, 1):
        heading = writer.text(section.title, "heading 1", gap=" ")
        if number == 1 and document.summary:
            heading.paragraph_format.page_break_before = True
        heading._p.extend(xml(f'<w:bookmarkEnd w:id="{number}"/>'))
        heading._p.insert(1, *xml(f'<w:bookmarkStart w:id="{number}" w:name="{section.name}"/>'))
        writer.blocks(section.blocks)
    save(writer.word, stream)


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document, self.voice = document, document.voice
        self.word = new_file(document)

    def text(
        self, text: Text | Sequence[Text], style: str, place: Any = None, gap: str = "\n"
    ) -> Any:
        """One paragraph that holds every language."""
        paragraph = add_paragraph(place or self.word, style)
        _add_lines(paragraph, lines_of(self.voice, text), gap)
        return paragraph

    def first_page(self) -> None:
        document = self.document
        titles = lines_of(self.voice, document.title)
        for line, style in zip(titles, ("Title", "Subtitle"), strict=False):
            add_paragraph(self.word, style, line)
        add_paragraph(self.word, "Byline", writable(document.byline_text))
        if document.summary:
            self.key_figures()
            self.blocks(document.summary)
            self.contents()

    def key_figures(self) -> None:
        figures = self.document.key_figures
        rules = rule("top", 1.5, self.document.palette.accent[1:]) + rule("bottom", 0.5, "BBBBBB")
        for cell, (label, value) in zip(self.frame(len(figures), rules), figures, strict=True):
            add_paragraph(cell, "Key Figure", self.voice.inline(value))
            add_paragraph(cell, "Key Label", self.voice.inline(label))
        add_paragraph(self.word, "Table Gap")

    def contents(self) -> None:
        add_paragraph(self.word, "Table Gap")
        cells = self.frame(
            2 if self.document.options.lang == "both" else 3, rule("top", 0.5, "BBBBBB")
        )
        sections = self.document.sections
        for at, section in enumerate(sections):
            cell = cells[at * len(cells) // len(sections)]
            entry = add_paragraph(cell, "Contents", f"{at + 1}  ")
            _add_lines(entry, lines_of(self.voice, section.title), " ")
            for run in entry.runs:  # LibreOffice would make a link blue and underline it
                run._r.style, run.underline = run._r.style or "ContentsLink", False
            [link] = xml(f'<w:hyperlink w:anchor="{section.name}"/>')
            link.extend(entry._p.r_lst)
            entry._p.append(link)
            entry.paragraph_format.tab_stops.add_tab_stop(
                cell.width - Pt(18), WD_TAB_ALIGNMENT.RIGHT
            )
            entry.add_run("\t")
            add_field(entry, f"PAGEREF {section.name} \\h")  # only Word knows where pages break

    def blocks(self, blocks: Sequence[Block]) -> None:
        for is_half, run in groupby(blocks, _is_half):
            group = list(run)
            while is_half and len(group) >= 2:
                for cell in self.frame(2):
                    self.block(group.pop(0), cell)
                add_paragraph(self.word, "Table Gap")
            for block in group:
                self.block(block, self.word)

    def block(self, block: Block, place: Any) -> None:
        match block:
            case Paragraph() if block.role in _BOXES:
                self.text(block.sentences, block.role)
            case Paragraph():
                style = block.role if block.role in _PROSE else "Body Text"
                first, *rest = lines_of(self.voice, block.sentences)
                paragraph = add_paragraph(place, style, first)
                for line in rest:
                    paragraph.paragraph_format.space_after = Pt(2)
                    add_paragraph(place, f"{style} English", line)
            case Heading():
                self.text(block.text, "heading 2", gap=" ")
            case Bullets():
                for item in block.items:
                    self.text(item, "Bibliography" if block.role == "references" else "List Bullet")
            case Table():
                self.table(block)
            case Figure():
                self.figure(block, place)

    def figure(self, figure: Figure, place: Any) -> None:
        paragraphs = [add_paragraph(place, "Figure")]
        description = writable(self.voice.inline(figure.caption or say("caption.scores")))
        picture = io.BytesIO(as_png(self.document, figure))
        add_picture(paragraphs[0], picture, figure.width, description)
        if figure.caption:
            paragraphs.append(self.text(self.document.caption(figure), "caption", place))
        if figure.note:
            paragraphs.append(self.text(figure.note, "Table Note", place))
        for paragraph in paragraphs[:-1]:
            paragraph.paragraph_format.keep_with_next = True

    def table(self, block: Table) -> None:
        if block.caption:
            self.text(self.document.caption(block), "Table Caption")
        grid = lay_out(block, self.voice, FULL_WIDTH, TABLE_SIZE)
        table = self.empty_table(grid.widths)
        table.style = "Journal Table"
        table._tbl.tblPr[-1:] = xml(f'<w:tblLook w:val="{"0620" if grid.header else "0600"}"/>')
        is_short, last = grid.is_short(), len(grid.rows) - 1
        marked = shade(self.document.palette.tint[1:])
        for at, cells in enumerate([grid.header, *grid.rows], -1):
            if not cells:
                continue
            row = self.row(table, is_header=at < 0)
            # A long table may break, but not within its first or last rows.
            keep = bool(block.note) if at == last else is_short or at < 2 or at >= last - 2
            for column, (place, cell) in enumerate(zip(row, cells, strict=True)):
                paragraph = _add_cell(place, cell, grid.size, keep)
                if grid.numeric[column]:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                elif column and grid.numeric[column - 1]:
                    paragraph.paragraph_format.left_indent = Pt(6)
                if at < block.marked:
                    place._tc.tcPr.extend(xml('<w:vAlign w:val="bottom"/>' if at < 0 else marked))
        if block.note:
            self.text(block.footnote, "Table Note")
        else:
            add_paragraph(self.word, "Table Gap")  # or Word would join it to a following table

    def frame(self, count: int, rules: str = "") -> Sequence[Any]:
        """Cells that only set things side by side."""
        table = self.empty_table([FULL_WIDTH / count] * count)
        table._tbl.tblPr[-2:] = xml(
            f'<w:tblBorders>{rules}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>'
            '<w:left w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar>'
        )
        return self.row(table)

    def empty_table(self, widths: Sequence[float]) -> Any:
        table = self.word.add_table(0, len(widths))
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width)
        return table

    def row(self, table: Any, is_header: bool = False) -> Sequence[Any]:
        """A new row's cells. Each must be given a paragraph."""
        row = table.add_row()
        row._tr.insert(0, *xml(f"<w:trPr><w:cantSplit/>{'<w:tblHeader/>' * is_header}</w:trPr>"))
        cells: Sequence[Any] = row.cells
        for cell in cells:
            cell._tc.clear_content()
        return cells


def _is_half(block: Block) -> bool:
    return isinstance(block, Figure) and block.width <= FULL_WIDTH / 2


def _add_lines(paragraph: Any, lines: Sequence[str], gap: str) -> None:
    paragraph.add_run(lines[0])
    for line in lines[1:]:
        run = paragraph.add_run(gap + line)
        run._r.style, run.bold = "Translation", False  # a style cannot switch bold off in Word


def _add_cell(place: Any, cell: Cell, size: float, keep: bool) -> Any:
    paragraph = add_paragraph(place, "Table Text")
    _add_lines(paragraph, cell.lines, "\n")
    if keep:
        paragraph.paragraph_format.keep_with_next = True
    if cell.strong:
        paragraph.runs[0]._r.style = "Strong"
    if cell.indent:
        paragraph.paragraph_format.right_indent = Pt(cell.indent * size)
    if size < TABLE_SIZE:
        for run in paragraph.runs:
            run.font.size = Pt(size)
    return paragraph
