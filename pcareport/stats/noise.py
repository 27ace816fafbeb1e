"""The eigenvalues of pure noise, for parallel analysis (Horn, 1965)."""

from functools import lru_cache

import numpy as np

from pcareport.stats import Array, generator

_WORK = 2e9  # multiplications to spend
_FEWEST, _MOST = 8, 500


def draw_count(n: int, p: int) -> int:
    size = min(n - 1, p)
    return int(np.clip(_WORK / (size * p * (size + 3000)) * 4, _FEWEST, _MOST))


@lru_cache(maxsize=8)
def noise_eigenvalues(n: int, p: int) -> Array:
    """The 95th percentile of each eigenvalue of the correlation matrix of normal noise."""
    rng, draws = generator(), draw_count(n, p)
    batch = max(1, 500_000 // (p * min(n - 1, p)))
    spectra = np.vstack(
        [_spectra(rng, min(batch, draws - done), n, p) for done in range(0, draws, batch)]
    )
    if draws < 100:  # too few for a percentile: use the normal one, on a smoothed variance
        window = np.ones(3) / 3
        variance = np.convolve(np.pad(spectra.var(axis=0, ddof=1), 1, "edge"), window, "valid")
        return spectra.mean(axis=0) + 1.645 * np.sqrt(variance)
    return np.quantile(spectra, 0.95, axis=0)


def _spectra(rng: np.random.Generator, draws: int, n: int, p: int) -> Array:
    # Bartlett's (1933) triangular factor of a Wishart matrix: the cost does not depend on n.
    size = min(n - 1, p)
    factor = rng.standard_normal((draws, p, size), np.float32)
    factor[:, :size] = np.tril(factor[:, :size], -1)
    diagonal = np.arange(size)
    factor[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n - 1 - diagonal, (draws, size)))
    factor /= np.sqrt(np.einsum("dij,dij->di", factor, factor))[:, :, None]
    return np.linalg.eigvalsh((factor.transpose(0, 2, 1) @ factor).astype(float))[:, ::-1]
