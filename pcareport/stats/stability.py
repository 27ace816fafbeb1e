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


class _Spread:
    """The mean and SD of a statistic over resamples, which are too many and large to keep."""

    def __init__(self, estimate: Array) -> None:
        self.estimate, self.count = estimate, 0
        self._sum, self._squares = np.zeros(estimate.shape), np.zeros(estimate.shape)

    def add(self, drawn: Array) -> None:
        off = drawn - self.estimate
        self.count += 1
        self._sum += off
        self._squares += off * off

    @property
    def bias(self) -> Array:
        return self._sum / max(self.count, 1)

    def limits(self, z: float) -> Array:
        variance = np.maximum(self._squares - self._sum * self.bias, 0) / max(self.count - 1, 1)
        return self.estimate + np.multiply.outer([-z, z], np.sqrt(variance))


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
    ratios, correlations = _Spread(fit.ratios[:shown]), _Spread(_fisher(fit.correlations(shown)))
    loadings = _Spread(fit.loadings(shown)) if scale == "none" else None
    rotated = _Spread(rotation.loadings) if rotation else None
    spectra = []
    for moments in drawn:
        again = decompose(moments, scale, leading=shown + 2)
        if not again.rank:
            continue
        candidates = again.loadings(shown + 2)
        pairs = match(fit.vectors[:, :shown], again.vectors)
        signs = np.copysign(1, [pair.congruence for pair in pairs])
        aligned = candidates[:, [pair.other for pair in pairs]] * signs
        spectra.append(again.eigenvalues)
        ratios.add(again.ratios[:shown])
        correlations.add(_fisher(aligned / again.spread[:, None]))
        if loadings:
            loadings.add(aligned)
        if rotation and rotated and again.rank >= shown:
            rotated.add(rotation.imitated_by(candidates[:, :shown]))
    # Repeated rows spread eigenvalues further apart, which would always favour another k.
    centred = np.maximum(np.array(spectra) - np.mean(spectra, axis=0) + fit.eigenvalues, 0)
    same_k = [picks_same_k(each) for each in -np.sort(-centred)] if picks_same_k else []
    # Few rows, or few blocks of them, show the spread only roughly: Student's t, nearly.
    units = min(fit.effective_n, len(resamples.rows) / resamples.block)
    z = _Z + 2.4 / max(units - 3, 1)
    turned = _turned_limits(fit, shown, z)
    most = 1 if rotation and not rotation.is_oblique and scale == "standard" else np.inf
    return Stability(
        resamples=ratios.count,
        rows=len(resamples.rows),
        ratios=_ratio_limits(ratios, len(fit.mean), z),
        correlations=_widest(np.tanh(correlations.limits(z)), turned),
        same_k=float(np.mean(same_k)) if same_k else None,
        rotated=rotated.limits(z).clip(-most, most) if rotated and rotated.count > 1 else None,
        loadings=_widest(loadings.limits(z), turned * fit.spread[:, None]) if loadings else None,
        block=resamples.block,
    )


def _ratio_limits(ratios: _Spread, p: int, z: float) -> Array:
    # A sample overstates its leading ratios, and a resample does so again by about as much.
    limits = ratios.limits(1.05 * z) - ratios.bias
    place = np.arange(1, limits.shape[1] + 1)  # bounds a ratio: the first is at least the average
    return _widest(limits.clip((place == 1) / p, 1 / place), np.tile(ratios.estimate, (2, 1)))


def _widest(some: Array, others: Array) -> Array:
    return np.array([np.minimum(some[0], others[0]), np.maximum(some[1], others[1])])


def _fisher(correlation: Array) -> Array:
    return np.arctanh(correlation.clip(-1 + 1e-12, 1 - 1e-12))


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
    widest *= (sine > 0.5) & (np.eye(shown, b.size) == 0)  # resamples get small turns right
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
