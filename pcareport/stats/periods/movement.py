"""Has the correlation structure changed between two periods?

Components with similar eigenvalues turn freely from one sample to the next, so comparing them
one by one raises false alarms. Instead, both periods' variables are correlated with the same
axes, those of the two periods pooled. A variable's movement is the distance between its two
sets of loadings, which no flip, swap or turn can affect.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from pcareport.stats import Array, canonical_sample, generator
from pcareport.stats.periods import ALPHA

MATERIAL_MOVE = 0.15  # in loadings
_TOO_BLUNT = 0.8  # noise that would hide all but a very large change
_RESAMPLES = 400
_MOST_ROWS = 2_000
_MOST_AXES = 20
_ROWS_FOR_AN_AXIS = 100  # from here, one more axis finds more than it invents


@dataclass(frozen=True)
class Structure:
    n: float  # independent rows, or their equivalent
    loadings: Array  # each variable's correlations with the leading components

    @classmethod
    def of(cls, rows: Array, weights: Array, n: float) -> "Structure":
        centred = rows - np.average(rows, axis=0, weights=weights)
        centred *= np.sqrt(weights)[:, None]
        unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
        if len(unit) < unit.shape[1]:
            return cls(n, unit.T @ np.linalg.eigh(unit @ unit.T)[1][:, ::-1][:, :_MOST_AXES])
        values, vectors = np.linalg.eigh(unit.T @ unit)
        return cls(n, (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :_MOST_AXES])

    def times(self, axes: Array) -> Array:
        """The correlation matrix times `axes`, without forming that matrix."""
        rest = 1 - (self.loadings**2).sum(axis=1, keepdims=True)
        return self.loadings @ (self.loadings.T @ axes) + rest * axes


@dataclass(frozen=True)
class Movement:
    distance: Array  # per variable
    noise: Array  # the distance that chance alone seldom reaches

    @property
    def moved(self) -> list[int]:
        """The variables that moved, furthest first, without those that were only pulled along."""
        real = self.distance > np.maximum(self.noise, MATERIAL_MOVE)
        main = real & (self.distance >= 0.6 * self.distance[real].max(initial=0))
        return [int(at) for at in np.argsort(-self.distance, kind="stable") if main[at]]

    @property
    def is_blunt(self) -> bool:
        return not self.moved and float(np.median(self.noise)) > _TOO_BLUNT


def normal_scores(rows: Array) -> Array:
    """Each column's ranks as normal quantiles (van der Waerden, 1952): no large unit decides."""
    n, columns = len(rows), np.ascontiguousarray(rows.T)
    order = np.argsort(columns, axis=1)
    steps = np.diff(np.take_along_axis(columns, order, axis=1), axis=1) > 0
    edge, places = np.ones((len(columns), 1), bool), np.arange(n)
    # Ties share the middle of their first and last place.
    first = np.maximum.accumulate(np.where(np.hstack([edge, steps]), places, 0), axis=1)
    last = np.minimum.accumulate(np.where(np.hstack([steps, edge]), places, n)[:, ::-1], axis=1)
    quantiles = ndtri((np.arange(2 * n - 1) / 2 + 1) / (n + 1))
    scores = np.empty_like(columns, dtype=float)
    np.put_along_axis(scores, order, quantiles[first + last[:, ::-1]], axis=1)
    return scores.T


def independent_movement(
    before: Structure, after: Structure, rows: Array, weights: Array, k: int, heavier: Array
) -> Movement:
    """Resamples of the later period's `rows` show how large the noise is (Efron, 1979).

    `heavier` is each variable's kurtosis in the earlier period over that in the later one.
    """
    axes = _pooled_axes(before, after, k + 1 if min(before.n, after.n) >= _ROWS_FOR_AN_AXIS else k)
    rng = generator()
    sample = canonical_sample(np.column_stack([rows, weights]), _MOST_ROWS)
    rows, weights, m = sample[:, :-1], sample[:, -1], len(sample)
    draws = rng.integers(m, size=(_resample_count(rows), m))
    counts = np.array([np.bincount(drawn, minlength=m) for drawn in draws])
    drawn = _loadings(rows, counts * weights, axes)
    # Two independent resamples stand for the two periods, each scaled to its own size and tails.
    wobble = (drawn - drawn.mean(axis=0)) * weights.sum() / np.linalg.norm(weights)
    now = wobble / np.sqrt(max(after.n - 3, 1))
    then = np.roll(wobble, 1, axis=0) / np.sqrt(max(before.n - 3, 1))
    chance_gaps = now - then * np.sqrt(np.maximum(heavier, 1))[:, None]
    return _judged(after.times(axes) - before.times(axes), chance_gaps, k)


def paired_movement(before: Array, after: Array, weights: Array, k: int) -> Movement:
    """The same units twice: swapping each one's two periods at random shows the noise."""
    rng = generator()
    chosen = rng.permutation(len(before))[:_MOST_ROWS]
    weights, n = weights[chosen], len(chosen)
    before, after = normal_scores(before[chosen]), normal_scores(after[chosen])
    axes = _pooled_axes(Structure.of(before, weights, n), Structure.of(after, weights, n), k + 1)
    swapped = rng.integers(2, size=(1 + _resample_count(before), n))
    swapped[0] = 0  # the periods as they were
    first = np.hstack([1 - swapped, swapped])
    both, weights = np.vstack([before, after]), np.tile(weights, 2)
    gaps = _loadings(both, (1 - first) * weights, axes) - _loadings(both, first * weights, axes)
    return _judged(gaps[0], gaps[1:], k)


def _judged(gaps: Array, chance_gaps: Array, k: int) -> Movement:
    """On k axes, which tell best who moved; on one more only if that alone shows a change."""
    kept, wider = (
        Movement(np.linalg.norm(gaps[:, :count], axis=1), _limits(chance_gaps[:, :, :count]))
        for count in (k, k + 1)
    )
    return wider if wider.moved and not kept.moved else kept


def _resample_count(rows: Array) -> int:
    return _RESAMPLES if rows.size < 200_000 else _RESAMPLES // 4


def _pooled_axes(before: Structure, after: Structure, k: int) -> Array:
    share = before.n / (before.n + after.n)
    pooled = np.hstack([np.sqrt(share) * before.loadings, np.sqrt(1 - share) * after.loadings])
    axes, roots, _ = np.linalg.svd(pooled, full_matrices=False)
    k = min(k, int(np.sum(roots > 1e-6)))
    return axes[:, :k] / roots[:k]


def _loadings(rows: Array, weights: Array, axes: Array) -> Array:
    """The correlation matrix times `axes`, for each row of `weights`."""
    rows = rows - rows.mean(axis=0)
    shares = weights / weights.sum(axis=1, keepdims=True)
    means = shares @ rows
    sds = np.sqrt(np.maximum(shares @ rows**2 - means**2, 0))
    sds = np.where(sds > 1e-7 * np.abs(means), sds, np.inf)
    loadings = []
    for share, mean, sd in zip(shares, means, sds[:, :, None], strict=True):
        scores = rows @ (axes / sd) - mean @ (axes / sd)
        loadings.append(rows.T @ (scores * share[:, None]) / sd)
    return np.array(loadings)


def _limits(chance_gaps: Array) -> Array:
    """Limits that the largest of all variables' movements seldom passes (Westfall and Young)."""
    distances = np.linalg.norm(chance_gaps, axis=2)
    typical = np.maximum(np.sqrt((distances**2).mean(axis=0)), 1e-12)
    return typical * np.quantile((distances / typical).max(axis=1), 1 - ALPHA)
