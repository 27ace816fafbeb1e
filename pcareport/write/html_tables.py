"""What a table's HTML needs beyond its text: classes for the cells, and widths for the columns."""

from collections.abc import Iterator

from pcareport.compose.document import Table
from pcareport.figures.style import FULL_WIDTH, Palette
from pcareport.fonts import text_width
from pcareport.shortening import display_width, shortened
from pcareport.text import Number, Text, Voice, format_number

_LONGEST_NAME = 160
_TINTS = 6
_SIZE, _PADDING = 8.4, 10  # points, both with a little to spare
_WIDEST_HEADING, _NARROWEST_TEXT = 85, 90
Cells = list[tuple[str, Text]]


def shades(palette: Palette) -> dict[str, str]:
    """The colour of each class of tint."""
    amounts = (step / _TINTS for step in range(-_TINTS, _TINTS + 1))
    return {_tint(amount): palette.shade(amount) for amount in amounts}


def _tint(amount: float) -> str:
    return f"tint{round(max(-1, min(amount, 1)) * _TINTS)}"


def cells(table: Table, voice: Voice) -> Iterator[Cells]:
    """Each cell with its CSS classes. Padding lines up decimal points down a column."""
    most = [max(map(_decimals, column)) for column in zip(*table.rows, strict=True)]
    numeric = [table.is_numeric(at) for at in range(len(most))]
    for row in table.rows:
        found: Cells = []
        for at, cell in enumerate(row):
            classes = []
            if numeric[at]:
                classes.append("n")
            elif at and numeric[at - 1]:
                classes.append("apart")
            if isinstance(cell, Number):
                classes += _number_classes(cell, most[at])
                cell = format_number(cell.value, cell.style)
            elif not table.widths and display_width(words := voice.inline(cell)) > 20:
                classes.append("long")
                cut = shortened(words, _LONGEST_NAME)
                cell = cell if cut == words else cut
            found.append((" ".join(classes), cell))
        yield found


def _number_classes(number: Number, decimals: int) -> Iterator[str]:
    if number.strong:
        yield "strong"
    if number.bar is not None:
        yield _tint(number.bar)
    if gap := decimals - _decimals(number):
        yield f"pad{gap}" if _decimals(number) else f"pad{gap} whole"


def _decimals(cell: Text) -> int:
    if not isinstance(cell, Number):
        return 0
    return len(format_number(cell.value, cell.style).partition(".")[2])


def column_shares(table: Table, voice: Voice) -> list[float]:
    """Given widths spare the typesetter measuring every cell. Empty where it must do so."""
    if table.widths or not table.header or not table.rows:
        return list(table.widths)
    widths = [_natural_width(table, at, voice) for at in range(len(table.header))]
    if (excess := sum(widths) - FULL_WIDTH) > 0:
        texts = [at for at in range(len(widths)) if not table.is_numeric(at)]
        widest = max(texts, key=widths.__getitem__, default=0)
        widths[widest] -= excess
        if not texts or widths[widest] < _NARROWEST_TEXT:
            return []
    spare = (FULL_WIDTH - sum(widths)) / len(widths)
    return [(width + spare) / FULL_WIDTH for width in widths]


def _natural_width(table: Table, at: int, voice: Voice) -> float:
    column = [row[at] for row in table.rows]
    decimals = max(map(_decimals, column))
    lines = [
        line + "0" * (decimals - _decimals(cell) + 1) if isinstance(cell, Number) else line
        for cell in column
        for line in voice.lines(cell)
    ]
    heading = max(text_width(line, _SIZE) for line in voice.lines(table.header[at]))
    indent = 8 if at and not table.is_numeric(at) else 0
    content = max(text_width(line, _SIZE) for line in lines)
    return max(content, min(heading, _WIDEST_HEADING)) + _PADDING + indent
