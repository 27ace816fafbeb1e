"""Mergeable facts about each column, from which its role is decided."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pcareport.read import vocabulary
from pcareport.read.cells import Cells

MOST_DISTINCT = 1_000
MOST_STRAYS = 20  # whose places are kept, per column
SAMPLE_ROWS = 50
FIRST_CELLS = 50_000  # that are kept, to look for subtotals and missing-value codes
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Texts:
    """What one column held, apart from plain numbers."""

    strays: int = 0
    places: tuple[tuple[int, int, str], ...] = ()  # row, line and text of the first strays
    distinct: frozenset[str] = frozenset()  # up to MOST_DISTINCT
    distinct_in_blocks: int = 0
    forms: Counter[str] = field(default_factory=Counter)
    votes: Counter[str] = field(default_factory=Counter)  # for each decimal mark

    def __add__(self, other: "Texts") -> "Texts":
        full = len(self.distinct) >= MOST_DISTINCT
        return Texts(
            self.strays + other.strays,
            (self.places + other.places)[:MOST_STRAYS],
            self.distinct if full else self.distinct | other.distinct,
            self.distinct_in_blocks + other.distinct_in_blocks,
            self.forms + other.forms,
            self.votes + other.votes,
        )

    @property
    def variety(self) -> int:
        """The number of different cells: exact up to MOST_DISTINCT, an upper bound beyond."""
        return len(self.distinct) if len(self.distinct) < MOST_DISTINCT else self.distinct_in_blocks

    @property
    def units(self) -> list[str]:
        return sorted(form[1:] for form in self.forms if form.startswith("=") and form != "=")


@dataclass(frozen=True)
class Survey:
    rows: int
    count: Vector  # of numbers
    total: Vector
    low: Vector
    high: Vector
    whole: NDArray[np.bool_]
    # Over neighbouring whole numbers: the pairs that stay level, that rise and that fall.
    steps: NDArray[np.int64]
    first: NDArray[np.float64]  # the first rows
    first_rows: NDArray[np.int64]  # and their numbers
    texts: dict[int, Texts]
    # Rows that may be totals: by (column, label) their count and sums; and two by position.
    labelled: dict[tuple[int, str], tuple[int, Vector]]
    largest: tuple[int, Vector]
    last: tuple[int, Vector]

    def __add__(self, other: "Survey") -> "Survey":
        if not self.rows or not other.rows:
            return self if self.rows else other
        labelled = dict(self.labelled)
        for key, (count, sums) in other.labelled.items():
            earlier_count, earlier_sums = labelled.get(key, (0, 0 * sums))
            labelled[key] = (earlier_count + count, earlier_sums + sums)
        ours, theirs = self.largest[1], other.largest[1]
        room = _kept_rows(len(self.count)) - len(self.first)
        return Survey(
            self.rows + other.rows,
            self.count + other.count,
            self.total + other.total,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
            self.whole & other.whole,
            self.steps + other.steps,
            np.vstack([self.first, other.first[:room]]),
            np.concatenate([self.first_rows, other.first_rows[:room]]),
            {c: self.text(c) + other.text(c) for c in self.texts.keys() | other.texts.keys()},
            labelled,
            self.largest if (ours > theirs).sum() >= (theirs > ours).sum() else other.largest,
            other.last,
        )

    def text(self, column: int) -> Texts:
        return self.texts.get(column, _NO_TEXT)

    def is_ordered(self, column: int) -> bool:
        level, rises, falls = self.steps[column]
        return bool(self.whole[column] and not level and bool(rises) != bool(falls))

    def climbs(self, column: int) -> bool:
        """Whether it seldom falls, as 1, 1, 2, 2. A measurement falls as often as it rises."""
        _, rises, falls = self.steps[column]
        return bool(rises and 3 * falls < rises)

    def sample(self, column: int) -> Vector:
        values = self.first[:SAMPLE_ROWS, column]
        return values[~np.isnan(values)]


_NO_TEXT = Texts()


def take_survey(cells: Cells) -> Survey:
    numbers = cells.numbers
    width = numbers.shape[1]
    with np.errstate(over="ignore", invalid="ignore"):
        total = numbers.sum(axis=0)
        count = np.full(width, float(len(cells)))
        gappy = np.isnan(total)
        count[gappy] -= np.isnan(numbers[:, gappy]).sum(axis=0)
        total[gappy] = np.nansum(numbers[:, gappy], axis=0)
    high = np.fmax.reduce(numbers, axis=0, initial=np.nan)

    whole = _are_whole(numbers[:20])
    candidates = numbers[:, whole]
    before, after = candidates[:-1].T, candidates[1:].T
    steps = np.zeros((width, 3), np.int64)
    for at, test in enumerate([after == before, after > before, after < before]):
        steps[whole, at] = list(map(np.count_nonzero, test))
    whole[whole] = _are_whole(candidates)

    def row(at: int) -> tuple[int, Vector]:
        return (int(cells.rows[at]), numbers[at].copy()) if len(cells) else (0, high)

    return Survey(
        rows=len(cells),
        count=count,
        total=total,
        low=np.fmin.reduce(numbers, axis=0, initial=np.nan),
        high=high,
        whole=whole,
        steps=steps,
        first=numbers[: _kept_rows(width)].copy(),
        first_rows=cells.rows[: _kept_rows(width)],
        texts={column: _texts(cells, column) for column in cells.words},
        labelled=_labelled_like_totals(cells),
        largest=row(int((numbers[:, :20] == high[:20]).sum(axis=1).argmax()) if len(cells) else 0),
        last=row(-1),
    )


def _kept_rows(width: int) -> int:
    return max(SAMPLE_ROWS, FIRST_CELLS // max(width, 1))


def _are_whole(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    return ~np.logical_or.reduce(np.floor(numbers) < numbers, axis=0)


def _texts(cells: Cells, column: int) -> Texts:
    words = cells.words[column]
    present = words.texts[(words.counts() > 0) & (words.texts != "")]
    strays = np.flatnonzero(words.stray[words.codes])
    return Texts(
        strays=len(strays),
        places=tuple(
            (int(cells.rows[at]), int(cells.lines[at]), words.texts[words.codes[at]])
            for at in strays[:MOST_STRAYS]
        ),
        distinct=frozenset(islice(present, MOST_DISTINCT)),
        distinct_in_blocks=len(present),
        forms=words.form_counts(),
        votes=words.votes,
    )


def _labelled_like_totals(cells: Cells) -> dict[tuple[int, str], tuple[int, Vector]]:
    found = {}
    for column, words in cells.words.items():
        codes = np.flatnonzero(words.stray & (words.counts() > 0))
        for at in vocabulary.summary_like(words.texts[codes].tolist())[:MOST_DISTINCT]:
            rows = cells.numbers[words.codes == codes[at]]
            found[column, words.texts[codes[at]]] = (len(rows), np.nansum(rows, axis=0))
    return found
