"""How much the result would move in another sample: the bootstrap (Efron and Tibshirani, 1993)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pcareport.stats import Array
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.pca import Fit, decompose
from pcareport.stats.resampling import Resamples
from pcareport.stats.rotation import Rotation

_Z = 1.96
_TIED = 0.8  # between equal eigenvalues, the sine below exceeds this in 95 % of samples


@dataclass(frozen=True)
class Stability:
    resamples: int
    rows: int  # fewer than n where a sample stood in for the table
    ratios: Array  # 95 % limits: 2 × components
    correlations: Array  # 95 % limits: 2 × variables × components
    same_k: float | None  # None where the user fixed k
    rotated: Array | None = None  # 95 % limits of the rotated loadings, likewise
    loadings: Array | None = None  # 95 % limits, without scaling: the SDs vary too
    block: int = 1  # so many neighbours were drawn together


def assess_stability(
    resamples: Resamples,
    drawn: Iterable[Moments],
    fit: Fit,
    scale: str,
    shown: int,
    rotation: Rotation | None = None,
    picks_same_k: Callable[[Array], bool] | None = None,
) -> Stability:
    """Limits for the first `shown` components, from the moments of those resamples."""
    p = len(fit.mean)
    ratios, correlations, spreads, spectra, rotated = [], [], [], [], []
    for moments in drawn:
        again = decompose(moments, scale, leading=shown + 2)
        if not again.rank:
            continue
        aligned = np.zeros((p, shown))
        candidates = again.correlations(shown + 2)
        for pair in match(fit.vectors[:, :shown], again.vectors[:, : shown + 2]):
            aligned[:, pair.own] = np.copysign(1, pair.congruence) * candidates[:, pair.other]
        ratios.append(again.ratios[:shown])
        correlations.append(aligned)
        spreads.append(again.spread[:, None])
        spectra.append(again.eigenvalues)
        if rotation and again.rank >= shown:
            rotated.append(rotation.imitated_by(again.loadings(shown)))
    # Repeated rows spread eigenvalues further apart, which would always favour another k.
    centred = np.maximum(np.array(spectra) - np.mean(spectra, axis=0) + fit.eigenvalues, 0)
    same_k = [picks_same_k(-np.sort(-each)) for each in centred] if picks_same_k else []
    # Few rows, or few blocks of them, show the spread only roughly: Student's t, nearly.
    units = min(fit.effective_n, len(resamples.rows) / resamples.block)
    z = _Z + 2.4 / max(units - 3, 1)
    return Stability(
        len(ratios),
        len(resamples.rows),
        _ratio_limits(fit.ratios[:shown], np.array(ratios), p, z),
        _correlation_limits(fit, np.array(correlations), z),
        float(np.mean(same_k)) if same_k else None,
        _rotated_limits(fit, rotation, np.array(rotated), z) if rotation and rotated[1:] else None,
        _loading_limits(fit, np.multiply(correlations, spreads), z) if scale == "none" else None,
        resamples.block,
    )


def _loading_limits(fit: Fit, drawn: Array, z: float) -> Array:
    estimate, reach = fit.loadings(drawn.shape[2]), z * drawn.std(axis=0, ddof=1)
    lowest, highest = _turned_limits(fit, drawn.shape[2], z) * fit.spread[:, None]
    return np.array([np.minimum(estimate - reach, lowest), np.maximum(estimate + reach, highest)])


def _rotated_limits(fit: Fit, rotation: Rotation, drawn: Array, z: float) -> Array:
    reach = z * drawn.std(axis=0, ddof=1)
    limits = np.array([rotation.loadings - reach, rotation.loadings + reach])
    most = 1 if not rotation.is_oblique and np.allclose(fit.spread, 1) else np.inf
    return np.clip(limits, -most, most)


def _ratio_limits(estimate: Array, drawn: Array, p: int, z: float) -> Array:
    # A sample overstates its leading ratios, and a resample does so again by about as much.
    centre = 2 * estimate - drawn.mean(axis=0)
    reach = 1.05 * z * drawn.std(axis=0, ddof=1)
    place = np.arange(1, len(estimate) + 1)  # bounds a ratio: the first is at least the average
    low, high = np.clip([centre - reach, centre + reach], (place == 1) / p, 1 / place)
    return np.array([np.minimum(low, estimate), np.maximum(high, estimate)])


def _fisher(correlation: Array) -> Array:
    return np.arctanh(np.clip(correlation, -1 + 1e-12, 1 - 1e-12))


def _correlation_limits(fit: Fit, drawn: Array, z: float) -> Array:
    shown = drawn.shape[2]
    estimate, reach = _fisher(fit.correlations(shown)), z * _fisher(drawn).std(axis=0, ddof=1)
    low, high = np.tanh([estimate - reach, estimate + reach])
    lowest, highest = _turned_limits(fit, shown, z)
    return np.array([np.minimum(low, lowest), np.maximum(high, highest)])


def _turned_limits(fit: Fit, shown: int, z: float) -> Array:
    """Correlations with each component, turned towards its neighbours as far as the data allow.

    A sample sets close eigenvalues further apart than they are, so resamples turn too little.
    """
    roots = np.sqrt(fit.eigenvalues[: shown + 2] / fit.eigenvalues[0])
    correlations = fit.correlations(shown + 2)
    a, b = roots[:shown, None], roots[None, : correlations.shape[1]]
    # Turned by θ, two covary by gap × sin(2θ) / 2, with a standard error of ab / √n.
    sine = 2 * _Z * a * b / np.sqrt(fit.effective_n) / np.maximum(np.abs(a**2 - b**2), 1e-300)
    widest = np.where(sine < _TIED, np.arcsin(np.minimum(sine, 1)) / 2, np.pi / 3)
    widest *= (sine > 0.5) & ~np.eye(*sine.shape, dtype=bool)  # resamples get small turns right
    slopes = np.tan(widest) * b / np.where(a > 0, a, 1)
    # Each variable's worst case mixes in all the close neighbours at once.
    steepest = slopes.max(axis=1)
    across = np.sqrt(correlations**2 @ (slopes / np.maximum(steepest, 1e-300)[:, None]).T ** 2)
    angles = np.outer([-1, -0.5, 0.5, 1], np.arctan(steepest))[:, None]
    turned = _fisher(correlations[:, :shown] * np.cos(angles) + across * np.sin(angles))
    error = np.where(
        steepest > 0, z / np.sqrt(max(fit.effective_n - 3, 1)), 0
    )  # of any correlation
    return np.tanh([turned.min(axis=0) - error, turned.max(axis=0) + error])


def too_close(eigenvalues: Array, n: float, k: int) -> list[int]:
    """Kept components whose standard error overlaps the next one's (North and others, 1982)."""
    error = eigenvalues * np.sqrt(2 / n)
    overlap = -np.diff(eigenvalues) < error[:-1] + error[1:]
    return np.flatnonzero(overlap[:k]).tolist()
