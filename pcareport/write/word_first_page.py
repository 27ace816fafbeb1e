"""Fit page 1 to one page of Word, by an estimate, since only Word itself can measure it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.figures.style import FULL_WIDTH
from pcareport.text import Text
from pcareport.write.table_layout import lay_out, line_count

TABLE_SIZE = 8.0  # points, as in the templates
_MOST_SHRUNK = 30  # points that the picture may lose


def fitted_summary(document: Document, height: float) -> Sequence[Block]:
    """The picture takes the room that is left. Where none is, details give way one by one."""
    economies: tuple[Callable[[Block], Block], ...] = (_without_note, _with_two_axes)
    for economy in economies:
        if _least_height(document) - _MOST_SHRUNK > height:
            document = replace(document, summary=[*map(economy, document.summary)])
    return document.with_room(max(height - _least_height(document), -_MOST_SHRUNK)).summary


def _without_note(block: Block) -> Block:
    return replace(block, note=()) if isinstance(block, Figure) else block


def _with_two_axes(block: Block) -> Block:
    if isinstance(block, Table) and block.name == "poles":
        return replace(block, rows=block.rows[:2], note=())
    return block


def _least_height(document: Document) -> float:
    """Of page 1, with its picture at the lowest."""

    def prose(text: Text | Sequence[Text], size: float) -> float:
        sizes = (size, min(size, 9.5))  # a heading's translation is smaller
        lines = zip(filter(None, document.voice.lines(text)), sizes, strict=False)
        return 4 + sum(1.5 * own * line_count(line, own, FULL_WIDTH) for line, own in lines)

    height = prose(document.title, 18) + prose(document.scope, 8.5) + 48
    for block in document.summary:
        match block:
            case Paragraph():
                height += prose(block.sentences, {"headline": 12, "small": 8}.get(block.role, 9.5))
            case Bullets():
                height += sum(prose(item, 9) for item in block.items)
            case Heading():
                height += 26
            case Figure():
                height += (block.least_height or block.height) + prose(block.note, 7.5)
            case Table():
                layout = lay_out(block, document.voice, FULL_WIDTH, TABLE_SIZE)
                rows = filter(None, [layout.header, *layout.rows])
                height += sum(1.4 * layout.size * layout.depth(row) + 3 for row in rows)
                height += prose(block.note, 7.5)
    return height
