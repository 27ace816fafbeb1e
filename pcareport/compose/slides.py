"""The report retold as slides: one message each, and the first three enough for a manager."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pcareport.compose.document import Block, Bullets, Document, Figure, Paragraph, Table
from pcareport.text import Component, Phrase, Reference, Text, say, some

MOST_SLIDES = 10
_MOST_POINTS = 5
_MOST_LOADINGS = 14  # rows; a longer table gives way to a picture
_LEVELS = ("all_fell", "all_rose", "levels_fell", "levels_rose", "level_fell", "level_rose")
# What a job shows of a change, under the first of these sentences that the report has.
MOVES = {
    "means_then": (*_LEVELS, "unit", "unit_smaller", "unsure", "level", "level_but"),
    "map": ("row_fell", "row_rose", "jumped", "gone", "movers", "new"),
    "movement": ("changed",),
    "level_trend": ("drift", "verdict_seasonal", "seasonal", "on_year", "on_year_steady"),
}


@dataclass(frozen=True)
class Slide:
    title: Text | Sequence[Text]  # the message
    points: Sequence[Text] = ()  # the weightiest first: those that do not fit are left out
    exhibit: Table | Figure | None = None
    note: Sequence[Text] = ()  # for a slide without an exhibit, which has its own
    cautions: Sequence[Text] = ()  # on the first slide only


def deck(document: Document) -> list[Slide]:
    """The first slide sums up. Where there are too many, the most technical ones give way."""
    moves = _moves(document)
    slides = [
        _summary(document),
        *moves,
        *_first_page(document, moves),
        *_topic(document, "types", "types"),
        *_topic(document, "groups", "group_means"),
        *_ranking(document),
        *_variables(document),
        *_choice(document),
    ]
    closing = (
        [Slide(say("slides.cautions"), document.cautions)] if len(document.cautions) > 1 else []
    )
    return slides[: MOST_SLIDES - len(closing)] + closing


def _summary(document: Document) -> Slide:
    """The headline or, in a job, the verdict; then page 1's other findings."""
    blocks = [each for each in document.summary if _role(each) != "caution"]
    opening, *rest = sorted(blocks, key=lambda each: _role(each) == "note")
    points = [*_sentences(rest), document.scope][:_MOST_POINTS]
    warning = [say("slides.caution", text=each) for each in document.cautions[:1]]
    small = [each for each in rest if isinstance(each, Paragraph) and each.role == "small"]
    remarks = [each for block in small for each in block.sentences]
    remarks = [each for each in remarks if "summary.more_cautions" not in _by_key(each)]
    return Slide(_sentences([opening]), points, note=remarks, cautions=warning)


def _role(block: Block) -> str | None:
    return block.role if isinstance(block, Paragraph | Bullets) else None


def _moves(document: Document) -> list[Slide]:
    """The one that shows the reason for the verdict comes first."""
    if not (section := _blocks(document, "change")):
        return []
    blocks = [*document.summary, *section]
    told, reasons = _by_key(_sentences(blocks)), _by_key(_summary(document).title)
    exhibits, slides = _exhibits(blocks), list[Slide]()
    for name, keys in MOVES.items():
        titles = [told[f"change.{key}"] for key in keys if f"change.{key}" in told]
        if name in exhibits and titles:
            place = 0 if titles[0].key in reasons else len(slides)
            slides.insert(place, Slide(titles[0], exhibit=exhibits[name]))
    return slides


def _first_page(document: Document, moves: Sequence[Slide]) -> Iterator[Slide]:
    exhibits = _exhibits(document.summary)
    picture = next(each for each in exhibits.values() if isinstance(each, Figure))
    poles = exhibits.get("poles")
    if any(slide.exhibit is picture for slide in moves):
        yield Slide(document.headline[0], exhibit=poles)
        return
    yield Slide(document.headline[0], exhibit=picture)
    if poles and isinstance(document.scope, Phrase):
        yield Slide(replace(document.scope, key="slides.axes"), exhibit=poles)
    if "timeline" in exhibits:
        yield Slide(say("slides.timeline"), exhibit=exhibits["timeline"])


def _topic(document: Document, section: str, exhibit: str) -> Iterator[Slide]:
    """The section's conclusion over one of its tables or figures, if it has that one."""
    blocks = _blocks(document, section)
    if shown := _exhibits(blocks).get(exhibit):
        title, *points = _sentences([each for each in blocks if isinstance(each, Paragraph)])
        has_side = isinstance(shown, Figure)
        yield Slide(title, points[:_MOST_POINTS] if has_side else _sentences(blocks[:1])[1:], shown)


def _ranking(document: Document) -> Iterator[Slide]:
    """The names need the whole width, so the points go under the chart."""
    for slide in _topic(document, "ranking", "ranks"):
        if chart := slide.exhibit:
            yield Slide(slide.title, exhibit=replace(chart, note=[*slide.points, *chart.note]))


def _variables(document: Document) -> Iterator[Slide]:
    """Their table if it is short; else their picture or, if page 1's was that, their names."""
    exhibits = _exhibits(_blocks(document, "loadings"))
    table = exhibits.get("rotated") or exhibits["loadings"]
    if not isinstance(table, Table):
        return
    if len(table.rows) <= _MOST_LOADINGS:
        yield from _topic(document, "loadings", table.name)
    elif "map" in _exhibits(document.summary):
        for slide in _topic(document, "loadings", "curves" if "curves" in exhibits else "biplot"):
            yield replace(slide, points=())
    elif "curves" not in exhibits:
        for slide in _topic(document, "loadings", table.name):
            yield replace(slide, exhibit=_by_component(table))


def _by_component(loadings: Table) -> Table:
    """The table's rows stand in a block for each component."""
    components = [title for title in loadings.header if isinstance(title, Component)]
    rows: list[list[Text]] = [
        [component, say("list.plain", items=some([row[0] for row in loadings.rows[start:end]], 8))]
        for component, (start, end) in zip(
            components, pairwise([0, *loadings.divided]), strict=False
        )
        if end > start
    ]
    if not rows:
        return loadings
    note = [each for each in loadings.note if "note.reversed" in _by_key(each)]
    return Table("by_component", None, [say("term.component"), say("slides.closest")], rows, note)


def _choice(document: Document) -> Iterator[Slide]:
    for slide in _topic(document, "variance", "scree"):
        if isinstance(kept := slide.title, Phrase):
            yield Slide(replace(kept, key="slides.kept"), slide.points[:2], slide.exhibit)


def _blocks(document: Document, section: str) -> list[Block]:
    return [block for each in document.sections if each.name == section for block in each.blocks]


def _exhibits(blocks: Sequence[Block]) -> dict[str, Table | Figure]:
    return {block.name: block for block in blocks if isinstance(block, Table | Figure)}


def _sentences(blocks: Sequence[Block]) -> list[Text]:
    """Those that stand without the report's numbered tables and figures."""
    sentences: list[Text] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.role != "small":
            sentences += block.sentences
        elif isinstance(block, Bullets):
            sentences += block.items
    return [
        each for each in sentences if not any(isinstance(part, Reference) for part in _within(each))
    ]


def _by_key(text: Text | Sequence[Text]) -> dict[str, Phrase]:
    return {each.key: each for each in _within(text) if isinstance(each, Phrase)}


def _within(value: object) -> Iterator[object]:
    """A text, and all that it is made of."""
    yield value
    if isinstance(value, Phrase):
        yield from _within(list(value.values.values()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _within(each)
