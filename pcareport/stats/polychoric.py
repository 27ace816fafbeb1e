"""Correlations of the normal variables behind ordered answers, in Olsson's (1979) two steps.

The thresholds come from each item's own answers. Then all pairs' correlations are found at once
by Fisher scoring, each pair on the rows that answer both items.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from pcareport.stats import Array, Positions

MOST_LEVELS = 11
_FAR = 8.0  # stands for an endless threshold
_HIGHEST = 0.999
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(20)
_PAIRS_AT_ONCE = 2_000


@dataclass(frozen=True)
class Polychoric:
    correlation: Array
    codes: Positions  # rows × items: each answer's level; one past the highest level for a gap
    # Pairs × levels × levels: how far a row in that cell moves the pair's correlation, for each
    # unit of its weight. Resampling needs only these.
    influence: Array

    def shifts(self, added_weights: Array, rows: Positions) -> Array:
        """How each pair's correlation moves, for each line of changes to those rows' weights."""
        first, second = np.triu_indices(len(self.correlation), 1)
        codes, pairs = self.codes[rows], np.arange(len(first))
        return np.hstack(
            [
                added_weights @ self.influence[some, codes[:, first[some]], codes[:, second[some]]]
                for some in np.split(pairs, pairs[500::500])
            ]
        )


def fit_polychoric(rows: Array, weights: Array | None = None) -> Polychoric:
    weights = np.ones(len(rows)) if weights is None else weights
    codes, levels = _coded(rows)
    cuts = np.array([_thresholds(item, weights, levels) for item in codes.T])
    first, second = np.triu_indices(len(cuts), 1)
    size = levels + 1
    tables = np.array(
        [
            np.bincount(codes[:, a] * size + codes[:, b], weights, size**2)
            for a, b in zip(first, second, strict=True)
        ],
        float,
    ).reshape(-1, size, size)[:, :levels, :levels]
    pairs = np.arange(len(first))
    solved = [
        _solve(tables[some], cuts[first[some]], cuts[second[some]])
        for some in np.split(pairs, pairs[_PAIRS_AT_ONCE::_PAIRS_AT_ONCE])
    ]
    correlations, influence = map(np.concatenate, zip(*solved, strict=True))
    influence = np.pad(influence, [(0, 0), (0, 1), (0, 1)])  # a gap moves nothing
    return Polychoric(_possible(np.eye(len(cuts)) + symmetric(correlations)), codes, influence)


def latent_scores(rows: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """Each answer as the mean of the normal values behind it, and the SD of those means by item.

    Between unrelated items, the correlation of these ÷ both SDs is the polychoric correlation.
    """
    weights = np.ones(len(rows)) if weights is None else weights
    codes, levels = _coded(rows)
    scores, sds = np.empty(rows.shape), np.empty(rows.shape[1])
    for at, item in enumerate(codes.T):
        shares = np.bincount(item, weights, levels + 1)[:levels]
        shares = shares / shares.sum()
        density = np.exp(-(_thresholds(item, weights, levels) ** 2) / 2) / np.sqrt(2 * np.pi)
        means = -np.diff(density) / np.where(shares > 0, shares, np.inf)
        scores[:, at], sds[at] = np.append(means, 0)[item], np.sqrt(shares @ means**2)
    return scores, sds


def symmetric(pairs: Array) -> Array:
    """The matrix with these values above and below a diagonal of zeros."""
    size = int(np.sqrt(2 * len(pairs))) + 1
    matrix = np.zeros((size, size))
    matrix[np.triu_indices(size, 1)] = pairs
    return matrix + matrix.T


def _coded(rows: Array) -> tuple[Positions, int]:
    distinct = [np.unique(item[~np.isnan(item)]) for item in rows.T]
    levels = max(map(len, distinct))
    codes = np.array(list(map(np.searchsorted, distinct, rows.T))).T
    codes[np.isnan(rows)] = levels
    return codes, levels


def _thresholds(item: Positions, weights: Array, levels: int) -> Array:
    below = np.cumsum(np.bincount(item, weights, levels + 1)[:levels])
    return np.clip(ndtri(np.append(0, below / below[-1])), -_FAR, _FAR)


def _solve(tables: Array, down: Array, across: Array) -> tuple[Array, Array]:
    totals = np.maximum(tables.sum(axis=(1, 2), keepdims=True), 1e-300)
    shares = tables / totals
    correlation, influence = np.zeros(len(tables)), np.zeros(tables.shape)
    reach, last = np.full(len(tables), 0.5), np.zeros(len(tables))
    open_pairs = np.arange(len(tables))
    for _ in range(100):
        at = open_pairs
        chance, slope = _cells(correlation[at], down[at], across[at])
        score = slope / np.maximum(chance, 1e-12)
        information = np.maximum((slope * score).sum(axis=(1, 2), keepdims=True), 1e-6)
        influence[at] = score / information
        step = (shares[at] * influence[at]).sum(axis=(1, 2))
        overshot = step * last[at] < 0
        reach[at] = np.where(overshot, np.abs(last[at]) / 2, reach[at])
        step = np.clip(step, -reach[at], reach[at])
        last[at] = np.clip(correlation[at] + step, -_HIGHEST, _HIGHEST) - correlation[at]
        correlation[at] += last[at]
        open_pairs = at[np.abs(last[at]) > 1e-7]
        if not len(open_pairs):
            break
    return correlation, influence / totals


def _cells(correlation: Array, down: Array, across: Array) -> tuple[Array, Array]:
    """Each cell's probability, and its derivative by the correlation."""
    h, k = down[:, :, None, None], across[:, None, :, None]

    def height(sine: Array) -> Array:
        sine = sine[:, None, None, :]
        return np.exp((2 * h * k * sine - h * h - k * k) / (2 - 2 * sine**2)) / (2 * np.pi)

    # The normal distribution function as an integral over arcsin ρ (Drezner and Wesolowsky, 1990).
    half = np.arcsin(correlation)[:, None] / 2
    gained = height(np.sin(half * (_NODES + 1))) @ _NODE_WEIGHTS * half[:, None]
    below = (ndtr(h) * ndtr(k))[..., 0] + gained
    density = height(correlation[:, None])[..., 0] / np.cos(2 * half)[:, None]
    return np.diff(np.diff(below, axis=1)), np.diff(np.diff(density, axis=1))


def _possible(correlation: Array) -> Array:
    """Pairs estimated one by one may fit no single table: drop the negative eigenvalues."""
    values, vectors = np.linalg.eigh(correlation)
    if values[0] > 0:
        return correlation
    rebuilt = vectors * np.maximum(values, 1e-6) @ vectors.T
    return rebuilt / np.sqrt(np.outer(np.diag(rebuilt), np.diag(rebuilt)))
