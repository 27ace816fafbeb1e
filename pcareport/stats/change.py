"""Has the correlation structure changed between two periods, beyond sampling noise?

Components with similar eigenvalues turn freely from one sample to the next, so comparing them
one by one raises false alarms. Instead, both periods' variables are correlated with the same
axes, those of the two periods pooled. A variable's movement is the distance between its two
sets of loadings, which no flip, swap or turn can affect.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from pcareport.stats import Array, canonical_sample, generator

ALPHA = 0.005  # strict, because the bootstrap understates the noise of skewed data
MATERIAL_MOVE = 0.15  # in loadings
MATERIAL_SHIFT = 0.2  # in standard deviations
MATERIAL_STRETCH = 1.5  # times the standard deviation, up or down
_WILD, _MOST_WILD = 10, 0.05  # robust SDs; share of the rows
_RESAMPLES = 400


@dataclass(frozen=True)
class Period:
    n: int
    loadings: Array  # correlations with every stored component
    tails: Array  # each variable's kurtosis, on which its sampling noise depends

    def times(self, weights: Array) -> Array:
        """The correlation matrix times `weights`, without forming that matrix."""
        rest = 1 - (self.loadings**2).sum(axis=1, keepdims=True)
        return self.loadings @ (self.loadings.T @ weights) + rest * weights


@dataclass(frozen=True)
class Movement:
    distance: Array  # per variable
    noise: Array  # the distance that sampling noise alone seldom reaches

    @property
    def moved(self) -> list[int]:
        """The variables that moved, furthest first, without those that were only pulled along."""
        real = self.distance > np.maximum(self.noise, MATERIAL_MOVE)
        main = real & (self.distance >= 0.6 * self.distance[real].max(initial=0))
        return [int(at) for at in np.argsort(-self.distance, kind="stable") if main[at]]


def measure_movement(before: Period, after: Period, rows: Array, k: int) -> Movement:
    """`rows` are the later period's, whose resamples show how large the noise is."""
    share = before.n / (before.n + after.n)
    pooled = np.hstack([np.sqrt(share) * before.loadings, np.sqrt(1 - share) * after.loadings])
    axes, roots, _ = np.linalg.svd(pooled, full_matrices=False)
    k = min(k, int(np.sum(roots > 1e-6)))
    weights = axes[:, :k] / roots[:k]
    distance = np.linalg.norm(after.times(weights) - before.times(weights), axis=1)

    sample = canonical_sample(rows, 2_000)
    m, rng = len(sample), generator()
    sample = sample - sample.mean(axis=0)
    squares = sample**2

    def loadings(counts: NDArray[np.intp]) -> Array:
        mean = counts @ sample / m
        sd = np.sqrt(np.maximum(counts @ squares / m - mean**2, 0))
        sd = np.where(sd > 1e-9 * np.abs(mean), sd, np.inf)[:, None]
        scores = sample @ (weights / sd) - mean @ (weights / sd)
        return sample.T @ (scores * counts[:, None]) / (m * sd)

    count = _RESAMPLES if sample.size < 500_000 else _RESAMPLES // 4
    drawn = np.array(
        [loadings(np.bincount(rng.integers(m, size=m), minlength=m)) for _ in range(count)]
    )
    # Two independent resamples stand for the two periods, each scaled to its own size and tails.
    wobble = (drawn - drawn.mean(axis=0)) * np.sqrt(m)
    heavier = np.sqrt(np.maximum(before.tails / after.tails, 1))[:, None]
    null = np.linalg.norm(
        wobble / np.sqrt(max(after.n - 3, 1))
        - np.roll(wobble, 1, axis=0) * heavier / np.sqrt(max(before.n - 3, 1)),
        axis=2,
    )
    typical = np.maximum(np.sqrt((null**2).mean(axis=0)), 1e-12)
    return Movement(distance, typical * np.quantile((null / typical).max(axis=1), 1 - ALPHA))


def shifted_levels(means: Array, sds: Array, sizes: Array) -> list[int]:
    """Variables whose mean moved, by Welch's t-test with Bonferroni's correction.

    Each argument has a row for the earlier period and a row for the later one.
    """
    gap, error = np.abs(means[1] - means[0]), (sds**2 / sizes[:, None]).sum(axis=0)
    # The smaller period's degrees of freedom: Satterthwaite's raise false alarms on a few rows.
    chance = 2 * stdtr(sizes.min() - 1, -gap / np.sqrt(error))
    real = (chance < ALPHA / len(gap)) & (gap >= MATERIAL_SHIFT * sds[0])
    return [int(at) for at in np.argsort(-gap / sds[0], kind="stable") if real[at]]


def stretched_spreads(sds: Array, tails: Array, sizes: Array) -> list[int]:
    """Variables whose SD changed, allowing for kurtosis. The arguments are as for levels."""
    gap = np.abs(np.log(sds[1] / sds[0]))
    error = np.sqrt((np.maximum(tails.max(axis=0), 3) - 1) / 4 * (1 / (sizes - 1)).sum())
    chance = 2 * stdtr(sizes.min() - 1, -gap / error)
    real = (chance < ALPHA / len(gap)) & (gap >= np.log(MATERIAL_STRETCH))
    return [int(at) for at in np.argsort(-gap, kind="stable") if real[at]]


def wild_rows(rows: Array, tails: Array) -> NDArray[np.bool_]:
    """A few rows so far out that they, and not the rest, would decide a comparison."""
    suspect = rows[:, tails > 5]
    deviations = np.abs(suspect - np.median(suspect, axis=0))
    sd = np.quantile(deviations, 0.9, axis=0) / 1.645
    wild = ((deviations > _WILD * sd) & (sd > 0)).any(axis=1)
    return wild & (wild.sum() <= max(1, _MOST_WILD * len(rows))) & (len(rows) >= 20)
