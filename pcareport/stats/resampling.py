"""The moments of bootstrap resamples (Efron and Tibshirani, 1993).

Where a resample cannot be analysed as the table was, because the table is too large or its
estimate too slow, a quicker estimate shows how far the resample lies from the sample. That
wobble is added to the table's own estimate.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array, Positions, canonical_order, generator
from pcareport.stats.moments import Moments
from pcareport.stats.polychoric import Polychoric, symmetric

FEWEST_ROWS = 10
_MOST_ROWS = 2_500


@dataclass(frozen=True)
class Resamples:
    rows: Positions  # all of the table's, or those that stand in for it
    draws: Positions  # resamples × rows: positions among `rows`
    block: int  # so many neighbours are drawn together
    shrink: float  # from the wobble of these rows to that of the table

    @classmethod
    def of(cls, values: Array, n: int, persistence: float | None = None) -> "Resamples | None":
        """None for a table too small or too large. Give `persistence` for rows in time order."""
        m, p = min(len(values), _MOST_ROWS), values.shape[1]
        work = min(m, p) * p * (m + 20 * min(m, p))
        if m < FEWEST_ROWS or work >= 5e8:
            return None
        count = 200 if work < 5e6 else 100 if work < 5e7 else 50
        if persistence is None:
            draws = generator().integers(m, size=(count, m))
            return cls(canonical_order(values, m), draws, 1, (m / n) ** 0.5)
        # Circular blocks (Politis and Romano, 1992), of Carlstein's (1986) length.
        reach = 2 * persistence / max(1 - persistence**2, 1e-6)
        block = int(np.clip(np.ceil((reach**2 * m) ** (1 / 3)), 2, m // 4))
        starts = generator().integers(m, size=(count, m // block + 1, 1))
        draws = (starts + np.arange(block)).reshape(count, -1)[:, :m] % m
        return cls(np.linspace(0, len(values) - 1, m).round().astype(int), draws, block, 1)

    def moments(self, values: Array, weights: Array | None, whole: Moments) -> Iterator[Moments]:
        sample = np.ascontiguousarray(values[self.rows])
        weights = None if weights is None else weights[self.rows]
        has_gaps = bool(np.isnan(sample).any())
        estimate = _pairwise if has_gaps else Moments.of
        drawn = (
            estimate(sample.take(at, axis=0), None if weights is None else weights[at])
            for at in self.draws
        )
        if len(sample) == whole.n and not has_gaps:
            return drawn
        own = estimate(sample, weights)
        correlation, sd = own.correlation, np.where(own.sd > 0, own.sd, np.inf)
        start = whole.correlation

        def wobbled(each: Moments) -> Moments:
            moved = start + self.shrink * (each.correlation - correlation)
            np.fill_diagonal(moved, 1)
            sds = whole.sd * np.maximum(1 + self.shrink * (each.sd - own.sd) / sd, 1e-3)
            return replace(whole, spread=moved * np.outer(sds, sds) * whole.freedom)

        return map(wobbled, drawn)

    def polychoric(
        self, fitted: Polychoric, weights: Array | None, whole: Moments
    ) -> Iterator[Moments]:
        extra = np.array([np.bincount(at, minlength=len(at)) for at in self.draws]) - 1.0
        if weights is not None:
            extra *= weights[self.rows]
        shifts = fitted.shifts(extra, self.rows) * self.shrink * whole.n / len(self.rows)
        return (whole.with_correlation(fitted.correlation + symmetric(each)) for each in shifts)


def _pairwise(rows: Array, weights: Array | None) -> Moments:
    """With each correlation from the rows that have both values."""
    seen = ~np.isnan(rows)
    counted = seen * (1.0 if weights is None else weights[:, None])
    values = np.where(seen, rows - np.fmin.reduce(rows, axis=0), 0)
    weighted, counts = values * counted, np.maximum(counted.T @ seen, 1e-300)
    means = weighted.T @ seen / counts
    sds = np.sqrt(np.maximum((weighted * values).T @ seen / counts - means**2, 0))
    both = sds * sds.T
    covariance = weighted.T @ values / counts - means * means.T
    correlation = np.clip(covariance / np.where(both > 0, both, np.inf), -1, 1)
    return Moments.of_matrix(correlation * np.outer(np.diag(sds), np.diag(sds)), len(rows))
