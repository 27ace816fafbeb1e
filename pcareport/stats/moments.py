"""A mergeable, centred accumulator of means and cross-products.

Chan, Golub and LeVeque (1983). Centring first matters: the shortcut XᵀX − nμμᵀ loses every
digit of an eigenvalue on data with a large offset.
"""

from dataclasses import dataclass

import numpy as np

from pcareport.stats import Array


@dataclass(frozen=True)
class Moments:
    n: int
    mean: Array
    # Either the p × p sums of cross-products or, while it is smaller, a matrix F of fewer than p
    # rows whose FᵀF they are. So 20,000 variables never cost 20,000² numbers.
    spread: Array

    @classmethod
    def of(cls, rows: Array) -> "Moments":
        # From the first row, so that a constant comes out exactly 0 and an offset costs no digit.
        centred = rows - rows[0]
        shift = np.einsum("ij->j", centred) / len(rows)
        centred -= shift
        return cls(len(rows), rows[0] + shift, _smaller_form(centred))

    @property
    def is_wide(self) -> bool:
        return len(self.spread) < len(self.mean)

    @property
    def scatter(self) -> Array:
        return self.spread.T @ self.spread if self.is_wide else self.spread

    @property
    def sd(self) -> Array:
        spread = self.spread
        squares = np.einsum("ij,ij->j", spread, spread) if self.is_wide else np.diag(spread)
        return np.sqrt(squares / (self.n - 1))

    def __add__(self, other: "Moments") -> "Moments":
        n = self.n + other.n
        shift = other.mean - self.mean
        between = np.sqrt(self.n * other.n / n) * shift
        if self.is_wide and other.is_wide:
            spread = _smaller_form(np.vstack([self.spread, other.spread, between]))
        else:
            spread = self.scatter + other.scatter + np.outer(between, between)
        return Moments(n, self.mean + shift * other.n / n, spread)

    def __sub__(self, part: "Moments") -> "Moments":
        n = self.n - part.n
        mean = self.mean + (self.mean - part.mean) * part.n / n
        between = np.sqrt(n * part.n / self.n) * (part.mean - mean)
        spread = self.scatter - part.scatter - np.outer(between, between)
        np.fill_diagonal(spread, np.maximum(np.diag(spread), 0))
        return Moments(n, mean, spread)


def _smaller_form(factor: Array) -> Array:
    return factor if len(factor) < factor.shape[1] else factor.T @ factor
