"""Are there clusters at all? k-means cuts any cloud in pieces; real ones have valleys between.

The test is a parametric bootstrap (Hennig and Lin, 2015): the valleys must be deeper than those
that k-means finds in each of 99 or more single clouds with the same correlations and ties.
"""

from functools import cached_property

import numpy as np
from scipy.special import factorial, ndtr, ndtri, xlogy

from pcareport.stats import Array, generator
from pcareport.stats.clusters import k_means, nearest, seeds, settle, silhouette

MOST_TESTED = 500  # rows
_MOST_SOUGHT = 8
_FEWEST_CLOUDS, _MOST_CLOUDS = 99, 299
_ROWS_SIMULATED = 25_000  # in all, between those limits
_MOST_VARIABLES = 40
_FEWEST_MEMBERS, _SMALLEST_SHARE = 5, 0.02  # a smaller cluster is a few stray rows
_LEAST_DEPTH, _PLAIN_DEPTH = 1.4, 3.0  # in standard errors
_WINDOW = 0.4  # of the distance between two centres
_HERMITE_TERMS = 12


class ValleyTest:
    """Of the scores that `coefficients` (variables × axes) make from a centred sample of rows."""

    def __init__(self, sample: Array, coefficients: Array) -> None:
        strength = np.linalg.norm(coefficients, axis=1) * sample.std(axis=0)
        strongest = np.sort(np.argsort(-strength.round(9), kind="stable")[:_MOST_VARIABLES])
        self.points = sample @ coefficients
        self.values, self.coefficients = sample[:, strongest], coefficients[strongest]

    def clusters(self) -> Array | None:
        """The centres of the sharpest cut that passes, stray rows' too; None for a single cloud."""
        alike = np.ones(rows := len(self.points))
        counts = range(2, min(_MOST_SOUGHT, rows // _FEWEST_MEMBERS) + 1)
        cuts = (k_means(self.points, count, alike, starts=16) for count in counts)
        passed = [centres for centres in cuts if self.passes(centres)]
        if not passed:
            return None
        sharpest = max(passed, key=lambda centres: silhouette(self.points, centres, alike))
        # The silhouette merges two clusters, however plainly apart, where a third is far off.
        plain = [centres for centres in passed if self._depth(centres) >= _PLAIN_DEPTH]
        return max([sharpest, *plain], key=self.count)

    def passes(self, centres: Array) -> bool:
        if (depth := self._depth(centres)) < _LEAST_DEPTH:
            return False
        clouds = self._clouds
        cuts = settle(clouds, seeds(clouds, len(centres)), np.ones(len(self.points)))
        return bool(depth > valley_depths(clouds, cuts).max())

    def without_strays(self, centres: Array) -> Array:
        sizes = np.bincount(nearest(self.points, centres), minlength=len(centres))
        return centres[sizes >= _fewest_members(len(self.points))]

    def count(self, centres: Array) -> int:
        return len(self.without_strays(centres))

    def _depth(self, centres: Array) -> float:
        return float(valley_depths(self.points[None], centres[None])[0])

    @cached_property
    def _clouds(self) -> Array:
        count = min(max(_ROWS_SIMULATED // len(self.points), _FEWEST_CLOUDS), _MOST_CLOUDS)
        clouds = single_clouds(self.values, count) @ self.coefficients
        clouds -= clouds.mean(axis=1, keepdims=True)
        return clouds * self.points.std(axis=0) / np.maximum(clouds.std(axis=(0, 1)), 1e-300)


def valley_depths(clouds: Array, centres: Array) -> Array:
    """For each cloud, the shallowest valley between any two clusters, in standard errors.

    The rows of both are set on the line through their centres, and counted in three equal windows:
    at each centre and half-way. Under one peak, however skewed, the middle is never the emptiest.
    """
    count = centres.shape[1]
    members = nearest(clouds, centres)[:, None] == np.arange(count)[:, None]
    is_large = members.sum(axis=2) >= _fewest_members(clouds.shape[1])
    first, second = np.triu_indices(count, 1)
    lines = centres[:, second] - centres[:, first]
    lines /= np.maximum((lines**2).sum(axis=2, keepdims=True), 1e-300)
    along = lines @ clouds.swapaxes(1, 2) - (lines * centres[:, first]).sum(axis=2, keepdims=True)
    paired = members[:, first] | members[:, second]
    start, middle, end = (
        (paired & (np.abs(along - place) < _WINDOW / 2)).sum(axis=2) for place in (0, 0.5, 1)
    )
    depths = _excess(np.minimum(start, end), middle)
    shallowest = np.where(is_large[:, first] & is_large[:, second], depths, np.inf).min(axis=1)
    return np.where(np.isfinite(shallowest), shallowest, 0)


def _excess(peak: Array, valley: Array) -> Array:
    """The signed root of the likelihood ratio for two counts against equal ones."""
    both = peak + valley
    ratio = xlogy(peak, peak) + xlogy(valley, valley) - xlogy(both, both / 2)
    return np.sign(peak - valley) * np.sqrt(2 * np.maximum(ratio, 0))


def _fewest_members(rows: int) -> float:
    return max(_FEWEST_MEMBERS, _SMALLEST_SHARE * rows)


def single_clouds(values: Array, count: int) -> Array:
    """Tables like this one, but with no clusters: a Gaussian copula (Cario and Nelson, 1997).

    Each variable's distinct values are spaced evenly. That closes any gap in a measurement and
    makes it flat, the single peak most easily taken for two; ratings and 0/1 items stay the same.
    """
    rows, width = values.shape
    steps = np.column_stack([np.unique(column, return_inverse=True)[1] for column in values.T])
    steps = (steps - steps.mean(axis=0)) / np.maximum(steps.std(axis=0), 1e-300)
    margins = np.sort(steps, axis=0)
    variances, axes = np.linalg.eigh(_latent_correlations(steps.T @ steps / rows, margins))
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    normal = generator().standard_normal((count * rows, width)) @ (
        root / np.linalg.norm(root, axis=0)
    )
    places = np.minimum((ndtr(normal) * rows).astype(int), rows - 1)
    drawn = np.take_along_axis(margins * values.std(axis=0), places, axis=0)
    return drawn.reshape(count, rows, width)


def _latent_correlations(wanted: Array, margins: Array) -> Array:
    """Of normal variables that have the wanted correlations once given these margins.

    By Mehler's formula, the correlation that results is a power series in the latent one.
    """
    cuts = ndtri(np.arange(1, len(margins)) / len(margins))
    density = np.exp(-(cuts**2) / 2) / np.sqrt(2 * np.pi)
    hermite = np.polynomial.hermite_e.hermevander(cuts, _HERMITE_TERMS - 1) * density[:, None]
    terms = hermite.T @ np.diff(margins, axis=0)
    terms /= np.sqrt(factorial(np.arange(1, _HERMITE_TERMS + 1)))[:, None]
    series = terms[:, :, None] * terms[:, None, :]
    latent = np.zeros_like(wanted)
    for step in 0.5 ** np.arange(1, 12):  # bisection
        reached = latent * np.polynomial.polynomial.polyval(latent, series, tensor=False)
        latent += np.where(reached < wanted, step, -step)
    np.fill_diagonal(latent, 1)
    return latent
