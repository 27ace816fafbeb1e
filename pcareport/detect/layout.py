"""Find where the data begin in a source, and which lines above them are the header."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

from pcareport.detect.head import INSPECTED_COLUMNS, ZERO_PADDED, Head, NumericLine
from pcareport.detect.header import name_columns, one_line_of_names
from pcareport.errors import PcaReportError, examples
from pcareport.formats.numbers import decimal_votes, marks_in_use, parse_either
from pcareport.formats.source import MAX_COLUMNS, Bounds, Source, too_many_cells, too_wide
from pcareport.options import Options
from pcareport.prepare.grid import Layout
from pcareport.text import say
from pcareport.words import folded

_DAY = re.compile(r"\d+[-/.年月]\d")
_ROWS_OF_A_TABLE = 3  # after this many rows of numbers, no line can be the header


def find_layout(source: Source, options: Options, header: tuple[int, ...] = ()) -> Layout:
    """With `header`, those lines hold the names, and all that is under them is data."""
    name = source.origin.name
    if max(map(len, source.head or [source.names or []])) > MAX_COLUMNS:
        raise too_wide(name)
    if source.names is not None:
        return _typed_layout(source.names, name, options)
    source = replace(source, head=source.head[: options.last_line])
    options = replace(options, header=header or options.header)
    if not any(map(any, source.head)):
        raise PcaReportError(say("error.empty_file", file=name))
    if options.header and max(options.header) > len(source.head):
        raise PcaReportError(say("error.header_too_low", line=str(max(options.header))))
    head = Head(source.head, max(options.header or [0]))
    start = max(header) if header else _first_data_line(head, source, options)
    above = [line for line in range(start) if any(head.rows[line])]
    if options.header is None:
        lines = {*above} if head.numeric else {start - 1}
        worded = {line for line in lines if head.is_worded(head.rows[line]) or not head.numeric}
    else:
        lines = worded = {line - 1 for line in options.header}
    cells = {line: _aligned(source.head[line], head, source) for line in sorted(lines)}
    found = name_columns(cells, worded, head.numeric or head.text or [0], head.width)
    if not found.lines:
        _refuse_scant_header(head, start, source, options)

    width = head.width
    if source.origin.format == "text" and found.lines:
        # Without this, unquoted thousands commas would shift cells into nameless columns.
        width = max(len(cells[line]) for line in found.lines)
        _refuse_split_names(width, head, start, source)
        _refuse_shifted_rows(width, head, start, source)
    if not (options.columns or options.exclude):
        _refuse_tables_side_by_side(found.unique, head, source)
    inspected, body = range(min(width, INSPECTED_COLUMNS)), head.rows[start:]
    padded = [column for column in inspected if is_padded([row[column] for row in body])]
    text_columns = frozenset(column for column in [*head.text, *padded] if column < width)
    decimal = _decimal_mark(head, start, source, options)
    return Layout(
        names=found.unique[:width],
        bounds=Bounds(start, width, text_columns, decimal, options.last_line),
        header_lines=tuple(line + 1 for line in found.lines),
        skipped_lines=tuple(line + 1 for line in above if line not in found.lines),
        repeated_names=found.repeated,
        unnamed=found.unnamed if found.lines else frozenset(),
    )


def _typed_layout(names: list[str], name: str, options: Options) -> Layout:
    """A frame's names are its names."""
    if not names:
        raise PcaReportError(say("error.empty_file", file=name))
    found = one_line_of_names(names)
    bounds = Bounds(1, len(names), decimal=options.decimal or ".", last_line=options.last_line)
    return Layout(found.unique, bounds, (1,), (), found.repeated, found.unnamed)


def first_full_line(lines: list[list[str]]) -> int:
    """The number of the first line that is no title."""
    filled = [len(line) - line.count("") for line in lines]
    return next((at + 1 for at, count in enumerate(filled) if 2 * count > max(filled)), 1)


def _first_data_line(head: Head, source: Source, options: Options) -> int:
    if not head.numeric:  # a table of words, such as answers
        return max(options.header or [first_full_line(head.rows)])
    start, has_header = _past_words(head, max(options.header or [0]), bool(options.header))
    if options.header == ():
        return start
    kept = {folded(label) for label in options.keep_row}
    for line in [line for line in range(start, len(head.rows)) if any(head.rows[line])]:
        numbers = NumericLine(head, head.rows[line])
        is_header = numbers.describe_columns if has_header else numbers.name_columns
        if folded(numbers.label) in kept or not is_header():
            break
        if not has_header and numbers.are_regular() and numbers.could_be_chance():
            place = {"line": str(line + 1), "file": source.origin.name}
            cells = examples(head.rows[line], 6)
            raise PcaReportError(say("error.names_or_data", **place, cells=cells))
        start, has_header = line + 1, has_header or head.fills(numbers.row)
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
            if rows_seen or not NumericLine(head, row).describe_columns():
                rows_seen += 1
        elif not (numbers or has_header or rows_seen):
            start = line + 1
        if rows_seen == _ROWS_OF_A_TABLE:
            break
    return start, has_header


