"""Give each column one distinct name from the lines above the data."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pcareport.formats.numbers import UNIT, is_marker
from pcareport.words import folded, is_code_like

_UNIT_WORDS = re.compile(r"[(\[【].*[)\]】]|units?|単位|count|score|index|ratio")
_NOTE = re.compile(r"^\(.*\)$|単位[:はが]|units?:|現在$|^asof")
_SAVED_INDEX = re.compile(r"^(Unnamed: \d+(\.\d+)?|\.\.\.\d+)$")  # pandas' and readr's blanks
_EACH = 0.9  # a line this varied names each column by itself


@dataclass(frozen=True)
class Header:
    unique: tuple[str, ...]
    lines: tuple[int, ...]  # those that the names came from
    repeated: tuple[str, ...]
    unnamed: frozenset[int]


def name_columns(
    above: dict[int, list[str]], worded: set[int], numeric: list[int], width: int
) -> Header:
    """`above` holds the candidate lines, of which the `worded` hold words, not numbers."""
    rows = {line: row + [""] * (width - len(row)) for line, row in above.items()}
    lines = _naming_lines(rows, worded, numeric)
    if len(lines) == 1:
        return one_line_of_names(rows[lines[0]], lines[0])
    complete = next((line for line in lines if _variety(rows[line], numeric) >= _EACH), None)
    paths = [_path(column, rows, lines, complete) for column in range(width)]

    leaves = Counter(path[-1][1] for path in paths if path)
    used = [path if path and leaves[path[-1][1]] > 1 else path[-1:] for path in paths]
    names = [" ".join(dict.fromkeys(cell for _, cell in path)) for path in used]
    return _named(names, sorted({line for path in used for line, _ in path}))


def one_line_of_names(cells: list[str], line: int = 0) -> Header:
    return _named([_SAVED_INDEX.sub("", cell) for cell in cells], [line])


def _named(names: list[str], lines: list[int]) -> Header:
    return Header(
        unique=made_unique([name or f"X{column + 1}" for column, name in enumerate(names)]),
        lines=tuple(lines),
        repeated=tuple(name for name, count in Counter(names).items() if name and count > 1),
        unnamed=frozenset(column for column, name in enumerate(names) if not name),
    )


def _share(row: list[str], columns: list[int], test: Callable[[str], object]) -> float:
    return sum(bool(row[column] and test(row[column])) for column in columns) / len(columns)


def _variety(row: list[str], numeric: list[int]) -> float:
    return len({row[column] for column in numeric} - {""}) / len(numeric)


def _is_unit(cell: str) -> bool:
    return bool(UNIT.fullmatch(cell) or _UNIT_WORDS.fullmatch(folded(cell)))


def _naming_lines(rows: dict[int, list[str]], worded: set[int], numeric: list[int]) -> list[int]:
    """The lines that name columns: not titles, and not units or codes where there are names."""

    def fills(line: int) -> float:
        return _share(rows[line], numeric, bool)

    def variety(lines: list[int]) -> float:
        return max((_variety(rows[line], numeric) for line in lines), default=0)

    lines = [line for line in rows if line in worded]
    if variety(lines) < _EACH:  # then years, below the words or just above, are part of the names
        last = max(lines, default=-1)
        below = [line for line in rows if line > last and fills(line) > 0.5]
        above = [line for line in rows if line == last - 1 and variety([line]) >= 2 / len(numeric)]
        lines = sorted({*lines, *(below[:1] or above)})
    for test in (_is_unit, is_code_like, is_marker):
        others = [line for line in lines if _share(rows[line], numeric, test) <= fills(line) / 2]
        if variety(others) > 0.5:
            lines = others
    if sum(map(fills, lines)) <= 0.5:
        return []
    return _without_titles(lines, max(lines, key=lambda at: (fills(at) > 0.5, at)), rows, numeric)


def _without_titles(
    lines: list[int], main: int, rows: dict[int, list[str]], numeric: list[int]
) -> list[int]:
    """Go up to a title in the margin, or to a gap if the columns have distinct names by then."""
    kept = [line for line in lines if line >= main]
    for line in sorted((line for line in lines if line < main), reverse=True):
        row = rows[line]
        if row[0] and not any(row[1:]):
            break
        if not _continues(row, numeric):
            continue
        if not all(_continues(rows.get(gap), numeric) for gap in range(line + 1, kept[0])):
            names = {tuple(rows[own][column] for own in kept) for column in numeric}
            are_distinct = len(set(filter(any, names))) == len(numeric)
            if are_distinct or sum(bool(row[column]) for column in numeric) < 2:
                break
        kept.insert(0, line)
    return kept


def _continues(row: list[str] | None, numeric: list[int]) -> bool:
    """Not if it is empty, or a note such as (単位：千円) at the right with at most a title."""
    if not row or not any(row[1:]):
        return False
    return len(row) - row.count("") > 2 or not _NOTE.search(folded("".join(row[numeric[-1] :])))


def _path(
    column: int, rows: dict[int, list[str]], lines: list[int], complete: int | None
) -> list[tuple[int, str]]:
    """A column's header cells from the top down, each with its line."""
    if complete is not None and rows[complete][column]:
        lines = [line for line in lines if line <= complete]
    own = [line for line in lines if rows[line][column]]
    path = []
    for line in (line for line in lines if own and line <= own[-1]):
        # A merged cell keeps its text in its first column.
        source = column
        while source and not any(rows[above][source] for above in lines if above <= line):
            source -= 1
        if rows[line][source]:
            path.append((line, rows[line][source]))
    return path


def made_unique(names: list[str]) -> tuple[str, ...]:
    taken, unique = set(names), {}
    if len(taken) == len(names):
        return tuple(names)
    copies: Counter[str] = Counter()
    for name in names:
        candidate = name
        while candidate in unique or (candidate != name and candidate in taken):
            copies[name] += 1
            candidate = f"{name} ({copies[name] + 1})"
        unique[candidate] = name
    return tuple(unique)
