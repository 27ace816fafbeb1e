"""The report retold as slides: one message each, and the first three enough for a manager."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.text import Phrase, Reference, Text, say

MOST_SLIDES = 10
_MOST_POINTS = 4
# The sections that get slides, in order, and at most how many each.
_SECTIONS = {"change": 3, "types": 1, "groups": 2, "ranking": 1, "variance": 1, "scores": 1}


@dataclass(frozen=True)
class Slide:
    title: Text  # the message
    points: Sequence[Text] = ()  # the weightiest first: those that do not fit are left out
    exhibit: Table | Figure | None = None


def deck(document: Document) -> list[Slide]:
    slides = [_opening(document), *_first_page(document)]
    for name, most in _SECTIONS.items():
        blocks = [block for each in document.sections if each.name == name for block in each.blocks]
        slides += list(_topics(blocks))[:most]
    closing = [Slide(say("slides.cautions"), document.cautions)] if document.cautions else []
    return slides[: MOST_SLIDES - len(closing)] + closing


def _opening(document: Document) -> Slide:
    title, *points = _sentences(document.summary) or document.headline
    return Slide(title, points[:_MOST_POINTS])


def _first_page(document: Document) -> Iterator[Slide]:
    for block in document.summary:
        if isinstance(block, Figure | Table):
            yield Slide(document.headline[0], exhibit=block)


def _topics(blocks: Sequence[Block]) -> Iterator[Slide]:
    """A slide for each part of a section that has both a conclusion and something to show."""
    starts = [0, *(at for at, block in enumerate(blocks) if isinstance(block, Heading))]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=True):
        part = blocks[start:end]
        exhibits = [block for block in part if isinstance(block, Figure | Table)]
        if exhibits and (sentences := _sentences(part[:2])):
            yield Slide(sentences[0], sentences[1:_MOST_POINTS], exhibits[0])


def _sentences(blocks: Sequence[Block]) -> list[Text]:
    """Those that stand without the report's numbered tables and figures."""
    sentences: list[Text] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.role != "small":
            sentences += block.sentences
        elif isinstance(block, Bullets):
            sentences += block.items
    return [each for each in sentences if not _refers(each)]


def _refers(value: object) -> bool:
    if isinstance(value, Phrase):
        return any(map(_refers, value.values.values()))
    if isinstance(value, list | tuple):
        return any(map(_refers, value))
    return isinstance(value, Reference)
