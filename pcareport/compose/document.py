"""The one document model that every format is written from."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from pcareport.figures.style import FULL_WIDTH, Palette
from pcareport.options import Options
from pcareport.text import Number, Phrase, Text, Voice, say

if TYPE_CHECKING:
    from pcareport.analysis.parts import Labels
    from pcareport.figures.canvas import Canvas


@dataclass(frozen=True)
class Paragraph:
    sentences: Sequence[Text]
    # body, lead (a section's conclusion), caution, verdict, alert (a verdict of change),
    # note (the analyst's), small, formula or manuscript (ready to paste into a paper)
    role: str = "body"


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]
    role: str = "body"  # body, caution or references


@dataclass(frozen=True)
class Table:
    name: str
    caption: Text | None  # a table without one is not numbered
    header: Sequence[Text]  # may be empty
    rows: Sequence[Sequence[Text]]
    note: Sequence[Text] = ()
    marked: int = 0  # so many leading rows are highlighted
    widths: Sequence[float] = ()  # shares of the page, for tables of prose

    @property
    def footnote(self) -> Sequence[Text]:
        return [say("note.prefix"), *self.note] if self.note else []

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Number) for row in self.rows)


@dataclass(frozen=True)
class Figure:
    name: str
    caption: Text | None  # a figure without one is not numbered, and not written alone
    draw: Callable[[Canvas], None]
    height: float  # points
    width: float = FULL_WIDTH
    note: Sequence[Text] = ()
    single_column: bool = False  # when written alone for a journal


Block = Paragraph | Heading | Bullets | Table | Figure


@dataclass(frozen=True)
class Caution:
    """Something that changes how to read the result. Page 1 shows the gravest."""

    gravity: int
    text: Phrase


@dataclass(frozen=True)
class Section:
    name: str
    blocks: Sequence[Block]
    cautions: Sequence[Caution] = ()

    @property
    def title(self) -> Phrase:
        return say(f"section.{self.name}")


@dataclass(frozen=True)
class Document:
    title: Text
    date: datetime.date
    byline: Sequence[Text]
    key_figures: Sequence[tuple[Text, Text]]  # label and value
    summary: Sequence[Block]  # page 1; empty in the paper style
    sections: Sequence[Section]
    options: Options
    labels: Labels = field(default_factory=dict)

    def blocks(self) -> Iterator[Block]:
        yield from self.summary
        for section in self.sections:
            yield from section.blocks

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks() if isinstance(block, Figure)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks() if isinstance(block, Table)]

    @cached_property
    def numbers(self) -> dict[str, Phrase]:
        """ "Table 1" or "Figure 1", by name."""
        kinds: dict[str, Sequence[Table | Figure]] = {"table": self.tables, "figure": self.figures}
        return {
            block.name: say(f"name.{kind}", number=number)
            for kind, blocks in kinds.items()
            for number, block in enumerate((each for each in blocks if each.caption), 1)
        }

    def caption(self, block: Table | Figure) -> Phrase:
        return say("name.caption", number=self.numbers[block.name], caption=block.caption)

    @cached_property
    def voice(self) -> Voice:
        return Voice.of(self.options.lang, self.labels, self.numbers)

    @property
    def byline_text(self) -> str:
        return "  ·  ".join(map(self.voice.inline, self.byline))

    @property
    def palette(self) -> Palette:
        return Palette.of(self.options.accent, monochrome=self.options.style == "paper")
