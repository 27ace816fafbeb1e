"""PowerPoint: the report's findings as a short deck, with editable text and tables.

Its look is that of the two layouts in templates/slides.pptx, which can be edited in PowerPoint.
"""

import io
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import BinaryIO

import pptx
from pptx.shapes.autoshape import Shape
from pptx.slide import Slide as Page
from pptx.util import Pt

from pcareport.compose.document import Document, Figure, Table
from pcareport.compose.slides import Slide, deck
from pcareport.shortening import shortened
from pcareport.text import Text, say
from pcareport.write import office
from pcareport.write.pictures import as_png
from pcareport.write.safe_text import safe
from pcareport.write.slide_text import (
    Passage,
    fitted,
    fitted_table,
    row_heights,
    set_table,
    set_text,
)
from pcareport.write.table_layout import line_count

# The template's placeholders
_TITLE, _POINTS, _FOOTER, _PAGE_NUMBER = 0, 1, 11, 12
_FINDING, _BYLINE, _CAUTION, _REMARKS, _NOTE = 13, 14, 15, 16, 13

_TITLE_SIZES = (32, 28, 26, 24, 22, 20, 18, 16, 14, 12)
_POINT_SIZES = (22, 20, 18, 16, 15)
_ZOOM = 1.65  # figures are drawn small and enlarged, so that their type is 12 pt
_DPI = 400  # before enlarging
_BESIDE_FIGURE = 0.3  # the share of the width that the points take
_BOLD = 0.96  # of the width, since bold type is wider than what is measured
_GAP = 14  # points


def write_pptx(document: Document, stream: BinaryIO) -> None:
    writer = _DeckWriter(document)
    opening, *rest = deck(document)
    writer.opening(opening)
    for slide in rest:
        writer.finding(slide)
    office.write_undated(writer.presentation.save, stream)


