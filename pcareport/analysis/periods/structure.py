"""Which variables changed the company they keep."""

import numpy as np

from pcareport.analysis.outline import draw
from pcareport.analysis.periods.sides import Sides
from pcareport.stats import Array, generator
from pcareport.stats.periods.movement import (
    Movement,
    Structure,
    independent_movement,
    normal_scores,
    paired_movement,
)

_SIMULATED_ROWS = 500


def compare_structures(sides: Sides) -> Movement:
    k, pairs = max(sides.now.shown, sides.then.shown), sides.pairs
    if pairs and not pairs.are_scores:
        rows = pairs.steady
        return paired_movement(pairs.before[rows], pairs.after[rows], pairs.weights[rows], k)
    before, after = _structures(sides)
    values, weights = _rows(sides, after)
    if sides.after.roots:
        values, heavier = normal_scores(values), np.ones(len(sides.ours))
    else:
        heavier = sides.before.plain.kurtosis[sides.theirs] / sides.after.plain.kurtosis[sides.ours]
    return independent_movement(before, after, values, weights, k, heavier)


def partners(sides: Sides, at: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The variables with which this one lost most correlation, and gained most."""
    then, now = (each.loadings @ each.loadings[at] for each in _structures(sides))
    kept = np.where(then * now > 0, np.minimum(np.abs(then), np.abs(now)), 0)
    changes = np.abs([then, now]) - kept  # so a reversal is both a loss and a gain
    changes[:, at] = 0
    clear = max(0.2, changes.max() / 2)
    lost, gained = (
        tuple(sides.variables[other] for other in np.argsort(-side)[:3] if side[other] >= clear)
        for side in changes
    )
    return lost, gained


def _structures(sides: Sides) -> tuple[Structure, Structure]:
    then, now = sides.before, sides.after
    return (
        Structure(then.n / then.product_inflation, then.loadings[sides.theirs]),
        Structure(now.n / now.product_inflation, now.loadings[sides.ours]),
    )


def _rows(sides: Sides, after: Structure) -> tuple[Array, Array]:
    """Rows to resample, and their weights. For a matrix, normal rows with its correlations."""
    if sides.now.rows:
        drawn = draw(sides.now.rows)
        return drawn.values[:, sides.ours], drawn.weights
    factors = generator().normal(size=(_SIMULATED_ROWS, after.loadings.shape[1]))
    return factors @ after.loadings.T, np.ones(_SIMULATED_ROWS)
