"""Find where the data begin in a grid, and which lines above them are the header."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, pairwise

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read.grid import Grid, Shape, too_many_cells
from pcareport.read.head import INSPECTED_COLUMNS, ZERO_PADDED, Figures, Head
from pcareport.read.header import name_columns
from pcareport.read.numbers import decimal_votes, marks_in_use, parse_either
from pcareport.read.vocabulary import folded

_DAY = re.compile(r"\d+[-/.年月]\d")
_ROWS_OF_A_TABLE = 3  # after this many rows of numbers, no line can be the header


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    shape: Shape
    header_lines: tuple[int, ...]
    skipped_lines: tuple[int, ...]  # titles, units and codes
    repeated_names: tuple[str, ...]
    unnamed: frozenset[int]  # columns with a blank header cell
    coded: frozenset[int]  # zero-padded, or declared to be categories or an index
    running: dict[int, float]  # leading columns that count the rows, and from what


def find_layout(grid: Grid, options: Options) -> Layout:
    if not any(map(any, grid.head)):
        raise PcaReportError(
            f"{grid.origin.name} is empty. Check that it was exported or copied whole."
        )
    if options.header and max(options.header) > len(grid.head):
        raise PcaReportError(f"--header {max(options.header)} is past the top of the table.")
    head = Head(grid.head, max(options.header or [grid.named]))
    start = _first_data_line(head, grid, options)
    above = [line for line in range(start) if any(head.rows[line])]
    worded = {line for line in above if head.is_worded(head.rows[line]) or not head.numeric}
    if options.header is not None:
        lines = worded = {line - 1 for line in options.header}
    elif grid.named and head.fills(head.rows[0]):
        merely_numbered = head.rows[0] == list(map(str, range(head.width)))
        lines = {*above[1:]} if merely_numbered and worded else {0}
    else:
        lines = {*above}
    header = {line: _aligned(grid.head[line], head, grid) for line in sorted(lines)}
    names = name_columns(header, worded, head.numeric or head.text or [0], head.width)
    if not names.lines:
        _refuse_scant_header(head, start, grid, options)

    width = head.width
    if grid.origin.format == "text" and names.lines:
        # Without this, unquoted thousands commas would shift cells into nameless columns.
        width = max(len(header[line]) for line in names.lines)
        _refuse_split_names(width, head, start, grid)
        _refuse_shifted_rows(width, head, start, grid)
    body = head.rows[start:]
    if not (options.columns or options.exclude):
        _refuse_tables_side_by_side(names.unique, head, grid)
    padded = frozenset(c for c in range(min(width, INSPECTED_COLUMNS)) if _is_padded(body, c))
    text_columns = frozenset(column for column in head.text if column < width) | padded
    return Layout(
        names=names.unique[:width],
        shape=Shape(start, width, text_columns, _decimal_mark(head, start, grid, options)),
        header_lines=tuple(line + 1 for line in names.lines),
        skipped_lines=tuple(line + 1 for line in above if line not in names.lines),
        repeated_names=names.repeated,
        unnamed=names.unnamed if names.lines else frozenset(),
        coded=padded | grid.coded,
        running=_running(body, head.numeric),
    )


def _first_data_line(head: Head, grid: Grid, options: Options) -> int:
    filled = [line for line, row in enumerate(head.rows) if any(row)]
    if not head.numeric:
        return max(options.header or [filled[0] + 1])
    start = max(options.header or [int(grid.named)])
    has_header = bool(options.header) or (grid.named and head.fills(head.rows[0]))
    start, has_header = _past_words(head, start, has_header)
    if options.header == ():
        return start
    kept = {folded(label) for label in options.keep_row}
    for line in (line for line in filled if line >= start):
        figures = Figures(head, head.rows[line])
        is_header = figures.describe_columns if has_header else figures.name_columns
        if folded(figures.label) in kept or not is_header():
            break
        if not has_header and figures.are_regular() and figures.could_be_chance():
            raise PcaReportError(
                f"Line {line + 1} of {grid.origin.name} ({listed(head.rows[line], 6)}) could be "
                f"column names or data. Say which with --header {line + 1} or --header none."
            )
        start, has_header = line + 1, has_header or head.fills(figures.row)
    return start


def _past_words(head: Head, start: int, has_header: bool) -> tuple[int, bool]:
    """The line after the last title, header or line of units, and whether any was a header."""
    rows_seen = 0
    for line, row in list(enumerate(head.rows))[start:]:
        numbers = len(head.numbers(row))
        if head.is_worded(row):
            # Once data have begun, words are strays or a note unless they make a whole header.
            if not rows_seen or (not numbers and head.is_most(len(set(head.words(row))))):
                start, rows_seen, has_header = line + 1, 0, has_header or head.fills(row)
        elif head.is_most(numbers) or (has_header and numbers > 1):  # unlike "Exported,2024"
            rows_seen += bool(rows_seen) or not Figures(head, row).describe_columns()
        elif not (numbers or has_header or rows_seen):
            start = line + 1
        if rows_seen == _ROWS_OF_A_TABLE:
            break
    return start, has_header


def _aligned(row: list[str], head: Head, grid: Grid) -> list[str]:
    """R writes no header cell above its row names, so its header is one cell short."""
    lengths = Counter(len(other) for other in grid.head if other)
    if len(row) != head.width - 1 or lengths[head.width] < lengths.total() - 1:
        return row
    ends_filled = any(other[-1] for other in head.body)
    first = [other[0] for other in head.body]
    has_row_names = len(set(first)) == len(first) and (0 in head.text or "".join(first).isdigit())
    split = grid.origin.separator == "," and not grid.quoted and _may_split_numbers(head)
    return ["", *row] if ends_filled and has_row_names and not split else row


def _may_split_numbers(head: Head) -> bool:
    """Whether the extra cell could come from a decimal comma or a thousands comma."""
    return not any("." in row[c] for row in head.body for c in head.numeric) or any(
        all(re.fullmatch(r"\D?\d{1,3},\d{3}(\.\d+)?", f"{r[c - 1]},{r[c]}") for r in head.body)
        for c in head.numeric
        if c
    )


def _refuse_scant_header(head: Head, start: int, grid: Grid, options: Options) -> None:
    """No names were found. That is no headerless table if a line was evidently meant as one."""
    line = max(options.header or [start])
    if options.header or (options.header is None and line and head.words(head.rows[line - 1])[1:]):
        raise PcaReportError(
            f"Line {line} of {grid.origin.name} names too few of the columns to be the header. "
            'A separator inside a value, as in 1,5, needs quotes ("1,5"); or give the right line '
            "with --header LINE, or --header none."
        )


def _refuse_split_names(width: int, head: Head, start: int, grid: Grid) -> None:
    """Where spaces separate cells, a name of two words would move every name after it."""
    longest = max(map(len, grid.head[start:]), default=width)
    if grid.origin.separator == " " and head.numeric and width > longest:
        raise PcaReportError(
            f"The header of {grid.origin.name} has more names than its rows have cells. Put "
            "quotes around names that hold spaces, or name the right separator with --sep."
        )


def _refuse_shifted_rows(width: int, head: Head, start: int, grid: Grid) -> None:
    """An unquoted 1,234 pushes a number into a last column of notes, and a blank off the end."""
    longer = [line for line in range(start, len(grid.head)) if len(grid.head[line]) > width]
    if width - 1 not in head.numeric and 2 * len(longer) < len(grid.head) - start:
        for line in (line for line in longer if parse_either(grid.head[line][width - 1])):
            raise too_many_cells(grid.origin.name, line + 1)


def _refuse_tables_side_by_side(names: tuple[str, ...], head: Head, grid: Grid) -> None:
    """Where the names start over and the labels differ, a line holds two unrelated rows."""
    for left, right in combinations(head.text[:INSPECTED_COLUMNS], 2):
        pairs = list(zip(names[left : left + 3], names[right : right + 3], strict=False))
        if len(pairs) < 3 or not all(b in (f"{a} (2)", f"{a}.1") for a, b in pairs):
            continue
        differing = sum(row[left] != row[right] and not _DAY.match(row[left]) for row in head.body)
        if 2 * differing > len(head.body) and left + 1 in head.numeric:
            raise PcaReportError(
                f"{grid.origin.name} looks like tables side by side: {names[left]} starts again "
                f"in column {right + 1}, with other labels. Move them one under the other, or "
                "name the variables with --columns."
            )


def _is_padded(body: list[list[str]], column: int) -> bool:
    digits = [row[column] for row in body if row[column].isdigit()]
    padded = sum(map(bool, map(ZERO_PADDED.fullmatch, digits)))
    return padded > len(body) / 20 and len(set(map(len, digits))) == 1


def _running(body: list[list[str]], columns: list[int]) -> dict[int, float]:
    """Judged here, before --where or a split can leave gaps in the count."""
    found: dict[int, float] = {}
    for column in columns:
        values = [number.value for row in body if (number := parse_either(row[column]))]
        steps = Counter(after - before for before, after in pairwise(values))
        if len(values) <= 5 or max(steps[1], steps[-1]) < 0.85 * steps.total():
            break
        if not found or min(values) > 100:  # a second 1, 2, 3 may well be a rank or a size
            found[column] = min(values)
    return found


def _decimal_mark(head: Head, start: int, grid: Grid, options: Options) -> str:
    if options.decimal:
        return options.decimal
    cells = [row[column] for row in head.rows[start:] for column in head.numeric]
    votes = decimal_votes(((cell, 1) for cell in cells), enough=300)
    continental = grid.origin.separator == ";"
    if votes.keys() == {"?"} and (continental or _may_group_by_points(head, grid)):
        examples = listed([cell for cell in cells if decimal_votes([(cell, 1)])][:2])
        raise PcaReportError(
            f"In {grid.origin.name}, numbers such as {examples} could have a decimal mark or a "
            "thousands mark. Say which with --decimal . or --decimal ,"
        )
    if continental:
        return "." if votes["."] > votes[","] else ","
    return marks_in_use(votes, ".")[0]


def _may_group_by_points(head: Head, grid: Grid) -> bool:
    """Whether a column of text holds both 987 and 1.234."""
    columns = ([row[column] for row in head.body] for column in head.numeric)
    return grid.origin.format == "text" and any(
        any(re.fullmatch(r"\d{3}", cell) for cell in cells) and "." in "".join(cells)
        for cells in columns
    )
