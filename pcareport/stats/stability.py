"""How much the result would move in another sample: the bootstrap (Efron and Tibshirani, 1993)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array, canonical_sample, generator
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.pca import Fit, decompose

FEWEST_ROWS = 10
_MOST_ROWS = 2_500
_Z = 1.96


@dataclass(frozen=True)
class Stability:
    resamples: int
    rows: int  # fewer than n where a sample stood in for the table
    ratios: Array  # 95 % limits: 2 × components
    correlations: Array  # 95 % limits: 2 × variables × components
    same_k: float | None  # None where the user fixed k


def _resample_count(n: int, p: int) -> int:
    work = min(n, p) * p * (n + 20 * min(n, p))
    return 200 if work < 5e6 else 100 if work < 5e7 else 50 if work < 5e8 else 0


def assess_stability(
    rows: Array,
    moments: Moments,
    fit: Fit,
    scale: str,
    shown: int,
    picks_same_k: Callable[[Array], bool] | None,
) -> Stability | None:
    """Limits for the first `shown` components; None for a table too small or too large."""
    m, p = min(len(rows), _MOST_ROWS), rows.shape[1]
    count = _resample_count(m, p)
    if m < FEWEST_ROWS or not count:
        return None
    sample = np.ascontiguousarray(canonical_sample(rows, m))
    own = Moments.of(sample)
    rng = generator()
    ratios, correlations, same = [], [], []
    for _ in range(count):
        drawn = Moments.of(sample.take(rng.integers(m, size=m), axis=0))
        if m < moments.n:  # add the sample's wobble, shrunk to the table's size, to the table
            wobble = (drawn.spread - own.spread) * np.sqrt(moments.n / m)
            drawn = replace(moments, spread=moments.spread + wobble)
        again = decompose(drawn, scale)
        if not again.rank:
            continue
        aligned = np.zeros((p, shown))
        candidates = again.correlations(shown + 2)
        for pair in match(fit.vectors[:, :shown], again.vectors[:, : shown + 2]):
            aligned[:, pair.own] = np.copysign(1, pair.congruence) * candidates[:, pair.other]
        ratios.append(again.ratios[:shown])
        correlations.append(aligned)
        same.append(bool(picks_same_k and picks_same_k(again.eigenvalues)))
    return Stability(
        count,
        m,
        _ratio_limits(fit.ratios[:shown], np.array(ratios)),
        _correlation_limits(fit.correlations(shown), np.array(correlations), fit.n),
        float(np.mean(same)) if picks_same_k else None,
    )


def _ratio_limits(estimate: Array, drawn: Array) -> Array:
    # A sample overstates its leading ratios, and a resample does so again by about as much.
    centre = 2 * estimate - drawn.mean(axis=0)
    reach = 1.05 * _Z * drawn.std(axis=0, ddof=1)
    low, high = np.minimum(centre - reach, estimate), np.maximum(centre + reach, estimate)
    return np.clip([low, high], 0, 1)


def _correlation_limits(estimate: Array, drawn: Array, n: int) -> Array:
    def fisher(correlation: Array) -> Array:
        return np.arctanh(np.clip(correlation, -1 + 1e-12, 1 - 1e-12))

    reach = (_Z + 2.4 / (n - 3)) * fisher(drawn).std(axis=0, ddof=1)  # Student's t, nearly
    return np.tanh([fisher(estimate) - reach, fisher(estimate) + reach])


def too_close(eigenvalues: Array, n: int, k: int) -> list[int]:
    """Kept components whose standard error overlaps the next one's (North and others, 1982)."""
    error = eigenvalues * np.sqrt(2 / n)
    overlap = -np.diff(eigenvalues) < error[:-1] + error[1:]
    return np.flatnonzero(overlap[:k]).tolist()
