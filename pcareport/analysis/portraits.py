"""What sets a type or a group apart from the whole table, in the table's own units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcareport.analysis.parts import Groups, Rows
from pcareport.stats import Array
from pcareport.stats.clusters import Codes

FEWEST_UNSEEN = 3  # the mean of fewer rows gives their values away
_MOST_MARKS = 3
_LEAST_GAP = 0.2  # in SDs: Cohen's small difference
_MOST_PORTRAYED = 300  # groups


@dataclass(frozen=True)
class Mark:
    """A variable on which some rows stand out."""

    variable: str
    gap: float  # from the mean of all rows, in SDs of the variable as analysed
    mean: float | None  # both in the original units; None where it would give a row away
    overall: float

    def roughly(self, rows: int) -> "Mark":
        """To three digits, so that a small set's means do not follow from those of the rest."""
        mean, overall = (float(f"{value:.3g}") for value in (self.mean or 0, self.overall))
        if rows < FEWEST_UNSEEN:
            return Mark(
                self.variable, float(np.sign(self.gap) * np.ceil(abs(self.gap))), None, overall
            )
        return Mark(self.variable, round(self.gap, 1), mean, overall)


Marks = tuple[Mark, ...]  # the largest gap first


@dataclass(frozen=True)
class Portrait:
    sizes: list[int]
    means: Array  # types or groups × variables, in the original units; NaN where none is known
    overall: Array
    marks: tuple[Marks, ...]

    @property
    def rough_marks(self) -> tuple[Marks, ...]:
        sets = zip(self.marks, self.sizes, strict=True)
        return tuple(tuple(mark.roughly(size) for mark in marks) for marks, size in sets)


def portrait_of(variables: Sequence[str], rows: Rows, codes: Codes, count: int) -> Portrait:
    """`codes` says which of `count` sets each row is in, with −1 for none."""
    weights = weights_of(rows)
    order = np.argsort(codes, kind="stable")
    sets = np.split(order, np.searchsorted(codes[order], np.arange(count)))[1:]

    def means(values: Array) -> Array:
        return np.array([_mean(values[own], weights[own]) for own in sets])

    observed = rows.original if rows.gaps is None else np.where(rows.gaps, np.nan, rows.original)
    centre, overall = _mean(rows.values, weights), _mean(observed, weights)
    sd = np.sqrt(_mean((rows.values - centre) ** 2, weights))
    gaps = (means(rows.values) - centre) / np.where(sd > 0, sd, np.inf)
    originals = means(observed)
    # After a transform, rows can be high as analysed and low as recorded. That marks nothing.
    gaps = np.where(gaps * (originals - overall) > 0, gaps, 0)

    def marks(at: int) -> Marks:
        largest = np.argsort(-np.abs(gaps[at]).round(9), kind="stable")[:_MOST_MARKS]
        return tuple(
            Mark(variables[each], *map(float, (gaps[at, each], originals[at, each], overall[each])))
            for each in largest
            if abs(gaps[at, each]) >= _LEAST_GAP
        )

    return Portrait(list(map(len, sets)), originals, overall, tuple(map(marks, range(count))))


def group_portraits(
    variables: Sequence[str], rows: Rows, groupings: Sequence[Groups]
) -> dict[str, Portrait]:
    """By column, for those whose groups differ: any others' marks would be chance."""
    return {
        groups.column: portrait_of(variables, rows, codes_of(groups, rows), len(groups.names))
        for groups in groupings
        if groups.final.differ and len(groups.names) <= _MOST_PORTRAYED
    }


def codes_of(groups: Groups, rows: Rows) -> Codes:
    return pd.Index(groups.names).get_indexer(rows.groups[groups.column])


def weights_of(rows: Rows) -> Array:
    return np.ones(len(rows.values)) if rows.weights is None else rows.weights


def _mean(values: Array, weights: Array) -> Array:
    known = ~np.isnan(values)
    total = weights @ known
    return weights @ np.where(known, values, 0) / np.where(total > 0, total, np.nan)