class _DeckWriter:
    def __init__(self, document: Document) -> None:
        self.document, self.voice = document, document.voice
        self.presentation = pptx.Presentation(office.template("slides.pptx", document.palette))
        office.set_properties(self.presentation.core_properties, document)

    def opening(self, slide: Slide) -> None:
        page = self.page("Opening", self.document.title, _TITLE_SIZES)
        self.write(page.placeholders[_BYLINE], [self.document.byline_text], (14, 12, 10))
        bold = self.heading(page.placeholders[_FINDING], slide.title, _TITLE_SIZES[1:])
        sizes = [size for size in _POINT_SIZES[1:] if size < bold] or _POINT_SIZES[-1:]
        self.write(page.placeholders[_POINTS], slide.points, sizes, has_bullets=True)
        self.write(page.placeholders[_CAUTION], slide.cautions, (16, 14, 12))
        self.note(page.placeholders[_REMARKS], slide.note)
        self.logo(page, right=912, middle=62, room=(130, 56))

    def finding(self, slide: Slide) -> None:
        page = self.page("Finding", slide.title, _TITLE_SIZES[2:])
        body = page.placeholders[_POINTS]
        left, top, width, height = (
            each.pt for each in (body.left, body.top, body.width, body.height)
        )
        note = page.placeholders[_NOTE]
        if isinstance(slide.exhibit, Table):
            height -= note.height.pt
            taken = self.table(page, slide.exhibit, body, note) + _GAP
            top, height = top + taken, height - taken
        elif isinstance(slide.exhibit, Figure):
            height -= self.note(note, slide.exhibit.note)
            taken = width * (1 - _BESIDE_FIGURE) if slide.points else width
            self.figure(page, slide.exhibit, body, taken, height)
            left, width = left + taken + _GAP, width - taken - _GAP
        else:
            self.note(note, slide.note)
        if slide.exhibit:
            _move(body, left, top, max(width, 0), max(height, 0))
        sizes = _POINT_SIZES[2:] if slide.exhibit else _POINT_SIZES
        self.write(body, slide.points, sizes, has_bullets=True)
        self.logo(page, right=874, middle=521, room=(90, 22))

    def page(self, layout_name: str, title: Text | Sequence[Text], sizes: Sequence[float]) -> Page:
        [layout] = [each for each in self.presentation.slide_layouts if each.name == layout_name]
        page: Page = self.presentation.slides.add_slide(layout)
        shape = page.placeholders[_TITLE]
        self.heading(shape, title, sizes)
        for each in layout.shapes:  # python-pptx leaves these two off a new slide
            if each.is_placeholder and each.placeholder_format.idx in (_FOOTER, _PAGE_NUMBER):
                copy = deepcopy(each.element)
                copy.xpath(".//p:cNvPr")[0].set("id", str(100 + each.placeholder_format.idx))
                shape.element.getparent().append(copy)
        running = self.document.options.footer or self.presentation.core_properties.title
        page.placeholders[_FOOTER].text = shortened(" ".join(safe(running).split()), 120)
        return page

    def heading(self, shape: Shape, text: Text | Sequence[Text], sizes: Sequence[float]) -> float:
        """A little smaller rather than with a few letters on a second line."""
        width = _BOLD * shape.width.pt
        line = self.voice.lines(text)[0]
        sizes = [size for size in sizes[:3] if line_count(line, size, width) == 1] + list(sizes)
        passage = fitted(self.voice, [text], (width, shape.height.pt), sizes)
        set_text(shape.text_frame, passage, self.voice.language)
        return passage.size

    def write(
        self,
        shape: Shape,
        texts: Sequence[Text | Sequence[Text]],
        sizes: Sequence[float],
        has_bullets: bool = False,
    ) -> float:
        """Fill a placeholder with as much as fits, or remove it. Gives the height used."""
        width, height = shape.width.pt, shape.height.pt
        passage = fitted(self.voice, texts, (width, height), sizes, has_bullets)
        if has_bullets and passage.height(width) > height:
            passage = Passage([], passage.size)
        if passage.paragraphs:
            set_text(shape.text_frame, passage, self.voice.language)
        else:
            shape.element.getparent().remove(shape.element)
        return passage.height(width)

    def note(self, shape: Shape, sentences: Sequence[Text]) -> float:
        """As many sentences as there is room for."""
        width, height = shape.width.pt, shape.height.pt
        kept = list(sentences)
        while kept and fitted(self.voice, [kept], (width, height), [11]).height(width) > height:
            kept.pop()
        used = self.write(shape, [kept] if kept else [], (12, 11))
        if kept:
            _move(shape, shape.left.pt, shape.top.pt + height - used, width, used)
        return used

    def table(self, page: Page, table: Table, body: Shape, note: Shape) -> float:
        """Gives its height."""
        room = body.height.pt - note.height.pt
        layout = fitted_table(replace(table, widths=()), self.voice, body.width.pt, room)
        notes = list(table.note)
        if len(layout.rows) < len(table.rows):
            notes.insert(0, say("slides.more_rows"))
        self.note(note, notes)
        heights = row_heights(layout)
        shape = page.shapes.add_table(
            len(heights), len(layout.widths), body.left, body.top, body.width, body.height
        )
        shape.name = table.name
        set_table(shape, table, layout, self.document, room - sum(heights))
        return float(shape.height.pt)

    def figure(self, page: Page, figure: Figure, body: Shape, width: float, height: float) -> None:
        small = replace(figure, width=width / _ZOOM, height=height / _ZOOM)
        picture = io.BytesIO(as_png(self.document, small, _DPI))
        shape = page.shapes.add_picture(picture, body.left, body.top, Pt(width))
        shape.name = figure.name
        description = self.voice.inline(figure.alternative)
        shape.element.xpath(".//p:cNvPr")[0].set("descr", safe(description))

    def logo(self, page: Page, right: float, middle: float, room: tuple[float, float]) -> None:
        if path := self.document.options.logo:
            picture, width, height = office.logo(path, *room)
            left, top = Pt(right - width), Pt(middle - height / 2)
            shape = page.shapes.add_picture(picture, left, top, Pt(width))
            shape.element.xpath(".//p:cNvPr")[0].set("descr", "Logo")


def _move(shape: Shape, left: float, top: float, width: float, height: float) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, (left, top, width, height))
