"""The internal consistency of a scale's items (Cronbach, 1951)."""

import numpy as np

from pcareport.stats import Array


def cronbach_alpha(covariance: Array) -> float:
    """Of two or more items, keyed in one direction. Items that cancel out exactly give 0."""
    count, own, total = len(covariance), np.trace(covariance), covariance.sum()
    return float(count / (count - 1) * (1 - own / total)) if total > 1e-12 * own else 0.0


def alpha_without_each(covariance: Array) -> list[float]:
    """Empty for two items, since one item has no alpha."""
    if len(covariance) < 3:
        return []
    return [
        cronbach_alpha(np.delete(np.delete(covariance, item, axis=0), item, axis=1))
        for item in range(len(covariance))
    ]
