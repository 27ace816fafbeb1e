"""Pull in each variable's long tail, so that a large shop does not pass for an outlier.

The curve is Johnson's (1949) arsinh((x − origin) ÷ softness): a logarithm far from its origin, a
straight line near it, and defined for any value. As in Raymaekers and Rousseeuw (2021), it is
chosen to make the central values normal, under a bounded loss that outliers cannot steer.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from pcareport.stats import Array

_SOFTNESS = (0.01, 0.1, 0.3, 1, 2.5)  # in interquartile ranges
_REACH = 0.5  # in SDs: a quantile further than this from the normal one counts no more
_BORROWED_ROWS = 60
_PLACES = np.linspace(-2.2, 2.2, 23)  # the normal quantiles that are compared


@dataclass(frozen=True)
class Curves:
    origin: Array
    softness: Array  # 0 where the variable is left as it is
    height: Array  # gives the curve the variable's own interquartile range

    def __call__(self, rows: Array) -> Array:
        bent, rows = self.softness > 0, rows.copy()
        distance = (rows[:, bent] - self.origin[bent]) / self.softness[bent]
        rows[:, bent] = np.arcsinh(distance) * self.height[bent]
        return rows


def fit_curves(rows: Array, gaps: NDArray[np.bool_] | None = None) -> Curves | None:
    """None where no variable is clearly the better for a curve. `gaps` marks filled values."""
    n, p = rows.shape
    ordered = np.sort(rows, axis=0)
    normal = ndtri((np.arange(n) + 2 / 3) / (n + 1 / 3))
    places = np.unique(np.minimum(np.searchsorted(normal, _PLACES), n - 1))
    values, normal = ordered[places], normal[places]
    quartiles = np.quantile(ordered, [0.25, 0.5, 0.75], axis=0)
    width = quartiles[2] - quartiles[0]
    seen = ordered if gaps is None else np.sort(np.where(gaps, np.nan, rows), axis=0)
    varied = ((np.diff(seen, axis=0) > 0).sum(axis=0) > min(7, n // 5)) & (width > 0)  # not ratings
    if not varied.any():
        return None
    unit = np.where(varied, width, 1)

    def misfit(values: Array) -> Array:
        central = np.abs(normal) <= 1
        line = np.column_stack([np.ones(len(normal)), normal])
        level, slope = np.linalg.pinv(line[central]) @ values[central]
        off = (values - level) / np.where(slope > 0, slope, np.inf) - normal[:, None]
        return 1 - ((1 - np.minimum((off / _REACH) ** 2, 1)) ** 3).mean(axis=0)  # Tukey's

    # Averages, since the origin is stored and must be no row's own value.
    starts = np.zeros(p), values[:2].mean(0), quartiles.mean(0), values[-2:].mean(0)
    curves = np.array([(start, share * unit) for start in starts for share in _SOFTNESS])
    losses = np.array([misfit(np.arcsinh((values - start) / soft)) for start, soft in curves])
    gains = misfit(values) - losses
    reach = np.abs(values - quartiles[1]).max(axis=0) / unit / (normal[-1] / 1.35)  # 1 if normal
    # A few rows say little about one variable's shape, so the other variables have a say too.
    borrowed = _BORROWED_ROWS / n
    gains += borrowed * gains[:, varied].mean(axis=1, keepdims=True)
    has_tail = reach + borrowed * np.median(reach[varied]) > 1.1 * (1 + borrowed)
    origin, softness = curves[gains.argmax(axis=0), :, np.arange(p)].T
    softness = np.where(varied & has_tail & (gains.max(axis=0) > 0.02 + 2 / n), softness, 0)
    if not softness.any():
        return None
    low, _, high = Curves(origin, softness, np.ones(p))(quartiles)
    return Curves(origin, softness, width / np.where(high > low, high - low, 1))
