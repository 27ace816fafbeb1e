"""Pair the components of two analyses, whose order and signs are arbitrary."""

from dataclasses import dataclass

import numpy as np

from pcareport.stats import Array


@dataclass(frozen=True)
class Match:
    own: int
    other: int
    congruence: float  # Tucker's, negative where the two point opposite ways


def match(own: Array, other: Array) -> list[Match]:
    """Columns paired greedily, the most congruent first; listed in the order of `own`."""
    congruence = _unit(own).T @ _unit(other)
    free = np.abs(congruence)
    pairs = []
    for _ in range(min(free.shape)):
        ours, theirs = divmod(int(free.argmax()), free.shape[1])
        pairs.append(Match(ours, theirs, float(congruence[ours, theirs])))
        free[ours], free[:, theirs] = -1, -1
    return sorted(pairs, key=lambda pair: pair.own)


def signs_following(pairs: list[Match], count: int) -> Array:
    """Signs that turn each of our components towards its partner; a later pair overrules."""
    signs = np.ones(count)
    for pair in pairs:
        signs[pair.own] = -1 if pair.congruence < 0 else 1
    return signs


def _unit(columns: Array) -> Array:
    return columns / np.maximum(np.sqrt((columns**2).sum(axis=0)), 1e-300)
