"""Unusual rows, by distance within (T²) and from (Q) robustly fitted components.

After Hubert, Rousseeuw and Vanden Branden (2005): the components are fitted to the most central
three quarters of the rows, so that a cluster of outliers cannot pull them towards itself.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtri, stdtrit

from pcareport.stats import Array, Positions, canonical_order
from pcareport.stats.moments import Moments
from pcareport.stats.pca import Fit, decompose
from pcareport.stats.symmetry import Curves, fit_curves

FEWEST_ROWS = 12
ALPHA = 0.0025  # for each of the two distances
_CORE = 0.75
_ALONE = 0.8


@dataclass(frozen=True)
class Screen:
    """Components fitted to ordinary rows, and the limits that ordinary rows stay under."""

    fit: Fit
    k: int
    limits: Array  # T², then Q; Q's is 0 where the components leave nothing over
    curves: Curves | None = None  # applied first, to skewed variables

    def scaled(self, rows: Array) -> Array:
        return self.fit.scaled(self.curves(rows) if self.curves else rows)

    def distances(self, rows: Array) -> Array:
        """Rows × (T², Q)."""
        scaled = self.scaled(rows)
        scores = scaled @ self.fit.vectors[:, : self.k]
        within = (scores**2 / self.fit.eigenvalues[: self.k]).sum(axis=1)
        off = np.einsum("ij,ij->i", scaled, scaled) - (scores**2).sum(axis=1)
        return np.column_stack([within, np.maximum(off, 0)])

    def excess(self, distances: Array) -> Array:
        """Each distance as a multiple of its limit."""
        return distances / np.where(self.limits > 0, self.limits, np.inf)

    def blame(self, row: Array) -> Array:
        """Each variable's signed part in the row's distances."""
        scaled, vectors = self.scaled(row[None])[0], self.fit.vectors[:, : self.k]
        within, off = self.excess(self.distances(row[None]))[0]
        scores = scaled @ vectors
        residual = scaled - vectors @ scores
        # One wrong cell smears over its neighbours' residuals. So first ask whether correcting
        # a single variable would remove most of both distances (Alcala and Qin, 2009).
        along, across = self.excess(np.ones(2))
        weighted = vectors * (along / self.fit.eigenvalues[: self.k])
        slope = weighted @ scores + across * residual
        curve = (weighted * vectors).sum(axis=1) + across * (1 - (vectors**2).sum(axis=1))
        removed = slope * (slope / np.where(curve > 0, curve, np.inf))
        if removed.max() > _ALONE * (within + off):
            return np.sign(slope) * (removed >= removed.max() * (1 - 1e-6))
        return scaled if within > 1 else residual


def flagged_rows(excess: Array) -> Positions:
    """The rows past either limit, the worst first."""
    worst = excess.max(axis=1)
    return np.argsort(-worst, kind="stable")[: np.sum(worst > 1)]


def sample_size(p: int) -> int:
    return 2_500 if p < 500 else 600


def fit_screen(
    rows: Array, k: int, scale: str, gaps: NDArray[np.bool_] | None = None
) -> Screen | None:
    """None where the rows are too few, or most variables have one value in most rows."""
    chosen = canonical_order(rows, sample_size(rows.shape[1]))
    sample, n = rows[chosen], len(chosen)
    if n < FEWEST_ROWS:
        return None
    if curves := fit_curves(sample, None if gaps is None else gaps[chosen]):
        sample = curves(sample)
    deviations = np.abs(sample - np.median(sample, axis=0))
    typical = np.quantile(deviations, _CORE, axis=0)
    lumpy = np.flatnonzero(typical == 0)
    if 2 * len(lumpy) > len(typical):
        return None
    # The core may hold none of a 0/1 item's rare 1s. Such a step counts as one SD, not as endless.
    steps = np.zeros(len(typical))
    for at in lumpy:
        others = deviations[deviations[:, at] > 0, at]
        steps[at] = np.median(others) if len(others) else np.ptp(rows[:, at])
    remoteness = ((deviations / np.maximum(typical + steps, 1e-300)) ** 2).sum(axis=1)
    inside = remoteness <= np.quantile(remoteness, _CORE)
    screen = None
    for step in range(4):  # concentrate, then readmit every row that is within the limits
        fitted = _fitted(sample, inside, min(k, n // 4), scale, steps)
        if fitted is None:
            break
        screen, distances = fitted
        remoteness = screen.excess(distances).max(axis=1)
        core = np.quantile(remoteness, _CORE)
        inside, before = remoteness <= (core if step == 0 else max(1, core)), inside
        if step and np.array_equal(inside, before):
            break
    return screen and replace(screen, curves=curves)


def _fitted(
    sample: Array, inside: NDArray[np.bool_], k: int, scale: str, steps: Array
) -> tuple[Screen, Array] | None:
    fit = decompose(Moments.of(sample[inside]), scale, steps, leading=k)
    if not (k := min(k, fit.rank)):
        return None
    fit = replace(fit, vectors=fit.vectors[:, :k].copy())
    screen = Screen(fit, k, np.ones(2))
    distances = screen.distances(sample)
    n, m = len(sample), fit.n
    # A row that shaped the components lies closer to them than a new one would: undo that.
    leverage = np.minimum(1 / m + distances[inside, 0] / (m - 1), 0.5)
    fair = distances.copy()
    fair[inside] /= np.column_stack([1 - leverage, (1 - leverage) ** 2])

    # Cube roots of such distances are nearly normal (Wilson and Hilferty, 1931).
    roots = np.cbrt(fair)
    centre = np.median(roots, axis=0)
    spread = 1.4826 * np.median(np.abs(roots - centre), axis=0)
    observed = (centre + stdtrit(max(2, 0.37 * n), 1 - ALPHA) * spread) ** 3
    limits = np.maximum(observed, _normal_limits(fit, k))
    if fair[:, 1].max() < 1e-9 * fit.eigenvalues.sum():
        limits[1] = 0
    else:
        limits[1] = max(limits[1], 1e-9 * fit.eigenvalues.sum())
    return Screen(fit, k, limits), fair


def _normal_limits(fit: Fit, k: int) -> Array:
    """For new rows: T² by Tracy, Young and Mason (1992), Q by Box (1954)."""
    n, rest = fit.n, fit.eigenvalues[k:]
    within = k * (n**2 - 1) / (n * (n - k)) * fdtri(k, n - k, 1 - ALPHA)
    if not rest.any():
        return np.array([within, 0])
    freedom = 1 / ((rest / rest.sum()) ** 2).sum()
    off = rest.sum() * (n + 1) / (n - k - 1) * fdtri(freedom, freedom * (n - k), 1 - ALPHA)
    return np.array([within, off])
