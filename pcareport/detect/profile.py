"""Mergeable facts about each column. None of them depends on where blocks begin and end."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.prepare.cells import Cells, Mask, Numbers
from pcareport.words import bare_label, pattern

MOST_DISTINCT = 1_000
MOST_STRAYS = 20  # whose places are kept, per column
MOST_LEVELS = 24
SAMPLE_ROWS = 50
FIRST_CELLS = 50_000  # that are kept, to look for subtotals and missing-value codes
_LAST_ROWS = 20
_SKETCH = 2_048  # hashes; their count estimates variety to within 5 %
_WIDEST_WITH_LEVELS = 2_000  # columns


@dataclass(frozen=True)
class TextProfile:
    """What one column held, apart from plain numbers."""

    strays: int = 0
    places: tuple[tuple[int, int, str], ...] = ()  # row, line and text of the first strays
    distinct: Counter[str] = field(default_factory=Counter)  # the first MOST_DISTINCT
    hashes: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))  # smallest
    forms: Counter[str] = field(default_factory=Counter)
    votes: Counter[str] = field(default_factory=Counter)  # for each decimal mark

    def __add__(self, other: "TextProfile") -> "TextProfile":
        return TextProfile(
            self.strays + other.strays,
            (self.places + other.places)[:MOST_STRAYS],
            Counter(dict(islice((self.distinct + other.distinct).items(), MOST_DISTINCT))),
            np.union1d(self.hashes, other.hashes)[:_SKETCH],
            self.forms + other.forms,
            self.votes + other.votes,
        )

    @property
    def variety(self) -> int:
        """The number of different cells; beyond 2,048, as estimated by Bar-Yossef et al. (2002)."""
        if len(self.hashes) < _SKETCH:
            return max(len(self.distinct), len(self.hashes))
        return int((_SKETCH - 1) * 2.0**64 / float(self.hashes[-1]))

    @property
    def units(self) -> list[str]:
        return units_in(self.forms)


def units_in(forms: Counter[str]) -> list[str]:
    return sorted(form[1:] for form in forms if form.startswith("=") and form != "=")


@dataclass(frozen=True)
class Suspect:
    """The rows that share a label which may name a summary."""

    count: int
    sums: Numbers
    first: int  # row numbers
    last: int

    def __add__(self, other: "Suspect") -> "Suspect":
        return Suspect(self.count + other.count, self.sums + other.sums, self.first, other.last)


@dataclass(frozen=True)
class Profile:
    rows: int
    count: Numbers  # of numbers
    total: Numbers
    low: Numbers
    high: Numbers
    whole: Mask
    levels: dict[int, Counter[int]]  # of columns with few different whole numbers
    texts: dict[int, TextProfile]
    first: Numbers  # the first rows
    first_rows: NDArray[np.int64]  # and their numbers
    last_rows: NDArray[np.int64]
    # Rows that may be totals: by column and label; and two by position, with their numbers.
    suspects: dict[tuple[int, str], Suspect]
    largest: tuple[int, Numbers]
    last: tuple[int, Numbers]

    def __add__(self, other: "Profile") -> "Profile":
        if not self.rows or not other.rows:
            return self if self.rows else other
        suspects = dict(self.suspects)
        for key, suspect in other.suspects.items():
            suspects[key] = suspects[key] + suspect if key in suspects else suspect
        shared = self.levels.keys() & other.levels.keys()
        levels = {column: self.levels[column] + other.levels[column] for column in shared}
        ours, theirs = self.largest[1], other.largest[1]
        room = _kept_rows(len(self.count)) - len(self.first)
        return Profile(
            self.rows + other.rows,
            self.count + other.count,
            self.total + other.total,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
            self.whole & other.whole,
            {column: own for column, own in levels.items() if len(own) <= MOST_LEVELS},
            {c: self.text(c) + other.text(c) for c in self.texts.keys() | other.texts.keys()},
            np.vstack([self.first, other.first[:room]]),
            np.concatenate([self.first_rows, other.first_rows[:room]]),
            np.concatenate([self.last_rows, other.last_rows])[-_LAST_ROWS:],
            suspects,
            self.largest if (ours > theirs).sum() >= (theirs > ours).sum() else other.largest,
            other.last,
        )

    def text(self, column: int) -> TextProfile:
        return self.texts.get(column, _NO_TEXT)

    def sample(self, column: int, most: int | None = SAMPLE_ROWS) -> Numbers:
        values = self.first[:most, column]
        return values[~np.isnan(values)]


_NO_TEXT = TextProfile()


def profile_of(cells: Cells) -> Profile:
    numbers = cells.numbers
    width = numbers.shape[1]
    with np.errstate(over="ignore", invalid="ignore"):
        total = numbers.sum(axis=0)
        count = np.full(width, float(len(cells)))
        gappy = np.isnan(total)
        count[gappy] -= np.isnan(numbers[:, gappy]).sum(axis=0)
        total[gappy] = np.nansum(numbers[:, gappy], axis=0)
    low = np.fmin.reduce(numbers, axis=0, initial=np.nan)
    high = np.fmax.reduce(numbers, axis=0, initial=np.nan)
    whole = _are_whole(numbers[:20])
    whole[whole] = _are_whole(numbers[20:, whole])
    coded = whole & ~(low < -999) & ~(high > 9999) & (width <= _WIDEST_WITH_LEVELS)
    levels = {column: _levels(numbers[:, column]) for column in np.flatnonzero(coded).tolist()}

    def row(at: int) -> tuple[int, Numbers]:
        return (int(cells.rows[at]), numbers[at].copy()) if len(cells) else (0, high)

    return Profile(
        rows=len(cells),
        count=count,
        total=total,
        low=low,
        high=high,
        whole=whole,
        levels={column: own for column, own in levels.items() if own is not None},
        texts={column: _text_profile(cells, column) for column in cells.words},
        first=numbers if len(cells) <= _kept_rows(width) else numbers[: _kept_rows(width)].copy(),
        first_rows=cells.rows[: _kept_rows(width)].copy(),
        last_rows=cells.rows[-_LAST_ROWS:].copy(),
        suspects=_suspects(cells),
        largest=row(int((numbers[:, :20] == high[:20]).sum(axis=1).argmax()) if len(cells) else 0),
        last=row(-1),
    )


def _kept_rows(width: int) -> int:
    return max(SAMPLE_ROWS, FIRST_CELLS // max(width, 1))


def _are_whole(numbers: Numbers) -> Mask:
    return ~np.logical_or.reduce(np.floor(numbers) < numbers, axis=0)


def _levels(values: Numbers) -> Counter[int] | None:
    known = values[~np.isnan(values)].astype(int)
    least = int(known.min(initial=0))
    counts = np.bincount(known - least)
    present = np.flatnonzero(counts)
    if len(present) > MOST_LEVELS:
        return None
    return Counter(dict(zip((present + least).tolist(), counts[present].tolist(), strict=True)))


def _text_profile(cells: Cells, column: int) -> TextProfile:
    words = cells.words[column]
    counts = words.counts()
    present = pd.unique(words.codes)
    present = present[words.texts[present] != ""]
    distinct: Counter[str] = Counter()
    for at in present[:MOST_DISTINCT].tolist():
        distinct[words.texts[at]] += int(counts[at])
    strays = np.flatnonzero(words.stray[words.codes])
    hashes = pd.util.hash_array(words.texts[present[words.stray[present]]], categorize=False)
    return TextProfile(
        strays=len(strays),
        places=tuple(
            (int(cells.rows[at]), int(cells.lines[at]), words.texts[words.codes[at]])
            for at in strays[:MOST_STRAYS]
        ),
        distinct=distinct,
        hashes=np.unique(np.sort(hashes)[:_SKETCH]),
        forms=words.form_counts(),
        votes=words.votes,
    )


def _suspects(cells: Cells) -> dict[tuple[int, str], Suspect]:
    found = {}
    for column, words in cells.words.items():
        codes = np.flatnonzero(words.stray & (words.counts() > 0))
        for at in _summary_like(words.texts[codes].tolist())[:MOST_DISTINCT]:
            own = words.codes == codes[at]
            rows, sums = cells.rows[own].tolist(), np.nansum(cells.numbers[own], axis=0)
            found[column, words.texts[codes[at]]] = Suspect(len(rows), sums, rows[0], rows[-1])
    return found


def _summary_like(texts: list[str]) -> list[int]:
    """The places of the labels that may name a summary."""
    lowered, hint = "\n".join(texts).lower(), pattern("rows.summary_hint")
    if min(map(len, texts), default=9) > 8 and not hint.search(lowered):
        return []  # a quick way past a column of ids
    statistic, summary = pattern("rows.statistic_as_typed"), pattern("rows.any_summary")
    return [
        at
        for at, text in enumerate(lowered.split("\n"))
        if statistic.fullmatch(text) or (hint.search(text) and summary.fullmatch(bare_label(text)))
    ]
