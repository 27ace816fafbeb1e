"""The moments of bootstrap resamples (Efron and Tibshirani, 1993).

Where a resample cannot be analysed as the table was, because the table is too large or its
estimate too slow, a quicker estimate shows how far the resample lies from the sample. That
wobble is added to the table's own estimate.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pcareport.stats import Array, Positions, canonical_order, generator
from pcareport.stats.moments import Moments
from pcareport.stats.polychoric import Polychoric, symmetric

FEWEST_ROWS = 10
_MOST_ROWS = 2_500
_ALL_CELLS_UP_TO = 125_000  # a narrow table may have twice as many rows


@dataclass(frozen=True)
class Resamples:
    rows: Positions  # all of the table's, or those that stand in for it
    draws: Positions  # resamples × rows: positions among `rows`
    block: int  # so many neighbours are drawn together
    shrink: float  # from the wobble of these rows to that of the table

    @classmethod
    def of(cls, values: Array, n: int, persistence: float | None = None) -> "Resamples | None":
        """None for a table too small or too large. Give `persistence` for rows in time order."""
        m, p = values.shape
        if m > 2 * _MOST_ROWS or values.size > _ALL_CELLS_UP_TO:
            m = min(m, _MOST_ROWS)
        work = min(m, p) * p * (m + 20 * min(m, p))
        if m < FEWEST_ROWS or work >= 5e8:
            return None
        count = 200 if work < 1e6 else 100 if work < 5e7 else 50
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
        estimate = _pairwise(sample, weights) if has_gaps else partial(_of_drawn, sample, weights)
        drawn = map(estimate, self.draws)
        if len(sample) == whole.n and not has_gaps:
            return drawn
        own = estimate(np.arange(len(sample)))
        correlation, sd = own.correlation, np.where(own.sd > 0, own.sd, np.inf)
        start, own_sd, whole_sd = whole.correlation, own.sd, whole.sd

        def wobbled(each: Moments) -> Moments:
            moved = start + self.shrink * (each.correlation - correlation)
            np.fill_diagonal(moved, 1)
            sds = whole_sd * np.maximum(1 + self.shrink * (each.sd - own_sd) / sd, 1e-3)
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


def _of_drawn(rows: Array, weights: Array | None, drawn: Positions) -> Moments:
    return Moments.of(rows.take(drawn, axis=0), None if weights is None else weights[drawn])


def _pairwise(rows: Array, weights: Array | None) -> Callable[[Positions], Moments]:
    """Gives a resample's moments, in any units, each pair from the rows that have both values."""
    seen = ~np.isnan(rows)
    centred = np.where(seen, rows - np.fmin.reduce(rows, axis=0), 0)
    centred -= seen * centred.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    values = (centred / np.maximum(np.abs(centred).max(axis=0), 1e-300)).astype(np.float32)
    powers = np.hstack([seen, values, values**2])
    shares = 1.0 if weights is None else weights / weights.mean()

    def moments(drawn: Positions) -> Moments:
        times = (np.bincount(drawn, minlength=len(rows)) * shares).astype(np.float32)[:, None]
        counts, sums, squares = np.split((powers.T @ (seen * times)).astype(float), 3)
        counts = np.maximum(counts, 1e-300)
        means = sums / counts
        variances = squares / counts - means**2
        sds = np.sqrt(np.where(variances > 1e-5 * means**2, variances, 0))  # or it is rounding
        both = np.where(sds * sds.T > 0, sds * sds.T, np.inf)
        correlation = ((values.T @ (values * times) / counts - means * means.T) / both).clip(-1, 1)
        return Moments.of_matrix(correlation * np.outer(np.diag(sds), np.diag(sds)), len(rows))

    return moments
