"""Means and covariances of a table with gaps, and the likeliest value of each gap.

Filled values lie closer to the components than real ones would. So the variance that they lack
is put back: exactly, by the EM algorithm (Dempster, Laird and Rubin, 1977), or, where there are
too many variables for that, as a random residual (Little and Rubin, 2002).
"""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import SEED, Array, canonical_order
from pcareport.stats.moments import Moments
from pcareport.stats.noise import normal_noise
from pcareport.stats.pca import decompose
from pcareport.stats.retention import by_noise

_EM_UP_TO = 100  # variables
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Imputer:
    """Normal rows whose standardised covariance is weights @ weightsᵀ + noise × I."""

    mean: Array
    sd: Array
    weights: Array  # variables × components, shrunk by the noise
    noise: float
    residual: Array | None = None  # each variable's SD about its fill, where residuals are drawn

    @classmethod
    def of(cls, moments: Moments, gap_share: float) -> "Imputer":
        """With a weak ridge prior (Schafer, 1997), without which EM overfits a few rows."""
        p = len(moments.mean)
        prior = max(gap_share * p / 2 / moments.effective_n, 1e-8)
        values, vectors = np.linalg.eigh(moments.correlation)
        values = (np.maximum(values, 0) + prior) / (1 + prior)
        weights = vectors[:, 1:] * np.sqrt(values[1:] - values[0])
        return cls(moments.mean, np.where(moments.sd > 0, moments.sd, 1), weights, float(values[0]))

    def fill(self, rows: Array) -> Array:
        """Each gap gets its expected value, given the rest of its row."""
        if len(self.sd) <= _EM_UP_TO:
            return self._conditioned(rows, np.ones(len(rows)))[0]
        return self._projected(rows)

    def moments(self, rows: Array, weights: Array | None = None) -> Moments:
        """Those that the rows would be expected to have, were they complete."""
        if self.residual is not None:
            return Moments.of(self.completed(rows), weights)
        filled, lacking = self._conditioned(
            rows, np.ones(len(rows)) if weights is None else weights
        )
        moments = Moments.of(filled, weights)
        return replace(moments, spread=moments.scatter + lacking * np.outer(self.sd, self.sd))

    def completed(self, rows: Array) -> Array:
        """Filled, with random residuals that are the same for a row wherever it stands."""
        filled, gaps = self.fill(rows), np.isnan(rows)
        spread = self.sd * (self.noise**0.5 if self.residual is None else self.residual)
        for at in np.flatnonzero(gaps.any(axis=1)):
            rng = np.random.default_rng([SEED, zlib.crc32(rows[at, ~gaps[at]].tobytes())])
            filled[at, gaps[at]] += rng.normal(0, spread[gaps[at]])
        return filled

    @property
    def covariance(self) -> Array:
        return self._correlation * np.outer(self.sd, self.sd)

    @property
    def _correlation(self) -> Array:
        return self.weights @ self.weights.T + self.noise * np.eye(len(self.sd))

    def _conditioned(self, rows: Array, weights: Array) -> tuple[Array, Array]:
        """The filled rows, and the weighted sum of their gaps' covariances about the fills."""
        p, precision, gaps = len(self.sd), np.linalg.inv(self._correlation), np.isnan(rows)
        filled, lacking, counts = rows.copy(), np.zeros(p * p), gaps.sum(axis=1)
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for some in np.array_split(alike, 1 + len(alike) * count**2 // _CELLS_AT_ONCE):
                missing = np.nonzero(gaps[some])[1].reshape(-1, count)
                cells = missing[:, :, None] * p + missing[:, None, :]
                doubt = np.linalg.inv(precision.take(cells))
                pull = np.where(gaps[some], 0, (rows[some] - self.mean) / self.sd) @ precision
                guess = -np.einsum("rab,rb->ra", doubt, np.take_along_axis(pull, missing, axis=1))
                filled[some[:, None], missing] = guess * self.sd[missing] + self.mean[missing]
                doubt *= weights[some, None, None]
                lacking += np.bincount(cells.ravel(), doubt.ravel(), p * p)
        return filled, lacking.reshape(p, p)

    def _projected(self, rows: Array) -> Array:
        """The same fills by way of the components, which needs no p × p matrix."""
        filled = rows.copy()
        gappy = np.flatnonzero(np.isnan(rows).any(axis=1))
        ridge = self.noise * np.eye(self.weights.shape[1])
        products = np.einsum("ja,jb->jab", self.weights, self.weights).reshape(len(self.sd), -1)
        scaled = (rows[gappy] - self.mean) / self.sd
        seen = ~np.isnan(scaled)
        normal = (seen @ products).reshape(-1, *ridge.shape) + ridge
        scores = np.linalg.solve(normal, (np.nan_to_num(scaled) @ self.weights)[:, :, None])
        guess = scores[:, :, 0] @ self.weights.T * self.sd + self.mean
        filled[gappy] = np.where(seen, rows[gappy], guess)
        return filled


def fit_imputer(rows: Array, weights: Array | None = None) -> Imputer:
    chosen = canonical_order(rows, max(500, 500_000 // rows.shape[1]))
    sample, weights = rows[chosen], None if weights is None else weights[chosen]
    gaps = np.isnan(sample)
    by_means = np.where(gaps, np.nanmean(rows, axis=0), sample)
    n, p = sample.shape
    if p > _EM_UP_TO or n <= p + 1:
        return _by_components(sample, by_means, weights)
    moments = Moments.of(by_means, weights)
    for _ in range(200):
        imputer = Imputer.of(moments, gaps.mean())
        moments, before = imputer.moments(sample, weights), moments
        if largest_change(before.mean, before.covariance, moments) < 1e-4:
            break
    return imputer


def largest_change(mean: Array, covariance: Array, after: Moments) -> float:
    """In any mean or covariance, in SDs."""
    sd = np.where(after.sd > 0, after.sd, np.inf)
    covariances = (after.covariance - covariance) / sd / sd[:, None]
    return float(max(np.abs(covariances).max(), np.abs((after.mean - mean) / sd).max()))


def paired_share(rows: Array) -> float:
    """The share of the rows in which both of two variables have a value, on average."""
    seen, p = (~np.isnan(rows)).sum(axis=1), rows.shape[1]
    return float(np.mean(seen * (seen - 1)) / (p * (p - 1)))


def _by_components(sample: Array, filled: Array, weights: Array | None) -> Imputer:
    """Regularised iterative PCA (Josse and Husson, 2012)."""
    (n, p), seen = sample.shape, ~np.isnan(sample)
    fit = decompose(Moments.of(filled, weights))
    if not (k := _component_count(fit.eigenvalues, normal_noise(n, p).eigenvalues)):
        residual = np.sqrt(n / np.maximum(seen.sum(axis=0), 1))
        return Imputer(fit.mean, fit.sd, np.zeros((p, 1)), 1.0, residual)
    for _ in range(100):
        noise = max(float(fit.eigenvalues[k:].sum() / (p - k)), 1e-8)
        noise = min(noise * n / max(n - 1 - k, 1), fit.eigenvalues[0])
        loadings = fit.vectors[:, :k] * np.sqrt(np.maximum(fit.eigenvalues[:k] - noise, 0))
        imputer = Imputer(fit.mean, fit.sd, loadings, float(noise))
        filled, before = imputer._projected(sample), filled
        if np.sqrt(np.mean(((filled - before) / fit.sd) ** 2)) < 1e-4:
            break
        fit = decompose(Moments.of(filled, weights), leading=k)
    off = fit.scaled(filled) - fit.scores(filled, k) @ fit.vectors[:, :k].T
    # The variance of a prediction: the residuals', and that of the loadings and scores behind it.
    freedom, used = np.maximum(seen.sum(axis=0) - 1 - k, 1), min(k / seen.sum(axis=1).mean(), 0.5)
    variance = (off**2 * seen).sum(axis=0) / freedom / (1 - used)
    return replace(imputer, residual=np.sqrt(variance * (1 + (k + 1) / freedom + used)))


def _component_count(eigenvalues: Array, noise: Array) -> int:
    """Decided once, beforehand: filling from a component makes it look real, even in pure noise."""
    k = by_noise(eigenvalues, noise)
    rest, chance = eigenvalues[k:], noise[: len(noise) - k]
    # Large components hold the next under the noise line: take it if it towers over the rest.
    spare = len(rest) > 1 and rest[0] * chance.mean() > 1.25 * chance[0] * rest.mean()
    return min(k + 1 if k and spare else k, max(1, len(eigenvalues) // 2))
