"""Which units moved far more than the rest? Robust z-scores (Iglewicz and Hoaglin, 1993)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from pcareport.stats import Array
from pcareport.stats.periods import ALPHA
from pcareport.stats.periods.levels import MATERIAL_GROWTH, Flags, growth
from pcareport.stats.periods.movement import normal_scores

FEWEST_PAIRS = 6
_LEAST_SCORE = 7  # real changes have longer tails than the normal
_LARGE_GROWTH = 0.25  # of an amount, beyond what the typical unit did
_LARGE_SHIFT = 1.0  # in SDs between units, for anything else


@dataclass(frozen=True)
class Jumps:
    scores: Array  # rows × variables: each change against the others' changes, signed
    rows: list[int]  # those that jumped, largest first


def find_jumps(before: Array, after: Array, amounts: Flags, known: Flags) -> Jumps:
    """Cells that are not `known` were filled in, and count for nothing."""
    n, p = before.shape
    scores, sizes = np.zeros((2, n, p))
    # What is absent twice shows nothing of the noise.
    telling = known & ((before != 0) | (after != 0))
    for at in np.flatnonzero(telling.sum(axis=0) >= FEWEST_PAIRS):
        rows = telling[:, at]
        scores[rows, at], sizes[rows, at] = _surprises(
            before[rows, at], after[rows, at], amounts[at]
        )
    # A median's spread is worth 37 % of the degrees of freedom (Rousseeuw and Croux, 1993).
    limit = max(_LEAST_SCORE, -stdtrit(max(0.37 * n, 2), ALPHA / (2 * n * (p + 1))))
    in_one = ((sizes >= 2) & (np.abs(scores) > limit)).any(axis=1)  # alone, it must go further
    together = scores.mean(axis=1) - np.median(scores.mean(axis=1))
    in_all = np.abs(together) > limit * max(_robust_sd(together), 1 / np.sqrt(p))
    standing_out = np.where(np.abs(scores) > 3, sizes, 0).max(axis=1)
    jumped = in_one | (in_all & (standing_out >= 1))
    order = np.lexsort((-np.linalg.norm(scores, axis=1), -standing_out))
    return Jumps(scores, [int(row) for row in order if jumped[row]])


def _surprises(before: Array, after: Array, is_amount: bool) -> tuple[Array, Array]:
    """One variable's changes as robust z-scores, and as multiples of a large change."""
    between = max(float(before.std()), float(after.std()) / 1000, 1e-100)
    if is_amount:
        typical = np.clip(np.median(growth(before, after)), -1.999999, 1.999999)
        expected = before * (2 + typical) / (2 - typical)
        gaps, level = after - expected, (after + expected) / 2
        yardstick = level ** _power(gaps, level)
        # Where units differ little, as in a rating or an index, a small share is a long way.
        variation = between / max(float(before.mean()), 1e-300)
        sizes = np.abs(gaps) / level / np.clip(variation, MATERIAL_GROWTH, _LARGE_GROWTH)
    else:
        gaps, yardstick = after - before - np.median(after - before), np.ones(len(before))
        sizes = np.abs(gaps) / between / _LARGE_SHIFT
    noise = _robust_sd(gaps / yardstick) * yardstick
    # Counts and ratings move in whole steps, however seldom.
    step = np.diff(np.unique(after)).min(initial=between)
    return gaps / np.maximum(noise, max(step / 2, between / 1000)), sizes


def _power(gaps: Array, level: Array) -> float:
    """How noise grows with size: in proportion, as in counts, or not at all (Tukey, 1977)."""
    for power in (1.0, 0.5):
        noise, size = normal_scores(np.column_stack([np.abs(gaps) / level**power, level])).T
        if noise @ size >= -1.5 * np.sqrt(len(gaps)):
            return power
    return 0.0


def _robust_sd(deviations: Array) -> float:
    """From the median or the upper quartile, whichever gives more."""
    middle, far = np.quantile(np.abs(deviations), [0.5, 0.75])
    return float(max(middle / 0.6745, far / 1.1503))
