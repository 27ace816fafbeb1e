"""k-means (Lloyd, 1982), seeded as by Arthur and Vassilvitskii (2007), and how sharp it is."""

import numpy as np
from numpy.typing import NDArray

from pcareport.stats import Array, canonical_sample, generator

Codes = NDArray[np.intp]  # each row's cluster

_MOST_SEARCHED, _MOST_REFINED, _MOST_IN_SILHOUETTE = 1_000, 20_000, 1_000
_LEAST_VARIANCE = 0.01  # within clusters, as a share of the whole
_ROWS_IN_ALL_STARTS, _MOST_STARTS = 40_000, 500


def k_means(points: Array, count: int, weights: Array, starts: int | None = None) -> Array:
    """The centres of the best of several starts. The order of the rows plays no part."""
    sample, shares = _sampled(points, weights, _MOST_SEARCHED)
    starts = starts or min(_ROWS_IN_ALL_STARTS // len(sample), _MOST_STARTS)
    copies = np.broadcast_to(sample, (starts, *sample.shape))
    candidates = settle(copies, seeds(copies, count), shares)
    costs = squared_distances(copies, candidates).min(axis=-2) @ shares
    return candidates[np.argmax(costs <= costs.min() * (1 + 1e-9))]


def refined(points: Array, centres: Array, weights: Array) -> Array:
    """The centres at which k-means comes to rest from these."""
    sample, shares = _sampled(points, weights, _MOST_REFINED)
    return settle(sample[None], centres[None], shares, most_steps=100)[0]


def seeds(clouds: Array, count: int) -> Array:
    """For each cloud, rows drawn with a chance that grows with the distance from those before."""
    draws, each = generator().random((count, len(clouds), 1)), np.arange(len(clouds))
    chances, nearest_yet, chosen = np.ones(clouds.shape[:2]), np.inf, []
    for draw in draws:
        running = chances.cumsum(axis=1)
        chosen.append(clouds[each, (running >= draw * running[:, -1:]).argmax(axis=1)])
        gaps = clouds - chosen[-1][:, None]
        chances = nearest_yet = np.minimum(nearest_yet, np.einsum("cij,cij->ci", gaps, gaps))
    return np.stack(chosen, axis=1)


def settle(clouds: Array, centres: Array, weights: Array, most_steps: int = 15) -> Array:
    """Lloyd's steps on many clouds at once: clouds × rows × axes, and clouds × centres × axes."""
    centres, moving = centres.copy(), np.arange(len(clouds))
    for _ in range(most_steps):
        own, before = clouds[moving], centres[moving]
        closeness = _closeness(own, before)
        members = (closeness == closeness.max(axis=1, keepdims=True)) * weights
        sizes = members.sum(axis=2, keepdims=True)
        after = np.divide(members @ own, sizes, out=before.copy(), where=sizes > 0)
        centres[moving] = after
        moving = moving[(after != before).any(axis=(1, 2))]
        if not len(moving):
            break
    return centres


def nearest(points: Array, centres: Array) -> Codes:
    return _closeness(points, centres).argmax(axis=-2)


def squared_distances(points: Array, centres: Array) -> Array:
    """Centres × rows."""
    lengths = np.einsum("...ij,...ij->...i", points, points)[..., None, :]
    return np.maximum(lengths - 2 * _closeness(points, centres), 0)


def cost(points: Array, centres: Array, weights: Array) -> float:
    """What k-means makes small: the sum of squares within the clusters."""
    return float(squared_distances(points, centres).min(axis=0) @ weights)


def silhouette(points: Array, centres: Array, weights: Array) -> float:
    """Rousseeuw's (1987) mean width: 1 for tight clusters far apart, 0 for none."""
    sample, shares = _sampled(points, weights, _MOST_IN_SILHOUETTE)
    members = np.unique(codes := nearest(sample, centres))[:, None] == codes
    if len(members) < 2:
        return 0.0
    totals, sizes = (
        (members * shares) @ np.sqrt(squared_distances(sample, sample)),
        members @ shares,
    )
    own = members.argmax(axis=0)
    company = sizes[own] - shares
    is_alone = members.sum(axis=1)[own] == 1
    within = totals[own, np.arange(len(sample))] / np.where(company > 0, company, np.inf)
    outside = np.where(members, np.inf, totals / sizes[:, None]).min(axis=0)
    widths = np.where(is_alone, 0, (outside - within) / np.maximum(outside, within))
    return float(np.average(widths, weights=shares))


def persistence(points: Array, codes: Codes) -> float:
    """How much a row resembles the one before it within their cluster: a lag-1 correlation."""
    residuals = _residuals(points, codes)
    squares = (residuals**2).sum()
    if squares <= 1e-18 * (points**2).sum():
        return 0.0
    return float((residuals[1:] * residuals[:-1]).sum() / squares)


def within_metric(points: Array, codes: Codes) -> Array:
    """The matrix that makes the clusters round: Mahalanobis's distance by their pooled spread."""
    sd = points.std(axis=0)
    residuals = _residuals(points, codes) / sd
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(points))
    return (axes / np.sqrt(variances + _LEAST_VARIANCE)) @ axes.T / sd[:, None]


def _residuals(points: Array, codes: Codes) -> Array:
    members = np.unique(codes)[:, None] == codes
    return points - members.T @ (members @ points / members.sum(axis=1, keepdims=True))


def _closeness(points: Array, centres: Array) -> Array:
    """Centres × rows; largest for the nearest centre."""
    return centres @ points.swapaxes(-1, -2) - (centres**2).sum(axis=-1, keepdims=True) / 2


def _sampled(points: Array, weights: Array, most: int) -> tuple[Array, Array]:
    sample = canonical_sample(np.column_stack([points, weights]), most)
    return np.ascontiguousarray(sample[:, :-1]), sample[:, -1].copy()
