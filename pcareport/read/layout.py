"""Find where the data begin in a grid, and which lines above them are the header."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read import vocabulary
from pcareport.read.grid import Grid, Shape
from pcareport.read.header import name_columns
from pcareport.read.numbers import decimal_votes, is_marker, parse_either, winner

_INSPECTED_COLUMNS = 300  # enough to tell a header from data, however wide the table
_ZERO_PADDED = re.compile(r"0\d+")


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    shape: Shape
    header_lines: tuple[int, ...]
    skipped_lines: tuple[int, ...]  # titles, units and codes
    repeated_names: tuple[str, ...]
    unnamed: frozenset[int]  # columns with a blank header cell
    zero_padded: frozenset[int]


class _Head:
    """The first lines of a grid, and which of their columns hold numbers."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.width = max(map(len, rows))
        self.rows = [row + [""] * (self.width - len(row)) for row in rows]
        wide = [row for row in self.rows if sum(map(bool, row)) > 1] or self.rows
        with_numbers = [row for row in wide if any(map(parse_either, row[:_INSPECTED_COLUMNS]))]
        lower = (with_numbers or wide)[len(with_numbers or wide) // 3 :]
        self.body = lower[:: max(1, len(lower) // (8 if self.width > 1000 else 40))]
        numeric: list[int] = []
        self.text: list[int] = []
        for column in range(self.width):
            cells = [row[column] for row in self.body[: 40 if column < _INSPECTED_COLUMNS else 1]]
            numbers = sum(bool(parse_either(cell)) for cell in cells)
            words = sum(map(self.is_word, cells))
            if numbers or words:
                (numeric if numbers > words else self.text).append(column)
        self.numeric = numeric[:_INSPECTED_COLUMNS]

    def is_word(self, cell: str) -> bool:
        return not parse_either(cell) and not is_marker(cell)

    def kind(self, line: int) -> str:
        """Whether a line holds words, numbers or nothing where the body has numbers."""
        cells = [self.rows[line][column] for column in self.numeric]
        numbers = sum(bool(parse_either(cell)) for cell in cells)
        # Alone, x is a missing value; in a line without numbers it is a name.
        words = sum(self.is_word(cell) or (not numbers and cell.isalpha()) for cell in cells)
        if not numbers and all(cell.upper() in ("", "NA", "NAN", "NULL") for cell in cells):
            return "nothing"
        return "words" if words > numbers else "numbers" if numbers else "nothing"

    def label(self, line: int) -> str:
        return next(filter(self.is_word, self.rows[line]), "")

    def describes_columns(self, line: int, has_header: bool) -> bool:
        """Whether a line of numbers holds codes, years, weights or numeric column names."""
        row = self.rows[line]
        label = self.label(line)
        if vocabulary.DESCRIPTOR.search(label):
            alike = sum(any(map(vocabulary.DESCRIPTOR.search, other)) for other in self.body)
            if 2 * alike < len(self.body):
                return True
        cells = {c: number.value for c in self.numeric if (number := parse_either(row[c]))}
        bodies = {c: self._values(c, line) for c in cells}
        if not has_header and any(self.is_word(row[c]) for c in self.numeric[:1]):
            return len(set(cells.values())) == len(cells)  # such as year,1,2,3 or Total,2019
        if has_header and self.numeric[0] == 0:
            cells.pop(0, None)
        values = list(cells.values())
        if len(values) < 2:
            return False
        steps = {round(after - before, 9) for before, after in pairwise(values)}
        whole = all(value.is_integer() for value in values)
        years = whole and all(1800 <= value <= 2100 for value in values)
        counting = whole and steps <= {1, -1}
        foreign = 2 * sum(_is_foreign(cells[c], bodies[c]) for c in cells) > len(cells)
        padded = 2 * sum(bool(_ZERO_PADDED.fullmatch(row[c])) for c in cells) > len(cells)
        if has_header:
            unlabelled = whole and bool(self.text) and not label
            return foreign and (years or counting or padded or unlabelled)
        ordered = min(steps) > 0 or max(steps) < 0
        regular = len(steps) == 1 and len(values) >= 5 and ordered
        with_unit = all(
            (number := parse_either(row[c])) and number.unit and number.unit not in self.body[-1][c]
            for c in cells
        )
        return regular or with_unit or (foreign and (years or ordered))

    def _values(self, column: int, apart_from: int) -> list[float]:
        cells = (row[column] for row in self.body if row is not self.rows[apart_from])
        return [number.value for cell in cells if (number := parse_either(cell))]


def _is_foreign(value: float, column: list[float]) -> bool:
    """Whether a value does not look like one of the column's own."""
    if not column:
        return False
    fractional = sum(not other.is_integer() for other in column) > 0.8 * len(column)
    return not min(column) <= value <= max(column) or (fractional and value.is_integer())


def find_layout(grid: Grid, options: Options) -> Layout:
    name = grid.origin.name
    if not any(map(any, grid.head)):
        raise PcaReportError(f"{name} is empty. Check that it was exported or copied whole.")
    head = _Head(grid.head)
    start = _first_data_line(head, grid, options)
    above = [line for line in range(start) if any(head.rows[line])]
    lines = above if options.header is None else [line - 1 for line in options.header]
    header = {line: _aligned(grid.head[line], head, grid) for line in lines}
    if grid.named and options.header is None and _names_all(grid.head[0], head):
        header = {0: header[0]}
    worded = {line for line in lines if head.kind(line) == "words" or options.header}
    names = name_columns(header, worded, head.numeric or head.text, head.width)

    # Without this, unquoted thousands commas would shift cells into nameless columns.
    named_width = max((len(header[line]) for line in names.lines), default=head.width)
    width = named_width if grid.origin.format == "text" else head.width
    body = head.rows[start:]
    padded = frozenset(
        column
        for column in range(min(width, _INSPECTED_COLUMNS))
        if sum(bool(_ZERO_PADDED.fullmatch(row[column])) for row in body) > len(body) / 20
        and len({len(row[column]) for row in body if row[column].isdigit()}) == 1
    )
    text_columns = frozenset(column for column in head.text if column < width) | padded
    return Layout(
        names=names.unique[:width],
        shape=Shape(start, width, text_columns, _decimal_mark(head, start, grid, options)),
        header_lines=tuple(line + 1 for line in names.lines),
        skipped_lines=tuple(line + 1 for line in above if line not in names.lines),
        repeated_names=names.repeated,
        unnamed=names.unnamed if names.lines else frozenset(),
        zero_padded=padded,
    )


def _names_all(row: list[str], head: _Head) -> bool:
    return 2 * sum(bool(row[column]) for column in head.numeric) > len(head.numeric)


def _first_data_line(head: _Head, grid: Grid, options: Options) -> int:
    """After the last line of words above the first run of numbers, and any codes under it."""
    filled = [line for line, row in enumerate(head.rows) if any(row)]
    if options.header and max(options.header) > len(head.rows):
        raise PcaReportError(f"--header {max(options.header)} is past the top of the table.")
    if not head.numeric:
        return max(options.header or [filled[0] + 1])
    start, run, has_header = int(grid.named), 0, grid.named and _names_all(grid.head[0], head)
    for line in filled[int(grid.named) :]:
        kind = head.kind(line)
        # A line such as "Exported,2024" fills too little of the width to be data.
        is_data = kind == "numbers" and _names_all(head.rows[line], head)
        run = run + 1 if is_data else 0
        if run == 3:
            break
        if kind == "words":
            start, has_header = line + 1, has_header or _names_all(head.rows[line], head)
        elif not has_header and kind == "nothing":
            start = line + 1
    if options.header:
        start, has_header = max(start, *options.header), True
    kept = {vocabulary.folded(label) for label in options.keep_row}
    for line in (line for line in filled if line >= start):
        if options.header == () or vocabulary.folded(head.label(line)) in kept:
            break
        if not head.describes_columns(line, has_header):
            break
        start, has_header = line + 1, True
    return start


def _aligned(row: list[str], head: _Head, grid: Grid) -> list[str]:
    """R writes no header cell above its row names, so its header is one cell short."""
    lengths = Counter(len(other) for other in grid.head if other)
    ends_filled = any(other[-1] for other in head.body)
    short = len(row) == head.width - 1 and lengths[head.width] >= lengths.total() - 1
    first = [other[0] for other in head.body]
    has_row_names = len(set(first)) == len(first) and (0 in head.text or "".join(first).isdigit())
    shift = short and ends_filled and has_row_names and not _splits_thousands(head)
    return ["", *row] if shift else row


def _splits_thousands(head: _Head) -> bool:
    """Whether some column looks like the last three digits of the one before it."""
    return any(
        all(re.fullmatch(r"\d{1,3},\d{3}", f"{row[c - 1]},{row[c]}") for row in head.body)
        and any(row[c].startswith("0") for row in head.body)
        for c in head.numeric
        if c
    )


def _decimal_mark(head: _Head, start: int, grid: Grid, options: Options) -> str:
    if options.decimal:
        return options.decimal
    cells = [row[column] for row in head.rows[start:] for column in head.numeric]
    votes = decimal_votes(cells)
    if grid.origin.separator != ";":
        return winner(votes, ".")
    if votes["?"] and not votes["."] and not votes[","]:
        examples = listed([cell for cell in cells if decimal_votes([cell])][:2])
        raise PcaReportError(
            f"In {grid.origin.name}, numbers such as {examples} could have a decimal mark or a "
            "thousands mark. Say which with --decimal . or --decimal ,"
        )
    return "." if votes["."] > votes[","] else ","
