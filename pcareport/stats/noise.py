"""The eigenvalues of unrelated variables, for parallel analysis (Horn, 1965)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pcareport.stats import Array, generator

# Normal numbers, or the table's own columns: shuffled, or shifted round in time.
NoiseKind = Literal["normal", "shuffled", "shifted"]

_WORK = 2e9  # multiplications to spend
_FEWEST, _MOST = 8, 500
_ENOUGH_FOR_A_PERCENTILE = 100
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Noise:
    kind: NoiseKind
    draws: int
    eigenvalues: Array  # of the correlation matrix: each one's 95th percentile


def draw_count(n: int, p: int) -> int:
    size = min(n - 1, p)
    return int(np.clip(_WORK / (size * p * (size + 3000)) * 4, _FEWEST, _MOST))


@lru_cache(maxsize=8)
def normal_noise(n: int, p: int) -> Noise:
    rng, draws = generator(), draw_count(n, p)
    batches = _batches(draws, p * min(n - 1, p))
    spectra = np.vstack([_normal_spectra(rng, count, n, p) for count in batches])
    return Noise("normal", draws, _upper(spectra))


def shifted_noise(rows: Array, stretch: Array | None = None) -> Noise:
    """The table's own columns, each shifted round by a random number of rows.

    That keeps a column's distribution and its course in time, and loses only its ties to the
    others (Harris, 2020). Each correlation is multiplied by both columns' `stretch`.
    """
    (n, p), rng = rows.shape, generator()
    centred = (rows - rows.mean(axis=0)).T
    unit = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300)
    if stretch is not None:
        unit *= stretch[:, None]
    shifted = sliding_window_view(np.tile(unit.astype(np.float32), 2), n, axis=1)
    draws = int(np.clip(_WORK / (n * p * (min(n, p) + 100)), _FEWEST, draw_count(n, p)))
    spectra = []
    for count in _batches(draws, n * p):
        drawn = shifted[np.arange(p), rng.integers(n, size=(count, p))]
        if n < p and stretch is None:
            products = drawn.mT @ drawn
        else:
            products = drawn @ drawn.mT
            products[:, np.arange(p), np.arange(p)] = 1
        spectra.append(np.linalg.eigvalsh(products.astype(float))[:, ::-1][:, : n - 1])
    return Noise("shifted", draws, np.maximum(_upper(np.vstack(spectra)), 0))


def shuffled_noise(rows: Array, n: int, stretch: Array | None = None) -> Noise:
    """For n rows of the table's own columns, each in a random order (Buja and Eyuboglu, 1992)."""
    m = min(n, len(rows), _MOST_ROWS)
    spread_evenly = ((np.arange(m) + 0.5) * len(rows) / m).astype(int)
    columns = generator().permuted(np.sort(rows, axis=0)[spread_evenly], axis=0)
    noise = shifted_noise(columns, stretch)
    eigenvalues = noise.eigenvalues if m == n else 1 + (noise.eigenvalues - 1) * np.sqrt(m / n)
    return Noise("shuffled", noise.draws, eigenvalues)


def has_long_tails(kurtosis: Array, n: float) -> bool:
    """Whether chance correlations reach further than between normal variables.

    Their excess kurtosis is about the product of the two variables', divided by n.
    """
    second, first = np.sort(kurtosis)[-2:] - 3
    return bool(second > 3 and first * second > 0.1 * n)


def persistence_of(series: Array) -> float | None:
    """The columns' typical correlation with the row before; None if that is slight, or chance."""
    centred = series - series.mean(axis=0)
    squares = np.einsum("ij,ij->j", centred, centred)
    lagged = np.einsum("ij,ij->j", centred[1:], centred[:-1]) / np.where(squares > 0, squares, 1)
    typical = float(np.sqrt(np.mean(np.maximum(lagged, 0) ** 2)))
    return typical if typical > max(0.2, 1.5 / np.sqrt(len(series))) else None


def _batches(draws: int, cells: int) -> list[int]:
    size = max(1, 500_000 // cells)
    return [min(size, draws - done) for done in range(0, draws, size)]


def _upper(spectra: Array) -> Array:
    if len(spectra) >= _ENOUGH_FOR_A_PERCENTILE:
        return np.quantile(spectra, 0.95, axis=0)
    window = np.ones(3) / 3  # the normal percentile, on a smoothed variance
    variance = np.convolve(np.pad(spectra.var(axis=0, ddof=1), 1, "edge"), window, "valid")
    return spectra.mean(axis=0) + 1.645 * np.sqrt(variance)


def _normal_spectra(rng: np.random.Generator, draws: int, n: int, p: int) -> Array:
    # Bartlett's (1933) triangular factor of a Wishart matrix: the cost does not depend on n.
    size = min(n - 1, p)
    factor = rng.standard_normal((draws, p, size), np.float32)
    factor[:, :size] = np.tril(factor[:, :size], -1)
    diagonal = np.arange(size)
    factor[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n - 1 - diagonal, (draws, size)))
    factor /= np.sqrt(np.einsum("dij,dij->di", factor, factor))[:, :, None]
    return np.linalg.eigvalsh((factor.mT @ factor).astype(float))[:, ::-1]
