"""How far groups of rows differ on each component."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc, stdtr

from pcareport.stats import Array

MOST_COMPARED = 12  # the largest groups are compared in pairs


@dataclass(frozen=True)
class GroupEffects:
    sizes: list[int]
    means: Array  # groups × components
    between: Array  # η², the share of each component's variance that lies between groups
    p: Array  # of a one-way analysis of variance
    differing: list[list[tuple[int, int]]]  # per component: (higher group, lower group)
    pairs_tested: int


def compare_groups(scores: Array, codes: NDArray[np.intp]) -> GroupEffects:
    sizes = np.bincount(codes)
    n, count = len(codes), len(sizes)
    unit = np.where(scores.std(axis=0) > 0, scores.std(axis=0), 1)
    scores = scores / unit

    def sums(values: Array) -> Array:
        return np.column_stack([np.bincount(codes, column) for column in values.T])

    means = sums(scores) / sizes[:, None]
    within = sums((scores - means[codes]) ** 2)
    between = np.minimum(sizes @ (means - scores.mean(axis=0)) ** 2 / n, 1 - 1e-15)
    p = fdtrc(count - 1, n - count, between / (1 - between) * (n - count) / (count - 1))

    largest = np.argsort(-sizes, kind="stable")[:MOST_COMPARED]
    tested = np.sort(largest[sizes[largest] > 1])
    first, second = (tested[side] for side in np.triu_indices(len(tested), 1))
    freedom = np.maximum(sizes - 1, 1)[:, None]
    errors = np.maximum(within / freedom / sizes[:, None], 1e-24)  # above rounding error
    differing = []
    for a in range(scores.shape[1]):  # Welch's t-tests, with Holm's correction
        gap, error = means[first, a] - means[second, a], errors[first, a] + errors[second, a]
        parts = (errors[first, a] / error) ** 2 / freedom[first, 0]
        parts += (errors[second, a] / error) ** 2 / freedom[second, 0]
        chance = 2 * stdtr(1 / parts, -np.abs(gap) / np.sqrt(error))
        order = np.argsort(chance, kind="stable")
        passed = np.cumprod(chance[order] * np.arange(len(order), 0, -1) < 0.05).astype(bool)
        higher, lower = np.where(gap > 0, [first, second], [second, first]).tolist()
        differing.append([(higher[at], lower[at]) for at in order[passed]])
    return GroupEffects(sizes.tolist(), means * unit, between, p, differing, len(first))
