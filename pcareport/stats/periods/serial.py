"""Rows in time order resemble their neighbours, so they count for fewer (Bartlett, 1935)."""

import numpy as np

from pcareport.stats import Array

_MOST_PERSISTENT = 0.98
_SORTED = 0.9  # a correlation with the order of the rows


def inflation(rows: Array) -> tuple[Array, float]:
    """How many rows are worth one independent row: for each mean, and for correlations."""
    n = len(rows)
    lags = _autocorrelations(rows, max(1, n // 4))
    first = np.maximum(lags[0], lags[0].mean())  # one variable's own estimate is often too low
    # A short series understates its persistence (Kendall, 1954).
    first = np.clip(first + (1 + 4 * first) / n, 0, _MOST_PERSISTENT)
    # Summing the lags until they die out also sees a slow wave under fast noise (Geyer, 1992).
    lasting = np.where(np.logical_and.accumulate(lags > 0), lags, 0)
    for_means = np.maximum((1 + first) / (1 - first), 1 + 2 * lasting.sum(axis=0))
    for_products = np.maximum((1 + first**2) / (1 - first**2), 1 + 2 * (lasting**2).sum(axis=0))
    return for_means, float(for_products.mean())


def looks_serial(rows: Array) -> bool:
    """Whether rows without dates resemble their neighbours, other than by being sorted."""
    if _autocorrelations(rows, 1).mean() <= max(0.15, 1.5 / np.sqrt(len(rows))):
        return False
    columns = np.column_stack([rows, rows.sum(axis=1)])  # a table may be sorted by its total
    columns -= columns.mean(axis=0)
    places = np.linspace(-1, 1, len(rows))
    lengths = np.linalg.norm(columns, axis=0) * np.linalg.norm(places)
    return bool((np.abs(places @ columns) <= _SORTED * lengths).all())


def _autocorrelations(rows: Array, lags: int) -> Array:
    centred = rows - rows.mean(axis=0)
    if lags == 1:
        products = (centred[1:] * centred[:-1]).sum(axis=0, keepdims=True)
    else:
        power = np.abs(np.fft.rfft(centred, 2 * len(rows), axis=0)) ** 2
        products = np.fft.irfft(power, axis=0)[1 : lags + 1]
    return products / np.maximum((centred**2).sum(axis=0), 1e-300)
