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
    # In the table's own SDs, so that a gross value in the sample cannot make a variance negative.
    stretch = moments.sd / np.where(own.sd > 0, own.sd, np.inf) * (moments.n / m) ** 0.25
    rng = generator()
    ratios, correlations, spectra = [], [], []
    for _ in range(count):
        drawn = Moments.of(sample.take(rng.integers(m, size=m), axis=0))
        if m < moments.n:  # add the sample's wobble, shrunk to the table's size, to the table
            wobble = (drawn.spread - own.spread) * np.outer(stretch, stretch)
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
        spectra.append(
            np.pad(again.eigenvalues, (0, len(fit.eigenvalues) - len(again.eigenvalues)))
        )
    # Repeated rows spread eigenvalues further apart, which would always favour another k.
    centred = np.maximum(np.array(spectra) - np.mean(spectra, axis=0) + fit.eigenvalues, 0)
    return Stability(
        len(ratios),
        m,
        _ratio_limits(fit.ratios[:shown], np.array(ratios), p),
        _correlation_limits(fit, np.array(correlations)),
        float(np.mean([picks_same_k(-np.sort(-each)) for each in centred]))
        if picks_same_k
        else None,
    )


def _ratio_limits(estimate: Array, drawn: Array, p: int) -> Array:
    # A sample overstates its leading ratios, and a resample does so again by about as much.
    centre = 2 * estimate - drawn.mean(axis=0)
    reach = 1.05 * _Z * drawn.std(axis=0, ddof=1)
    place = np.arange(1, len(estimate) + 1)  # bounds a ratio: the first is at least the average
    low, high = np.clip([centre - reach, centre + reach], (place == 1) / p, 1 / place)
    return np.array([np.minimum(low, estimate), np.maximum(high, estimate)])


def _correlation_limits(fit: Fit, drawn: Array) -> Array:
    def fisher(correlation: Array) -> Array:
        return np.arctanh(np.clip(correlation, -1 + 1e-12, 1 - 1e-12))

    shown = drawn.shape[2]
    estimate, turned = fisher(fit.correlations(shown)), _turned(fit, shown)
    reach = (_Z + 2.4 / (fit.n - 3)) * fisher(drawn).std(axis=0, ddof=1)  # Student's t, nearly
    low, high = np.tanh([estimate - reach, estimate + reach])
    return np.clip([np.minimum(low, turned.min(0)), np.maximum(high, turned.max(0))], -1, 1)


def _turned(fit: Fit, shown: int) -> Array:
    """Correlations with each component, turned towards its neighbours as far as the data allow.

    A sample sets close eigenvalues further apart than they are, so resamples turn too little.
    """
    roots = np.sqrt(fit.eigenvalues[: shown + 2] / fit.eigenvalues[0])
    correlations, turned = fit.correlations(shown + 2), []
    for step in (-2, -1, 1, 2):
        own = np.arange(shown)
        other = np.clip(own + step, 0, len(roots) - 1)
        a, b = roots[own], roots[other]
        # Turned by θ, the two covary by gap × sin(2θ) / 2, with a standard error of ab / √n.
        sine = 2 * _Z * a * b / np.sqrt(fit.n) / np.maximum(np.abs(a**2 - b**2), 1e-300)
        widest = np.where(sine < 1, np.arcsin(np.minimum(sine, 1)) / 2, np.pi / 3)
        widest *= (own != other) & (sine > 0.5)  # resamples get small turns right
        for angle in np.outer([-1, -0.5, 0.5, 1], widest):
            mixed = np.arctan2(b * np.sin(angle), a * np.cos(angle))
            turned.append(
                correlations[:, own] * np.cos(mixed) + correlations[:, other] * np.sin(mixed)
            )
    return np.array(turned)


def too_close(eigenvalues: Array, n: int, k: int) -> list[int]:
    """Kept components whose standard error overlaps the next one's (North and others, 1982)."""
    error = eigenvalues * np.sqrt(2 / n)
    overlap = -np.diff(eigenvalues) < error[:-1] + error[1:]
    return np.flatnonzero(overlap[:k]).tolist()
