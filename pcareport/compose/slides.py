"""The report retold as slides: one message each, and the first three enough for a manager."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pcareport.compose.document import Block, Bullets, Document, Figure, Paragraph, Table
from pcareport.text import Phrase, Reference, Text, say

MOST_SLIDES = 10
_MOST_POINTS = 5


@dataclass(frozen=True)
class Slide:
    title: Text  # the message
    points: Sequence[Text] = ()  # the weightiest first: those that do not fit are left out
    exhibit: Table | Figure | None = None


def deck(document: Document) -> list[Slide]:
    """The first slide sums up. Where there are too many, the most technical ones give way."""
    slides = [
        _summary(document),
        *_first_page(document),
        *_topic(document, "types", "types"),
        *_topic(document, "groups", "group_means"),
        *_topic(document, "ranking", "ranks"),
        *_variables(document),
        *_choice(document),
    ]
    closing = [_cautions(document)] if len(document.cautions) > 1 else []
    return slides[: MOST_SLIDES - len(closing)] + closing


def _summary(document: Document) -> Slide:
    findings = [
        block
        for block in document.summary
        if not (isinstance(block, Bullets) and block.role == "caution")
    ]
    title, *points = _sentences(findings)
    warning = [say("slides.caution", text=each) for each in document.cautions[:1]]
    return Slide(title, [*points[: _MOST_POINTS - len(warning)], *warning])


def _first_page(document: Document) -> Iterator[Slide]:
    exhibits = {each.name: each for each in document.summary if isinstance(each, Figure | Table)}
    picture = next(each for each in exhibits.values() if isinstance(each, Figure))
    yield Slide(document.headline[0], exhibit=picture)
    if isinstance(scope := document.scope, Phrase):
        yield Slide(replace(scope, key="slides.axes"), exhibit=exhibits["poles"])
    if timeline := exhibits.get("timeline"):
        yield Slide(say("slides.timeline"), exhibit=timeline)


def _topic(document: Document, section: str, exhibit: str) -> Iterator[Slide]:
    """The section's conclusion over one of its tables or figures, if it has that one."""
    blocks = [block for each in document.sections if each.name == section for block in each.blocks]
    for block in blocks:
        if isinstance(block, Figure | Table) and block.name == exhibit:
            title, *points = _sentences(blocks)
            yield Slide(title, points[:_MOST_POINTS], block)


def _variables(document: Document) -> Iterator[Slide]:
    """Unless page 1's picture was of the variables already."""
    if any(isinstance(each, Figure) and each.name == "map" for each in document.summary):
        slides = [*_topic(document, "loadings", "curves"), *_topic(document, "loadings", "biplot")]
        yield replace(slides[0], points=())


def _choice(document: Document) -> Iterator[Slide]:
    for slide in _topic(document, "variance", "scree"):
        kept, (decision, *rest) = slide.title, slide.points
        yield replace(slide, title=decision, points=[kept, *rest])


def _cautions(document: Document) -> Slide:
    return Slide(say("slides.cautions", count=len(document.cautions)), document.cautions)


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
