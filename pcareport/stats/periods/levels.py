"""Have the variables' levels or spreads changed between two periods?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from pcareport.stats import Array
from pcareport.stats.periods import ALPHA

Flags = NDArray[np.bool_]

MATERIAL_SHIFT = 0.2  # in standard deviations
MATERIAL_GROWTH = 0.05  # of an amount
MATERIAL_STRETCH = 1.5  # times the standard deviation, up or down
_WILD, _MOST_WILD = 10, 0.05  # robust SDs; share of the rows


@dataclass(frozen=True)
class Distribution:
    """By variable."""

    mean: Array
    sd: Array
    kurtosis: Array

    @classmethod
    def of(cls, rows: Array, weights: Array) -> "Distribution":
        shares = weights / weights.sum()
        mean = shares @ rows
        squares = (rows - mean) ** 2
        variance = np.maximum(shares @ squares, 1e-300)
        kurtosis = np.maximum(shares @ (squares / variance) ** 2, 1)
        return cls(mean, np.sqrt(variance / max(1 - shares @ shares, 1e-12)), kurtosis)


@dataclass(frozen=True)
class Sample:
    """A period's variables as a test sees them."""

    distribution: Distribution
    for_means: Array  # independent rows, or their equivalent
    for_spreads: float


def levels_differ(before: Sample, after: Sample, alpha: float = ALPHA) -> Flags:
    """Welch's (1947) test, with Bonferroni's correction."""
    then, now = before.distribution, after.distribution
    sizes = np.maximum([before.for_means, after.for_means], 1.5)
    variances = np.array([then.sd, now.sd]) ** 2 / sizes
    shares = variances / variances.sum(axis=0)
    # Capped, since a few rows that happen to agree would otherwise borrow the other side's.
    freedom = np.minimum(1 / (shares**2 / (sizes - 1)).sum(axis=0), 2 * (sizes.min(axis=0) - 1))
    return _significant(now.mean - then.mean, np.sqrt(variances.sum(axis=0)), freedom, alpha)


def paired_levels_differ(before: Array, after: Array, weights: Array, amounts: Flags) -> Flags:
    """Student's paired test. Amounts are compared by growth, so that each unit has one voice."""
    changes = Distribution.of(np.where(amounts, growth(before, after), after - before), weights)
    n = weights.sum() ** 2 / (weights @ weights)
    return _significant(changes.mean, changes.sd / np.sqrt(n), n - 1)


def growth(before: Array, after: Array) -> Array:
    """The change over the midpoint: like a logarithm, but safe at 0 (Törnqvist et al., 1985)."""
    middle = (np.abs(before) + np.abs(after)) / 2
    return (after - before) / np.where(middle > 0, middle, 1)


def spreads_differ(before: Sample, after: Sample) -> Flags:
    """The ratio of SDs, whose noise grows with the kurtosis (Box, 1953)."""
    then, now = before.distribution, after.distribution
    sizes = np.maximum([before.for_spreads, after.for_spreads], 2)
    tails = np.maximum(np.maximum(then.kurtosis, now.kurtosis), 3)
    error = np.sqrt((tails - 1) / 4 * (1 / (sizes - 1)).sum())
    return _significant(np.log(now.sd / then.sd), error, sizes.min() - 1)


def _significant(gap: Array, error: Array, freedom: Array | float, alpha: float = ALPHA) -> Flags:
    chance = 2 * stdtr(np.maximum(freedom, 1), -np.abs(gap) / np.maximum(error, 1e-150))
    return np.less(chance, alpha / len(gap))


def wild_rows(rows: Array) -> Flags:
    """A few rows so far out that they, and not the rest, would decide a comparison."""
    spans = np.ptp(rows, axis=0)
    suspect = rows[:, spans > 7 * rows.std(axis=0)] if len(rows) > 200 else rows
    deviations = np.abs(suspect - np.median(suspect, axis=0))
    sd = np.quantile(deviations, 0.9, axis=0) / 1.645
    wild = ((deviations > _WILD * sd) & (sd > 0)).any(axis=1)
    are_few = len(rows) >= 20 and wild.sum() <= max(1, _MOST_WILD * len(rows))
    return wild & are_few
