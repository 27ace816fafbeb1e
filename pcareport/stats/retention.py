"""How many components to keep: four criteria, and the rule that decides among them."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.stats import Array
from pcareport.stats.noise import NoiseKind

Rule = Literal["unanimous", "majority", "noise", "cumulative", "criterion", "number"]

_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Retention:
    k: int
    rule: Rule
    votes: dict[str, int | None]  # None where a criterion is not applied
    kaiser_line: float
    noise: Array | None
    noise_kind: NoiseKind = "normal"
    noise_draws: int = 0  # 0 where it is not known


def bend(eigenvalues: Array) -> Array:
    """How far each √λ lies below the line from the first to the last, as a share of the fall."""
    roots = np.sqrt(eigenvalues)
    fall = roots[0] - roots[-1]
    if fall <= _TOLERANCE * roots[0]:
        return np.zeros(len(roots))
    return (roots[0] - roots) / fall - np.arange(len(roots)) / (len(roots) - 1)


def by_elbow(eigenvalues: Array) -> int:
    """Cattell (1966), keeping the components before the bend."""
    return max(1, int(bend(eigenvalues).round(10).argmax()))


def by_cumulative(eigenvalues: Array, threshold: float) -> int:
    cumulative = eigenvalues.cumsum() / eigenvalues.sum()
    return int(cumulative.searchsorted(threshold - _TOLERANCE)) + 1


def by_kaiser(eigenvalues: Array, line: float) -> int:
    """Kaiser (1960)."""
    return int(np.count_nonzero(eigenvalues > line * (1 + _TOLERANCE)))


def by_noise(eigenvalues: Array, noise: Array) -> int:
    """Horn (1965): the leading components that exceed their counterparts in noise."""
    return int((eigenvalues > noise).cumprod().sum())


def retain(
    eigenvalues: Array, noise: Array | None, threshold: float = 0.8, wish: int | str = "auto"
) -> Retention:
    """`noise` is None for a covariance matrix, where that test would mostly measure the units."""
    line = float(eigenvalues.mean()) if noise is None else 1.0
    three = {
        "elbow": by_elbow(eigenvalues),
        "cumulative": by_cumulative(eigenvalues, threshold),
        "kaiser": by_kaiser(eigenvalues, line),
    }
    parallel = None if noise is None else by_noise(eigenvalues, noise)
    votes: dict[str, int | None] = {**three, "parallel": parallel}
    commonest, agreeing = Counter(three.values()).most_common(1)[0]
    rule: Rule
    if isinstance(wish, int):
        k, rule = wish, "number"
    elif wish != "auto":
        k, rule = votes[wish] or 0, "criterion"
    elif agreeing == 3:
        k, rule = commonest, "unanimous"
    elif agreeing == 2 and _pair_stands(commonest, three["cumulative"], parallel):
        k, rule = commonest, "majority"
    elif parallel is None:
        k, rule = three["cumulative"], "cumulative"
    else:
        k, rule = parallel, "noise"
    return Retention(max(k, 1), rule, votes, line, noise)


def _pair_stands(pair: int, cumulative: int, parallel: int | None) -> bool:
    """The elbow and Kaiser err together on real answers, so those two never overrule noise."""
    if parallel is None or pair == max(parallel, 1):
        return True
    return pair == cumulative and abs(pair - parallel) == 1
