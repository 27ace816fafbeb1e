"""What sets a type or a group apart from the whole table, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from pcareport.analysis.parts import Rows
from pcareport.stats import Array
from pcareport.stats.clusters import Codes

_MOST_MARKS = 3
_LEAST_GAP = 0.2  # in SDs: Cohen's small difference
_LEAST_ERRORS = 2  # a gap of fewer standard errors is within chance


@dataclass(frozen=True)
class Mark:
    """A variable on which some rows stand out."""

    variable: int
    gap: float  # from the mean of all rows, in SDs of the variable as analysed
    mean: float
    overall: float


@dataclass(frozen=True)
class Profile:
    means: Array  # types or groups × variables, in the original units; NaN where none is known
    overall: Array
    marks: tuple[tuple[Mark, ...], ...]  # of each, the largest gap first


def profile_of(rows: Rows, codes: Codes, count: int, beyond_chance: bool = True) -> Profile:
    """`codes` says which of `count` sets each row is in, with −1 for none."""
    weights = weights_of(rows)
    order = np.argsort(codes, kind="stable")
    sets = np.split(order, np.searchsorted(codes[order], np.arange(count)))[1:]

    def means(values: Array) -> Array:
        return np.array([_mean(values[own], weights[own]) for own in sets])

    centre, overall = _mean(rows.values, weights), _mean(rows.original, weights)
    sd = np.sqrt(_mean((rows.values - centre) ** 2, weights))
    gaps, originals = (
        (means(rows.values) - centre) / np.where(sd > 0, sd, np.inf),
        means(rows.original),
    )
    # After a transform, rows can be high as analysed and low as recorded. That marks nothing.
    gaps = np.where(gaps * (originals - overall) > 0, gaps, 0)

    def marks(at: int) -> tuple[Mark, ...]:
        error = np.sqrt(1 / max(len(sets[at]), 1) - 1 / len(codes))
        least = max(_LEAST_GAP, _LEAST_ERRORS * error) if beyond_chance else _LEAST_GAP
        largest = np.argsort(-np.abs(gaps[at]).round(9), kind="stable")[:_MOST_MARKS].tolist()
        return tuple(
            Mark(each, float(gaps[at, each]), float(originals[at, each]), float(overall[each]))
            for each in largest
            if abs(gaps[at, each]) >= least
        )

    return Profile(originals, overall, tuple(map(marks, range(count))))


def weights_of(rows: Rows) -> Array:
    return np.ones(len(rows.values)) if rows.weights is None else rows.weights


def _mean(values: Array, weights: Array) -> Array:
    known = ~np.isnan(values)
    total = weights @ known
    return weights @ np.where(known, values, 0) / np.where(total > 0, total, np.nan)
