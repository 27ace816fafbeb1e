"""Fill gaps by regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass

import numpy as np

from pcareport.stats import Array, canonical_sample
from pcareport.stats.moments import Moments
from pcareport.stats.noise import noise_eigenvalues
from pcareport.stats.pca import decompose
from pcareport.stats.retention import by_noise


@dataclass(frozen=True)
class Imputer:
    mean: Array
    sd: Array
    weights: Array  # variables × components, shrunk by the noise
    noise: float

    def fill(self, rows: Array) -> Array:
        """Each gap gets the value at which refilling it from the components changes nothing."""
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


def fit_imputer(rows: Array) -> Imputer:
    sample = canonical_sample(rows, max(500, 500_000 // rows.shape[1]))
    n, p = sample.shape
    filled = np.where(np.isnan(sample), np.nanmean(rows, axis=0), sample)
    fit = decompose(Moments.of(filled))
    if not (k := _component_count(fit.eigenvalues, noise_eigenvalues(n, p))):
        return Imputer(fit.mean, fit.sd, np.zeros((p, 1)), 1.0)
    for _ in range(100):
        noise = max(float(fit.eigenvalues[k:].sum() / (p - k)), 1e-8)
        noise = min(noise * n / max(n - 1 - k, 1), fit.eigenvalues[0])
        weights = fit.vectors[:, :k] * np.sqrt(np.maximum(fit.eigenvalues[:k] - noise, 0))
        imputer = Imputer(fit.mean, fit.sd, weights, float(noise))
        filled, before = imputer.fill(sample), filled
        if np.sqrt(np.mean(((filled - before) / fit.sd) ** 2)) < 1e-4:
            break
        fit = decompose(Moments.of(filled))
    return imputer


def _component_count(eigenvalues: Array, noise: Array) -> int:
    """Decided once, beforehand: filling from a component makes it look real, even in pure noise."""
    k = by_noise(eigenvalues, noise)
    rest, chance = eigenvalues[k:], noise[: len(noise) - k]
    # Large components hold the next under the noise line: take it if it towers over the rest.
    spare = len(rest) > 1 and rest[0] * chance.mean() > 1.25 * chance[0] * rest.mean()
    return min(k + bool(k and spare), max(1, len(eigenvalues) // 2))
