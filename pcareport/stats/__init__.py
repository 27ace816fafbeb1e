"""Pure functions on arrays, one method a file."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Positions = NDArray[np.intp]

SEED = 20270101


def generator() -> np.random.Generator:
    return np.random.default_rng(SEED)


def canonical_sample(rows: Array, most: int) -> Array:
    return rows[canonical_order(rows, most)]


def canonical_order(rows: Array, most: int) -> Positions:
    """At most `most` rows, chosen and ordered in a way that their given order cannot affect."""
    low = np.fmin.reduce(rows, axis=0)
    span = np.fmax.reduce(rows, axis=0) - low
    weights = generator().random(len(span)) / np.where(span > 0, span, 1)  # nor can their units
    key = (rows - low) * weights
    key = np.where(np.isnan(key), -weights * span, key)
    order = np.argsort(np.ascontiguousarray(key).sum(axis=1), kind="stable")
    return order if len(rows) <= most else generator().permutation(order)[:most]
