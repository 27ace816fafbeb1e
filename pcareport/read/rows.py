"""Choose the rows of a block, and keep a tally of those left out."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.errors import PcaReportError
from pcareport.read.cells import Cells
from pcareport.read.numbers import parse, parse_either
from pcareport.read.record import LeftOut
from pcareport.read.vocabulary import SUMMARY, bare_label, folded

MOST_LINES = 10_000
MOST_LABELS = 30
Mask = NDArray[np.bool_]
_DATE = re.compile(r"(\d{4})(?:[-/.年]|(?=\d\d(?:\d\d)?$))(?:(\d\d?)[-/.月]?)?(\d\d?)?")


@dataclass(frozen=True)
class Tally:
    """Rows left out, by reason, and which of the rows that the user named were met."""

    left_out: tuple[LeftOut, ...] = ()
    met: frozenset[str] = frozenset()
    heading: int | None = None  # a line like a header, with no numbers under it so far

    def __add__(self, other: "Tally") -> "Tally":
        merged = {entry.reason: entry for entry in self.left_out}
        for entry in other.left_out:
            first = merged.get(entry.reason, LeftOut(entry.reason, 0, (), ()))
            merged[entry.reason] = LeftOut(
                entry.reason,
                first.count + entry.count,
                (first.lines + entry.lines)[:MOST_LINES],
                (first.labels + entry.labels)[:MOST_LABELS],
            )
        return Tally(tuple(merged.values()), self.met | other.met, self.heading or other.heading)


def tally(reason: str, cells: Cells, chosen: Mask, label: tuple[int, ...]) -> Tally:
    if not chosen.any():
        return Tally()
    if reason in ("where", "empty"):
        return Tally((LeftOut(reason, int(chosen.sum()), (), ()),))
    first = cells.only(chosen & (np.cumsum(chosen) <= MOST_LABELS))
    names = labels(first, label) if label else np.full(len(first), "", object)
    for column in cells.words if reason in ("total", "no_numbers") else ():
        texts = first.text(column)  # the word 合計, or a note, may stand in any column
        says_total = [bool(SUMMARY.fullmatch(bare_label(text))) for text in texts]
        names = np.where((names == "") | (np.array(says_total) & (not label)), texts, names)
    lines = tuple(cells.lines[chosen][:MOST_LINES].tolist())
    return Tally((LeftOut(reason, int(chosen.sum()), lines, tuple(names)),))


def labels(cells: Cells, columns: tuple[int, ...]) -> NDArray[np.object_]:
    names = cells.text(columns[0])
    for column in columns[1:]:
        names = names + " " + cells.text(column)
    return names


def matching(cells: Cells, column: int, wanted: list[str]) -> Mask:
    """Rows whose cell is one of `wanted`, however it was typed: 01 is 1, 2026/12/5 in 2026-12."""
    codes, texts = pd.factorize(cells.text(column))
    return np.array([any(_same(text, one) for one in wanted) for text in texts], bool)[codes]


def _same(cell: str, wanted: str) -> bool:
    cell, wanted = folded(cell.partition(":")[0] if _DATE.match(cell) else cell), folded(wanted)
    if cell == wanted:
        return True
    ours, theirs = parse(cell.rstrip("月度")), parse(wanted)
    if ours and theirs and ours.value == theirs.value:
        return True
    date, period = (
        _DATE.match(cell),
        re.fullmatch(r"(\d{4})(?:[-/](\d\d?))?(?:[-/](\d\d?))?", wanted),
    )
    if not date or not period or (ours and not period[2]):
        return False
    pairs = zip(date.groups(), period.groups(), strict=True)
    return all(part is None or int(part) == int(own or 0) for own, part in pairs)


def named(cells: Cells, name: str, label: tuple[int, ...], numbered: bool) -> Mask:
    """Rows that the user named, by any of their words or, if `numbered`, by row number."""
    found = np.zeros(len(cells), bool)
    if numbered and name.isdecimal():
        return cells.rows == int(name)
    texts = [words.texts[words.codes] for words in cells.words.values() if words.stray.any()]
    for column in texts + ([labels(cells, label)] if label else []):
        codes, distinct = pd.factorize(column)
        found |= np.array([folded(text) == folded(name) for text in distinct], bool)[codes]
    return found


def repeats_of_header(cells: Cells, names: tuple[str, ...], variables: tuple[int, ...]) -> Mask:
    """Where files were joined, a header of years comes again and looks like a row."""
    found = np.zeros(len(cells), bool)
    for first in variables[:1]:
        if number := parse(names[first]):
            for column, words in cells.words.items():
                found |= ((words.texts == names[column]) & words.stray)[words.codes]
            found &= cells.numbers[:, first] == number.value
    return found


def second_header(
    cells: Cells, wordy: Mask, names: tuple[str, ...], variables: tuple[int, ...]
) -> int | None:
    """The first line that looks like a new header. With no numbers under it, it is a note."""
    columns = cells.words.keys() & set(variables)
    for at in np.flatnonzero(wordy if columns else []):
        found = {
            column: words.texts[words.codes[at]]
            for column, words in cells.words.items()
            if column in columns and words.stray[words.codes[at]]
        }
        repeats_header = all(text in names[column] for column, text in found.items())
        distinct = {text for text in found.values() if not parse_either(text)}
        if len(distinct) >= max(2, 0.6 * len(variables)) and not repeats_header:
            if not wordy[at:].all():
                raise second_table(cells.lines[at])
            return int(cells.lines[at])
    return None


def second_table(line: int) -> PcaReportError:
    return PcaReportError(
        f"Line {line} looks like the header of a second table. Keep one table a file or sheet, "
        "delete that line if the rows under it continue the first, or start from it with "
        f"--header {line}."
    )
