"""A mergeable, centred accumulator of weighted means and cross-products.

Chan, Golub and LeVeque (1983). Centring first matters: the shortcut XᵀX − nμμᵀ loses every
digit of an eigenvalue on data with a large offset.
"""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array, Positions


@dataclass(frozen=True)
class Moments:
    n: int
    mean: Array
    # Either the p × p sums of cross-products or, while it is smaller, a matrix F of fewer than p
    # rows whose FᵀF they are. So 20,000 variables never cost 20,000² numbers.
    spread: Array
    weight_sums: tuple[float, float] | None = None  # Σw and Σw²; None where every row counts 1

    @classmethod
    def of(cls, rows: Array, weights: Array | None = None) -> "Moments":
        # From the first row, so that a constant comes out exactly 0 and an offset costs no digit.
        centred = rows - rows[0]
        if weights is None:
            shift = np.einsum("ij->j", centred) / len(rows)
            centred -= shift
            return cls(len(rows), rows[0] + shift, _smaller_form(centred))
        total = float(weights.sum())
        shift = weights @ centred / (total or 1)
        centred -= shift
        centred *= np.sqrt(weights)[:, None]
        sums = total, float(weights @ weights)
        return cls(len(rows), rows[0] + shift, _smaller_form(centred), sums)

    @classmethod
    def of_matrix(cls, covariance: Array, n: int) -> "Moments":
        """For a covariance or correlation matrix whose rows are not at hand."""
        return cls(n, np.zeros(len(covariance)), covariance * (n - 1))

    @property
    def weight(self) -> float:
        return self._sums[0]

    @property
    def effective_n(self) -> float:
        """So many rows of equal weight would be as precise (Kish, 1965)."""
        total, squares = self._sums
        return total * (total / squares)

    @property
    def freedom(self) -> float:
        """The divisor of an unbiased variance: n − 1 without weights."""
        total, squares = self._sums
        return total - squares / total

    @property
    def is_wide(self) -> bool:
        return len(self.spread) < len(self.mean)

    @property
    def scatter(self) -> Array:
        return self.spread.T @ self.spread if self.is_wide else self.spread

    @property
    def covariance(self) -> Array:
        return self.scatter / self.freedom

    @property
    def correlation(self) -> Array:
        """A constant is correlated with nothing."""
        sd = np.where(self.sd > 0, self.sd, np.inf)
        return self.covariance / sd / sd[:, None]

    @property
    def sd(self) -> Array:
        spread = self.spread
        squares = np.einsum("ij,ij->j", spread, spread) if self.is_wide else np.diag(spread)
        return np.sqrt(squares / self.freedom)

    @property
    def _sums(self) -> tuple[float, float]:
        return self.weight_sums or (self.n, self.n)

    def only(self, variables: Positions) -> "Moments":
        if self.is_wide:
            spread = _smaller_form(self.spread[:, variables])
        else:
            spread = self.spread[np.ix_(variables, variables)]
        return replace(self, mean=self.mean[variables], spread=spread)

    def with_correlation(self, correlation: Array) -> "Moments":
        """The same means and SDs, with correlations of another kind."""
        return replace(self, spread=correlation * np.outer(self.sd, self.sd) * self.freedom)

    def with_correlations_of(self, other: "Moments") -> "Moments":
        if not other.is_wide:
            return self.with_correlation(other.correlation)
        return replace(self, spread=other.spread * (self.sd / other.sd))

    def __add__(self, other: "Moments") -> "Moments":
        total = self.weight + other.weight
        share = other.weight / (total or 1)
        shift = other.mean - self.mean
        between = np.sqrt(self.weight * share) * shift
        if self.is_wide and other.is_wide:
            spread = _smaller_form(np.vstack([self.spread, other.spread, between]))
        else:
            spread = self.scatter + other.scatter + np.outer(between, between)
        sums = self.weight_sums and (total, self._sums[1] + other._sums[1])
        return Moments(self.n + other.n, self.mean + shift * share, spread, sums)

    def __sub__(self, part: "Moments") -> "Moments":
        total = self.weight - part.weight
        mean = self.mean + (self.mean - part.mean) * part.weight / total
        between = np.sqrt(total * part.weight / self.weight) * (part.mean - mean)
        spread = self.scatter - part.scatter - np.outer(between, between)
        np.fill_diagonal(spread, np.maximum(np.diag(spread), 0))
        sums = self.weight_sums and (total, self._sums[1] - part._sums[1])
        return Moments(self.n - part.n, mean, spread, sums)


def _smaller_form(factor: Array) -> Array:
    return factor if len(factor) < factor.shape[1] else factor.T @ factor
