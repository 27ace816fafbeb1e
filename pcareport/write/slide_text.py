"""Text and tables on a slide, at the largest size that fits.

PowerPoint shrinks text only once it is edited, so the fitting is done here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.shapes.graphfrm import GraphicFrame
from pptx.text.text import TextFrame
from pptx.util import Pt

from pcareport.compose.document import Document, Table
from pcareport.text import Text, Voice
from pcareport.write.safe_text import Line, lines_of, plain
from pcareport.write.table_layout import PADDING, TableLayout, fill, lay_out, line_count

_LEADING = 1.3  # ems; exact, because fonts differ widely in their own
_SECOND_LANGUAGE = 0.75  # of the size of the first
_SMALLEST = 11
_BETWEEN_POINTS, _BULLET = 10, 20  # points, as in the template
_TABLE_SIZES = (20, 18, 16, 14, 13, 12)
_CELL_MARGIN = 3  # points, above and below
_JOURNAL_TABLE = "{7B1C4F52-6E0A-4D38-9A57-3C2E8D41F6B9}"  # a table style of the template


@dataclass(frozen=True)
class Passage:
    """Paragraphs, each of which holds a line a language."""

    paragraphs: Sequence[Sequence[Line]]
    size: float
    has_bullets: bool = False

    def height(self, width: float) -> float:
        room, gap = (width - _BULLET, _BETWEEN_POINTS) if self.has_bullets else (width, 0)
        lines = sum(
            _LEADING * size * line_count(plain(line), size, room)
            for paragraph in self.paragraphs
            for line, size in zip(paragraph, _sizes(self.size), strict=False)
        )
        return lines + gap * len(self.paragraphs)


def fitted(
    voice: Voice,
    texts: Sequence[Text | Sequence[Text]],
    room: tuple[float, float],
    sizes: Sequence[float],
    has_bullets: bool = False,
) -> Passage:
    """All the texts at the largest of the sizes that fits, or else the first few at the least."""
    width, height = room
    paragraphs = [lines_of(voice, text) for text in texts]
    for size in sizes:
        passage = Passage(paragraphs, size, has_bullets)
        if passage.height(width) <= height:
            return passage
    while len(passage.paragraphs) > 1 and passage.height(width) > height:
        passage = replace(passage, paragraphs=passage.paragraphs[:-1])
    if passage.height(width) > height and not has_bullets:  # no room for a translation
        passage = replace(passage, paragraphs=[lines[:1] for lines in passage.paragraphs])
    return passage


def set_text(frame: TextFrame, passage: Passage, language: str) -> None:
    """A translation is a quieter paragraph of its own, which can be deleted alone."""
    is_first = True
    for lines in passage.paragraphs:
        for number, (line, size) in enumerate(zip(lines, _sizes(passage.size), strict=False)):
            paragraph = frame.paragraphs[0] if is_first else frame.add_paragraph()
            is_first = False
            paragraph.line_spacing = Pt(round(_LEADING * size, 1))
            if number and passage.has_bullets:
                paragraph.level = 1  # which has no bullet
            is_japanese = language == "ja" and not number  # PowerPoint breaks lines by language
            for piece, is_italic in _at_breaks(line):
                if piece == "\n":
                    paragraph.add_line_break()
                    continue
                run = paragraph.add_run()
                run.text, font = piece, run.font
                font.size, font.italic = Pt(size), is_italic or None
                font.language_id = (
                    MSO_LANGUAGE_ID.JAPANESE if is_japanese else MSO_LANGUAGE_ID.ENGLISH_UK
                )
                if number:
                    font.bold, font.color.theme_color = False, MSO_THEME_COLOR.TEXT_2


def fitted_table(table: Table, voice: Voice, width: float, height: float) -> TableLayout:
    """All the rows at the largest size that fits, or else the first rows at the least."""
    layouts = [lay_out(table, voice, width, size) for size in _TABLE_SIZES]
    if fitting := [each for each in layouts if sum(row_heights(each)) <= height]:
        # A size smaller is better than names that wrap.
        return min(
            fitting[:3],
            key=lambda each: sum(map(each.depth, filter(None, [each.header, *each.rows]))),
        )
    layout = layouts[-1]
    rows = layout.rows
    while len(rows) > 1 and sum(row_heights(replace(layout, rows=rows))) > height:
        rows = rows[:-1]
    whole_blocks = [start for start in table.divided if len(rows) / 2 <= start <= len(rows)]
    return replace(layout, rows=rows[: max(whole_blocks, default=len(rows))])


def row_heights(layout: TableLayout) -> list[float]:
    rows = [layout.header, *layout.rows] if layout.header else layout.rows
    return [_LEADING * layout.size * layout.depth(row) + 2 * _CELL_MARGIN for row in rows]


def set_table(
    shape: GraphicFrame, table: Table, layout: TableLayout, document: Document, spare: float
) -> None:
    """`spare` is the height that the rows may grow by."""
    grid = shape.table
    shape.element.xpath(".//a:tableStyleId")[0].text = _JOURNAL_TABLE
    grid.first_row, grid.horz_banding = bool(layout.header), False
    for column, width in enumerate(layout.widths):
        grid.columns[column].width = Pt(width)
    heights = row_heights(layout)
    for row, height in zip(grid.rows, heights, strict=True):
        row.height = Pt(height + min(spare / len(heights), 18))
    first = -1 if layout.header else 0
    for at, row in enumerate(grid.rows, first):
        cells = layout.header if at < 0 else layout.rows[at]
        for column, (place, cell) in enumerate(zip(row.cells, cells, strict=True)):
            place.margin_top = place.margin_bottom = Pt(_CELL_MARGIN)
            follows_number = column and layout.numeric[column - 1] and not layout.numeric[column]
            place.margin_left = Pt(3 * PADDING if follows_number else PADDING)
            place.margin_right = Pt(PADDING + cell.indent * layout.size)
            place.vertical_anchor = MSO_ANCHOR.BOTTOM if at < 0 else MSO_ANCHOR.MIDDLE
            set_text(place.text_frame, Passage([cell.lines], layout.size), document.voice.language)
            for paragraph in place.text_frame.paragraphs:
                if layout.numeric[column]:
                    paragraph.alignment = PP_ALIGN.RIGHT
                if cell.strong:
                    paragraph.runs[0].font.bold = True
            if at >= 0 and (
                colour := fill(table, at, column, document.palette) or _band(table, at)
            ):
                place.fill.solid()
                place.fill.fore_color.rgb = RGBColor.from_string(colour[1:])


def _band(table: Table, row: int) -> str | None:
    """Every row is ruled, so every second block of rows is shaded."""
    return "#f5f5f5" if sum(start <= row for start in table.divided) % 2 else None


def _at_breaks(line: Line) -> Line:
    return [(part, italic) for piece, italic in line for part in re.split("(\n)", piece) if part]


def _sizes(first: float) -> tuple[float, float]:
    return first, min(first, max(_SMALLEST, round(_SECOND_LANGUAGE * first)))
