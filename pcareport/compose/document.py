"""The one document model that every format is written from."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from pcareport.analysis.parts import Labels
from pcareport.figures.panel import Plot
from pcareport.figures.style import FULL_WIDTH, TALLEST, Palette
from pcareport.options import Options
from pcareport.text import Number, Phrase, Text, Voice, say

Role = Literal[
    "body",
    "headline",  # the finding that opens page 1
    "lead",  # a section's conclusion
    "verdict",  # of no change
    "alert",  # a verdict of change
    "note",  # the analyst's
    "small",
]


@dataclass(frozen=True)
class Paragraph:
    sentences: Sequence[Text]
    role: Role = "body"


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]
    role: Literal["body", "findings", "caution", "references"] = "body"


@dataclass(frozen=True)
class Table:
    name: str
    caption: Text | None  # a table without one is not numbered
    header: Sequence[Text]  # may be empty
    rows: Sequence[Sequence[Text]]
    note: Sequence[Text] = ()
    marked: int = 0  # so many leading rows are highlighted
    widths: Sequence[float] = ()  # shares of the page, for tables of prose
    divided: Sequence[int] = ()  # the rows that open a new block
    highlighted: Sequence[int] = ()  # rows that the user asked to have marked
    sortable: bool = False  # in a browser

    @property
    def footnote(self) -> Sequence[Text]:
        return [say("note.prefix"), *self.note] if self.note else []

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Number) for row in self.rows)


@dataclass(frozen=True)
class Figure:
    name: str
    caption: Text | None  # a figure without one is not numbered, and not written alone
    plot: Plot
    height: float  # points
    width: float = FULL_WIDTH
    note: Sequence[Text] = ()
    single_column: bool = False  # when written alone for a journal
    # With a least height it is elastic: on a printed page 1 it takes the room that the text leaves.
    least_height: float = 0
    description: Text | None = None  # for a screen reader, where there is no caption

    @property
    def alternative(self) -> Text:
        return self.caption or self.description or say("caption.scores")

    def unnumbered(self) -> "Figure":
        return replace(self, caption=None, description=self.alternative)


Block = Paragraph | Heading | Bullets | Table | Figure


@dataclass(frozen=True)
class Caution:
    """Something that changes how to read the result. Page 1 shows the gravest."""

    gravity: int
    text: Phrase


@dataclass(frozen=True)
class Section:
    name: str
    blocks: Sequence[Block]  # the first is a lead paragraph, which opens with the conclusion
    cautions: Sequence[Caution] = ()
    advice: Sequence[Phrase] = ()  # for the author's terminal, so it may name options

    @property
    def lead(self) -> Sequence[Text]:
        leads = (each for each in self.blocks if isinstance(each, Paragraph))
        return next((each.sentences for each in leads if each.role == "lead"), ())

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
    variables: Sequence[str] = ()  # their names are shortened as a set
    scope: Text = ""  # the key figures as one line
    headline: Sequence[Text] = ()  # the finding, as page 1 states it
    cautions: Sequence[Phrase] = ()  # all of them, the gravest first
    advice: Sequence[Phrase] = ()  # for the author; never on a page

    def with_room(self, points: float) -> "Document":
        """With the elastic figure at its lowest, plus the room that page 1 then has left."""
        summary = [
            replace(block, height=min(block.least_height + points, TALLEST))
            if isinstance(block, Figure) and block.least_height
            else block
            for block in self.summary
        ]
        return replace(self, summary=summary)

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
        return Voice.of(self.options.lang, self.labels, self.numbers, self.variables)

    @property
    def byline_text(self) -> str:
        return "  ·  ".join(map(self.voice.inline, self.byline))

    @property
    def palette(self) -> Palette:
        return Palette.of(self.options.accent, monochrome=self.options.style == "paper")
