"""The decomposition itself (Jolliffe, 2002)."""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array
from pcareport.stats.moments import Moments
from pcareport.stats.ranks import RankScale

_TIE = 1e-8
_ROUNDING = 1e-13  # an eigenvalue this far below the first is zero


@dataclass(frozen=True)
class Fit:
    n: int
    mean: Array
    sd: Array
    divisor: Array  # of the centred data: the SD, or 1 where nothing is scaled
    eigenvalues: Array  # all min(n − 1, p) of them
    vectors: Array  # variables × components; past 200 variables, the leading components only
    equivalent_rows: float | None = None  # where weights or gaps leave less than n rows' worth
    ranks: RankScale | None = None  # for Spearman's correlations

    @property
    def effective_n(self) -> float:
        """The n of tests, intervals and noise."""
        return self.equivalent_rows or self.n

    @property
    def ratios(self) -> Array:
        return self.eigenvalues / self.eigenvalues.sum()

    @property
    def cumulative(self) -> Array:
        return np.cumsum(self.ratios)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.eigenvalues))

    @property
    def spread(self) -> Array:
        """Each variable's SD after scaling."""
        return self.sd / self.divisor

    def loadings(self, k: int) -> Array:
        vectors = self.vectors[:, :k]
        return vectors * np.sqrt(self.eigenvalues[: vectors.shape[1]])

    def correlations(self, k: int) -> Array:
        """Between each variable and each of the first k components."""
        return self.loadings(k) / self.spread[:, None]

    def communalities(self, k: int) -> Array:
        return np.minimum((self.correlations(k) ** 2).sum(axis=1), 1)

    def scaled(self, rows: Array) -> Array:
        if self.ranks:
            return self.ranks.standardised(rows) * self.spread
        return (rows - self.mean) / self.divisor

    def unscaled(self, scaled: Array) -> Array:
        if self.ranks:
            return self.ranks.original(scaled / self.spread)
        return scaled * self.divisor + self.mean

    def scores(self, rows: Array, k: int) -> Array:
        return self.scaled(rows) @ self.vectors[:, :k]

    def with_signs(self, signs: Array) -> "Fit":
        vectors = self.vectors.copy()
        vectors[:, : len(signs)] *= signs
        return replace(self, vectors=vectors)


def decompose(
    moments: Moments,
    scale: str = "standard",
    least_sd: Array | float = 0,
    leading: int | None = None,
) -> Fit:
    """With `leading`, only so many eigenvectors are worked out."""
    n, p = moments.n, len(moments.mean)
    sd = np.maximum(moments.sd, least_sd)
    sd = np.where(sd > 0, sd, 1.0)  # a variable can be constant within a resample
    freedom = moments.freedom
    bias = freedom / moments.weight  # (n − 1) ÷ n
    divisor = {"standard": sd, "sklearn": sd * np.sqrt(bias), "none": np.ones(p)}[scale]
    if moments.is_wide:
        values, vectors = _thin(moments.spread / (divisor * np.sqrt(freedom)), leading)
    else:
        values, vectors = _eigen(moments.spread / np.outer(sd, sd) / freedom)
        if scale == "none":
            # By way of the correlations, so that yen beside percentages lose no small eigenvalue.
            _, singular, rotation = np.linalg.svd((vectors * np.sqrt(values)).T * sd)
            values, vectors = np.where(values > 0, singular**2, 0), rotation.T
        elif scale == "sklearn":
            values = values / bias
    count = min(n - 1, p)
    values, vectors = (
        values[:count],
        _settled(values[:count][:leading], vectors[:, :count][:, :leading]),
    )
    equivalent = moments.effective_n if moments.weight_sums else None
    return Fit(n, moments.mean, sd, divisor, values, vectors * leading_signs(vectors), equivalent)


def _settled(values: Array, vectors: Array) -> Array:
    """Leave no direction to rounding error, which depends on the order of the rows.

    A component without variance gets none. Tied ones favour the earlier variables.
    """
    vectors = np.multiply(vectors, values > 0, order="C")
    tied = values[1:] > values[:-1] * (1 - _TIE)
    if tied.any():
        weights = 1 / np.arange(1, len(vectors) + 1)
        for run in np.split(np.arange(len(values)), np.flatnonzero(~tied) + 1):
            span = vectors[:, run]
            vectors[:, run] = span @ np.linalg.eigh(-(span.T * weights) @ span)[1]
    return vectors


def _eigen(matrix: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(matrix)
    return np.where(values > _ROUNDING * values[-1], values, 0)[::-1], vectors[:, ::-1]


def _thin(factor: Array, leading: int | None) -> tuple[Array, Array]:
    """The thin SVD of a wide matrix, through its small Gram matrix."""
    values, left = _eigen(factor @ factor.T)
    return values, factor.T @ (left / np.sqrt(np.where(values > 0, values, np.inf)))[:, :leading]


def leading_signs(columns: Array) -> Array:
    """Signs that make each column's largest entry positive. A near-tie goes to the first."""
    sizes = np.abs(columns)
    first = (sizes >= sizes.max(axis=0) * (1 - _TIE)).argmax(axis=0)
    return np.where(columns[first, np.arange(columns.shape[1])] < 0, -1.0, 1.0)
