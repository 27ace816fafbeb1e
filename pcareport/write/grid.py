"""A table's text and column widths, for formats that cannot fit a table to the page themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pcareport.compose.document import Table
from pcareport.fonts import text_width
from pcareport.text import Number, Text, Voice, shortened

PADDING = 4.0  # points, on each side of a cell
_LONGEST_NAME = 120
_SPARE = 1.1  # text is measured in the bundled font, but set in the reader's
_BOLD = 1.15
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Cell:
    lines: list[str]  # one a language
    strong: bool = False
    indent: float = 0  # ems from the right, which line up the decimal points of a column


@dataclass(frozen=True)
class Grid:
    header: list[Cell]
    rows: list[list[Cell]]
    numeric: list[bool]
    widths: list[float]  # points
    size: float  # of the font; less than was asked for if the numbers would not fit

    def is_short(self) -> bool:
        """Whether it is better kept on one page."""

        def height(cell: Cell, width: float) -> float:
            room = width - 2 * PADDING
            return sum(text_width(line, self.size) // room + 1 for line in cell.lines)

        return sum(max(map(height, row, self.widths)) for row in self.rows) <= 24


def writable(text: str) -> str:
    """The text, with each character that XML forbids spelt out."""
    return _UNWRITABLE.sub(spelt_out, text)


def spelt_out(found: re.Match[str]) -> str:
    return f"[U+{ord(found[0]):04X}]"


def lines_of(voice: Voice, text: Text | Sequence[Text]) -> list[str]:
    return [writable(line) for line in voice.lines(text)]


def lay_out(table: Table, voice: Voice, room: float, size: float) -> Grid:
    header = [Cell(lines_of(voice, title)) for title in table.header]
    count = len(table.header or table.rows[0])
    numeric = [table.is_numeric(at) for at in range(count)]
    columns = [_column(table, at, voice) for at in range(count)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if table.widths:
        return Grid(header, rows, numeric, [share * room for share in table.widths], size)

    least, most = [], []  # in ems: with all text wrapped, and with none
    for at, cells in enumerate(columns):
        titles = header[at].lines if header else []
        body = max(
            (_ems(c.lines) * (_BOLD if c.strong else 1) + c.indent for c in cells), default=0
        )
        words = min(_ems([word for title in titles for word in title.split()]), 6.5)
        least.append(max(words, body if numeric[at] else min(body, 9), 1) + 0.2)
        most.append(max(least[-1], min(body, 40), _ems(titles)))
    usable = room - 2 * PADDING * count
    size = min(size, int(2 * usable / sum(least)) / 2)
    ems = usable / size
    if sum(most) <= ems:
        shares = [width + (ems - sum(most)) / count for width in most]
    else:
        stretch = (ems - sum(least)) / (sum(most) - sum(least))
        shares = [low + stretch * (high - low) for low, high in zip(least, most, strict=True)]
    return Grid(header, rows, numeric, [share * size + 2 * PADDING for share in shares], size)


def _column(table: Table, at: int, voice: Voice) -> list[Cell]:
    texts = [row[at] for row in table.rows]
    shown = [lines_of(voice, text) for text in texts]
    tails = {
        row: text_width("".join(shown[row][0].partition(".")[1:]), 1)
        for row, text in enumerate(texts)
        if isinstance(text, Number)
    }
    longest = max(tails.values(), default=0)
    return [
        Cell(lines, text.strong, round(longest - tails[row], 2))
        if isinstance(text, Number)
        else Cell(lines if table.widths else [shortened(line, _LONGEST_NAME) for line in lines])
        for row, (text, lines) in enumerate(zip(texts, shown, strict=True))
    ]


def _ems(lines: list[str]) -> float:
    return _SPARE * max((text_width(line, 1) for line in lines if line), default=0)
