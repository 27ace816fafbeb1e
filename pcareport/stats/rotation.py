"""Varimax (Kaiser, 1958), promax (Hendrickson and White, 1964) and direct oblimin rotation."""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.stats import Array
from pcareport.stats.pca import leading_signs

_PROMAX_POWER = 4
_COLLAPSED = 1e5  # the condition number at which two axes are one


@dataclass(frozen=True)
class Rotation:
    method: str
    loadings: Array  # for an oblique rotation, the pattern matrix
    matrix: Array  # loadings = unrotated loadings @ matrix

    @property
    def is_oblique(self) -> bool:
        return self.method != "varimax"

    @property
    def structure(self) -> Array:
        """The covariances of the scaled variables with the rotated components."""
        return self.loadings @ self.correlations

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

    def imitated_by(self, loadings: Array) -> Array:
        """Another sample's loadings, turned as near to these as this kind of rotation allows.

        Procrustes rotation: Schönemann (1966) if orthogonal, Hurley and Cattell (1962) if not.
        """
        if not self.is_oblique:
            left, _, right = np.linalg.svd(loadings.T @ self.loadings)
            return loadings @ left @ right
        matrix = np.linalg.lstsq(loadings, self.loadings)[0]
        return loadings @ matrix * np.linalg.norm(np.linalg.pinv(matrix), axis=1)


def rotate(loadings: Array, method: str) -> Rotation | None:
    """The rotated components, largest first; None if an oblique rotation makes two of them one."""
    matrix = _varimax(loadings)
    if method != "varimax":
        if (slant := _SLANTS[method](loadings @ matrix)) is None:
            return None
        matrix = matrix @ slant
    order = np.argsort(-Rotation(method, loadings @ matrix, matrix).sums_of_squares, kind="stable")
    rotation = Rotation(method, loadings @ matrix[:, order], matrix[:, order])
    return rotation.with_signs(leading_signs(rotation.loadings))


def _normalised(loadings: Array) -> Array:
    """Kaiser normalisation, which must not blow rounding error up into a direction."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return loadings / np.where(lengths > 1e-12 * lengths.max(), lengths, np.inf)


def _varimax(loadings: Array) -> Array:
    rotated = _normalised(loadings)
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
    if np.linalg.cond(matrix) > _COLLAPSED:
        return None
    return matrix * np.sqrt(np.diag(np.linalg.inv(matrix.T @ matrix)))


def _oblimin(varimax: Array) -> Array | None:
    """Direct quartimin (Jennrich and Sampson, 1966), by gradient projection (Jennrich, 2002)."""
    start = _normalised(varimax)

    def complexity(axes: Array) -> tuple[float, Array]:
        """The criterion, and its gradient among axes of length 1."""
        inverse = np.linalg.inv(axes)
        pattern = start @ inverse.T
        elsewhere = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
        slope = -(pattern.T @ (pattern * elsewhere) @ inverse).T / len(start)
        value = float((pattern**2 * elsewhere).sum() / 4 / len(start))
        return value, slope - axes * (axes * slope).sum(axis=0)

    axes, step = np.eye(start.shape[1]), 1.0
    value, slope = complexity(axes)
    for _ in range(5_000):
        steepness = float((slope**2).sum())
        if steepness < 1e-16 or step < 1e-12:
            break
        trial = axes - step * slope
        trial /= np.linalg.norm(trial, axis=0)
        trial_value, trial_slope = complexity(trial)
        if value - trial_value > step * steepness / 2:
            axes, value, slope, step = trial, trial_value, trial_slope, step * 2
        else:
            step /= 2
    return None if np.linalg.cond(axes) > _COLLAPSED else np.linalg.inv(axes).T.astype(float)


_SLANTS = {"promax": _promax, "oblimin": _oblimin}
