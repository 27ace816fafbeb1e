"""A table's text and column widths, for formats that cannot fit a table to the page themselves."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pcareport.compose.document import Table
from pcareport.figures.style import Palette
from pcareport.fonts import text_width
from pcareport.shortening import display_width, shortened
from pcareport.text import Number, Phrase, Text, Voice
from pcareport.write.safe_text import Line, lines_of, plain

PADDING = 4.0  # points, on each side of a cell
_SPARE = 1.08
_SCRIPT_GAP = 0.5  # ems, set around Latin letters and digits in Japanese text
_SCRIPTS_MEET = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])[!-~]")
_BOLD = 1.15
_LONGEST_NAME = 160
_LEAST_TINTED = 0.25


@dataclass(frozen=True)
class TableCell:
    lines: list[Line]  # one a language
    strong: bool = False
    indent: float = 0  # ems from the right, which line up the decimal points of a column

    @property
    def ems(self) -> float:
        """Its width when nothing wraps."""
        return _ems([plain(line) for line in self.lines]) * (_BOLD if self.strong else 1)


@dataclass(frozen=True)
class TableLayout:
    header: list[TableCell]
    rows: list[list[TableCell]]
    numeric: list[bool]
    widths: list[float]  # points
    size: float  # of the font; less than was asked for if the numbers would not fit

    def depth(self, row: Sequence[TableCell]) -> int:
        """How many lines of text a row takes."""
        return max(
            sum(line_count(plain(line), self.size, width - 2 * PADDING) for line in cell.lines)
            for cell, width in zip(row, self.widths, strict=True)
        )

    def is_short(self, style: str) -> bool:
        """Whether it is better kept on one page. A paper minds a half-empty page less."""
        return sum(map(self.depth, self.rows)) <= (36 if style == "paper" else 16)


def line_count(text: str, size: float, room: float) -> int:
    """Where a line wraps, about an em and a half at its end goes unused."""
    widths = [_width(part) * size for part in text.split("\n")]
    used = max(room - 1.5 * size, size)
    return sum(1 + max(0, math.ceil((width - room) / used)) for width in widths)


def fill(table: Table, row: int, column: int, palette: Palette) -> str | None:
    """The colour behind a cell. A tint stands in for the bar that the pages draw."""
    cell = table.rows[row][column]
    bar = (cell.bar or 0) if isinstance(cell, Number) else 0
    if abs(bar) >= _LEAST_TINTED and not palette.is_monochrome:
        return palette.shade(round(bar, 1))  # Excel allows only so many formats
    return palette.tint if row < table.marked or row in table.highlighted else None


def lay_out(table: Table, voice: Voice, room: float, size: float) -> TableLayout:
    header = [TableCell(lines_of(voice, title)) for title in table.header]
    count = len(table.header or table.rows[0])
    numeric = [table.is_numeric(at) for at in range(count)]
    columns = [_column([row[at] for row in table.rows], voice, table) for at in range(count)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if table.widths:
        return TableLayout(header, rows, numeric, [share * room for share in table.widths], size)

    least, most = [], []  # in ems: with all text wrapped, and with none
    for at, cells in enumerate(columns):
        titles = [plain(line) for line in header[at].lines] if header else []
        body = max((cell.ems + cell.indent for cell in cells), default=0)
        words = min(_ems([word for title in titles for word in title.split()]), 6.5)
        least.append(max(words, body if numeric[at] else min(body, 9), 1) + 0.2)
        most.append(max(least[-1], min(body, 40) + 0.2, _ems(titles) + 0.2))
    usable = room - 2 * PADDING * count
    size = min(size, max(1, int(2 * usable / sum(least)) / 2))
    ems = usable / size
    if sum(most) <= ems:
        shares = [width + (ems - sum(most)) / count for width in most]
    else:
        stretch = (ems - sum(least)) / (sum(most) - sum(least))
        shares = [low + stretch * (high - low) for low, high in zip(least, most, strict=True)]
    widths = [share * size + 2 * PADDING for share in shares]
    return TableLayout(header, rows, numeric, widths, size)


def _column(texts: Sequence[Text], voice: Voice, table: Table) -> list[TableCell]:
    shown = [lines_of(voice, text) for text in texts]
    decimals = {
        row: text_width("".join(plain(shown[row][0]).partition(".")[1:]), 1)
        for row, text in enumerate(texts)
        if isinstance(text, Number)
    }
    longest = max(decimals.values(), default=0)
    cells = []
    for row, (text, lines) in enumerate(zip(texts, shown, strict=True)):
        if isinstance(text, Number):
            cells.append(TableCell(lines, text.strong, round(longest - decimals[row], 2)))
        else:
            is_prose = table.widths or isinstance(text, Phrase)
            cells.append(TableCell(lines if is_prose else [*map(_bounded, lines)]))
    return cells


def _bounded(line: Line) -> Line:
    return [(shortened(piece, _LONGEST_NAME), italic) for piece, italic in line]


def _ems(lines: list[str]) -> float:
    return max((_width(part) for line in lines for part in line.split("\n")), default=0)


def _width(text: str) -> float:
    """In ems. Full-width letters are alike in any font; the reader's Latin ones may be wider."""
    if not text:
        return 0
    full = display_width(text) - len(text)
    return (
        full
        + _SPARE * (text_width(text, 1) - full)
        + _SCRIPT_GAP * len(_SCRIPTS_MEET.findall(text))
    )
