"""Varimax (Kaiser, 1958) and promax (Hendrickson and White, 1964) rotation."""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array
from pcareport.stats.pca import leading_signs

_PROMAX_POWER = 4


@dataclass(frozen=True)
class Rotation:
    method: str
    loadings: Array  # for promax, the pattern matrix
    matrix: Array  # loadings = unrotated loadings @ matrix

    @property
    def correlations(self) -> Array:
        """Between the rotated components."""
        return np.linalg.inv(self.matrix.T @ self.matrix).astype(float)

    @property
    def sums_of_squares(self) -> Array:
        """Each component's variance, as R's psych counts it when components correlate."""
        return np.diag(self.correlations @ self.loadings.T @ self.loadings)

    def scores(self, unit_scores: Array) -> Array:
        """Rotated scores of variance 1, from unrotated scores of variance 1."""
        return unit_scores @ np.linalg.inv(self.matrix).T

    def with_signs(self, signs: Array) -> "Rotation":
        return replace(self, loadings=self.loadings * signs, matrix=self.matrix * signs)


def rotate(loadings: Array, method: str) -> Rotation | None:
    """The rotated components, largest first; None if promax makes two of them one."""
    matrix = _varimax(loadings)
    if method == "promax":
        if (slant := _promax(loadings @ matrix)) is None:
            return None
        matrix = matrix @ slant
    order = np.argsort(-Rotation(method, loadings @ matrix, matrix).sums_of_squares, kind="stable")
    rotation = Rotation(method, loadings @ matrix[:, order], matrix[:, order])
    return rotation.with_signs(leading_signs(rotation.loadings))


def _varimax(loadings: Array) -> Array:
    lengths = np.sqrt((loadings**2).sum(axis=1, keepdims=True))
    # Kaiser normalisation, which must not blow rounding error up into a direction.
    rotated = loadings / np.where(lengths > 1e-12 * lengths.max(), lengths, np.inf)
    p, k = rotated.shape
    matrix = np.eye(k)
    # Kaiser's pairwise turns: unlike the gradient form, they do not stall on symmetric loadings.
    for _ in range(500):
        largest = 0.0
        for pair in zip(*np.triu_indices(k, 1), strict=True):
            squares = (rotated[:, pair[0]] + 1j * rotated[:, pair[1]]) ** 2
            pull = (squares**2).sum() - squares.sum() ** 2 / p
            angle = np.angle(pull) / 4 if abs(pull) > 1e-12 else 0.0
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            rotated[:, pair], matrix[:, pair] = rotated[:, pair] @ turn, matrix[:, pair] @ turn
            largest = max(largest, abs(angle))
        if largest < 1e-7:
            break
    return matrix


def _promax(varimax: Array) -> Array | None:
    sizes = np.abs(varimax).max(axis=0)
    unit = varimax / sizes  # the result is the same, and no power overflows
    target = unit * np.abs(unit) ** (_PROMAX_POWER - 1)
    matrix = np.linalg.lstsq(unit, target)[0] / sizes[:, None] * sizes
    matrix /= np.linalg.norm(matrix, axis=0)
    if np.linalg.cond(matrix) > 1e5:
        return None
    return matrix * np.sqrt(np.diag(np.linalg.inv(matrix.T @ matrix)))