def _aligned(row: list[str], head: Head, source: Source) -> list[str]:
    """R writes no header cell above its row names, so its header is one cell short."""
    lengths = Counter(len(other) for other in source.head if other)
    if len(row) != head.width - 1 or lengths[head.width] < lengths.total() - 1:
        return row
    ends_filled = any(other[-1] for other in head.body)
    first = [other[0] for other in head.body]
    has_row_names = len(set(first)) == len(first) and (0 in head.text or "".join(first).isdigit())
    split = source.origin.separator == "," and not source.quoted and _may_split_numbers(head)
    return ["", *row] if ends_filled and has_row_names and not split else row


def _may_split_numbers(head: Head) -> bool:
    """Whether the extra cell could come from a decimal comma or a thousands comma."""
    return not any("." in row[c] for row in head.body for c in head.numeric) or any(
        all(re.fullmatch(r"\D?\d{1,3},\d{3}(\.\d+)?", f"{r[c - 1]},{r[c]}") for r in head.body)
        for c in head.numeric
        if c
    )


def _refuse_scant_header(head: Head, start: int, source: Source, options: Options) -> None:
    """No names were found. That is no headerless table if a line was evidently meant as one."""
    line = max(options.header or [start])
    if options.header or (options.header is None and line and head.words(head.rows[line - 1])[1:]):
        raise PcaReportError(say("error.scant_header", line=str(line), file=source.origin.name))


def _refuse_split_names(width: int, head: Head, start: int, source: Source) -> None:
    """Where spaces separate cells, a name of two words would move every name after it."""
    longest = max(map(len, source.head[start:]), default=width)
    if source.origin.separator == " " and head.numeric and width > longest:
        raise PcaReportError(say("error.split_names", file=source.origin.name))


def _refuse_shifted_rows(width: int, head: Head, start: int, source: Source) -> None:
    """An unquoted 1,234 pushes a number into a last column of notes, and a blank off the end."""
    longer = [line for line in range(start, len(source.head)) if len(source.head[line]) > width]
    if width - 1 in head.numeric or 2 * len(longer) >= len(source.head) - start:
        return
    for line in longer:
        if parse_either(source.head[line][width - 1]):
            raise too_many_cells(source.origin.name, line + 1)


def _refuse_tables_side_by_side(names: tuple[str, ...], head: Head, source: Source) -> None:
    """Where the names start over and the labels differ, a line holds two unrelated rows."""
    for left, right in combinations(head.text[:INSPECTED_COLUMNS], 2):
        pairs = list(zip(names[left : left + 3], names[right : right + 3], strict=False))
        if len(pairs) < 3 or not all(b in (f"{a} (2)", f"{a}.1") for a, b in pairs):
            continue
        differing = sum(row[left] != row[right] and not _DAY.match(row[left]) for row in head.body)
        if 2 * differing > len(head.body) and left + 1 in head.numeric:
            place = {"file": source.origin.name, "name": names[left], "column": right + 1}
            raise PcaReportError(say("error.side_by_side", **place))


def is_padded(cells: list[str]) -> bool:
    """Such as 007 and 012."""
    digits = [cell for cell in cells if cell.isdigit()]
    padded = [cell for cell in digits if ZERO_PADDED.fullmatch(cell)]
    return len(padded) > len(cells) / 20 and len(set(map(len, digits))) == 1


def _decimal_mark(head: Head, start: int, source: Source, options: Options) -> str:
    if options.decimal:
        return options.decimal
    cells = [row[column] for row in head.rows[start:] for column in head.numeric]
    votes = decimal_votes(((cell, 1) for cell in cells), enough=300)
    continental = source.origin.separator == ";"
    if votes.keys() == {"?"} and (continental or _may_group_by_points(head, source)):
        doubtful = examples([cell for cell in cells if decimal_votes([(cell, 1)])][:2])
        raise PcaReportError(say("error.which_decimal", file=source.origin.name, cells=doubtful))
    if continental:
        return "." if votes["."] > votes[","] else ","
    return marks_in_use(votes, ".")[0]


def _may_group_by_points(head: Head, source: Source) -> bool:
    """Whether a column of text holds both 987 and 1.234."""
    columns = ([row[column] for row in head.body] for column in head.numeric)
    return source.origin.format == "text" and any(
        any(re.fullmatch(r"\d{3}", cell) for cell in cells) and "." in "".join(cells)
        for cells in columns
    )
