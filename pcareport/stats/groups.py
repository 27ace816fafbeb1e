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

    def sums(values: Array) -> Array:
        return np.column_stack([np.bincount(codes, column) for column in values.T])

    means = sums(scores) / sizes[:, None]
    within = sums((scores - means[codes]) ** 2)
    total = np.maximum(((scores - scores.mean(axis=0)) ** 2).sum(axis=0), 1e-300)
    between = np.clip(1 - within.sum(axis=0) / total, 0, 1 - 1e-15)
    p = fdtrc(count - 1, n - count, between / (1 - between) * (n - count) / (count - 1))

    largest = np.argsort(-sizes, kind="stable")[:MOST_COMPARED]
    tested = np.sort(largest[sizes[largest] > 1])
    first, second = (tested[side] for side in np.triu_indices(len(tested), 1))
    freedom = np.maximum(sizes - 1, 1)[:, None]
    errors = np.maximum(within / freedom / sizes[:, None], 1e-30 * total + 1e-150)
    differing = []
    for a in range(scores.shape[1]):  # Welch's t-tests, with Holm's correction
        gap, error = means[first, a] - means[second, a], errors[first, a] + errors[second, a]
        parts = (errors[first, a] / error) ** 2 / freedom[first, 0]
        parts += (errors[second, a] / error) ** 2 / freedom[second, 0]
        chance = 2 * stdtr(1 / parts, -np.abs(gap) / np.sqrt(error))
        order = np.argsort(chance, kind="stable")
        passed = np.cumprod(chance[order] * np.arange(len(order), 0, -1) < 0.05).astype(bool)
        pairs = [(int(first[at]), int(second[at]))[:: 1 if gap[at] > 0 else -1] for at in order]
        differing.append([(pair[0], pair[1]) for pair in pairs[: passed.sum()]])
    return GroupEffects(sizes.tolist(), means, between, p, differing, len(first))
