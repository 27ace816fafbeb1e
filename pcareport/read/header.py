"""Give each column one distinct name from the lines above the data."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pcareport.read.numbers import UNIT, is_marker
from pcareport.read.vocabulary import folded, is_code_like

_UNIT_WORDS = re.compile(r"[(\[【].*[)\]】]|units?|単位|count|score|index|ratio")


@dataclass(frozen=True)
class Names:
    unique: tuple[str, ...]
    lines: tuple[int, ...]  # those that the names came from
    repeated: tuple[str, ...]
    unnamed: frozenset[int]


def name_columns(
    above: dict[int, list[str]], worded: set[int], numeric: list[int], width: int
) -> Names:
    """`above` holds the candidate lines, of which the `worded` hold words, not numbers."""
    rows = {line: row + [""] * (width - len(row)) for line, row in above.items()}
    lines = _naming_lines(rows, worded, numeric)
    complete = next((line for line in lines if _names_each(rows[line], numeric)), None)
    paths = [_path(column, rows, lines, complete) for column in range(width)]

    leaves = Counter(path[-1][1] for path in paths if path)
    used = [path if path and leaves[path[-1][1]] > 1 else path[-1:] for path in paths]
    names = [" ".join(dict.fromkeys(cell for _, cell in path)) for path in used]
    return Names(
        unique=_made_unique([name or f"X{column + 1}" for column, name in enumerate(names)]),
        lines=tuple(sorted({line for path in used for line, _ in path})),
        repeated=tuple(name for name, count in Counter(names).items() if name and count > 1),
        unnamed=frozenset(column for column, name in enumerate(names) if not name),
    )


def _share(row: list[str], columns: list[int], test: Callable[[str], object]) -> float:
    return sum(bool(row[column] and test(row[column])) for column in columns) / len(columns)


def _names_each(row: list[str], numeric: list[int]) -> bool:
    distinct = {row[column] for column in numeric} - {""}
    return len(distinct) >= 0.9 * len(numeric)


def _naming_lines(rows: dict[int, list[str]], worded: set[int], numeric: list[int]) -> list[int]:
    """The lines that name columns: not titles, and not units or codes where there are names."""

    def is_unit(cell: str) -> bool:
        return bool(UNIT.fullmatch(cell) or _UNIT_WORDS.fullmatch(folded(cell)))

    def fills(line: int) -> float:
        return _share(rows[line], numeric, bool)

    lines = [line for line in rows if line in worded]
    if not any(_names_each(rows[line], numeric) for line in lines):  # years may be the names
        below = [line for line in rows if line > max(lines, default=-1) and fills(line) > 0.5]
        lines += below[:1]
    for test in (is_unit, is_code_like, is_marker):
        others = [line for line in lines if _share(rows[line], numeric, test) <= fills(line) / 2]
        if any(fills(line) > 0.5 for line in others):
            lines = others
    if sum(map(fills, lines)) <= 0.5:
        return []
    # An empty line, or a line with one cell in the margin, ends the titles.
    fullest = max(lines, key=fills)
    top = fullest
    while top - 1 in rows and any(rows[top - 1][1:]):
        top -= 1
    return [line for line in lines if line >= top]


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


def _made_unique(names: list[str]) -> tuple[str, ...]:
    taken, unique = set(names), {}
    copies: Counter[str] = Counter()
    for name in names:
        candidate = name
        while candidate in unique or (candidate != name and candidate in taken):
            copies[name] += 1
            candidate = f"{name} ({copies[name] + 1})"
        unique[candidate] = name
    return tuple(unique)
