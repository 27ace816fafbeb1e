"""Which variables rose or fell, and whose spread changed."""

from dataclasses import dataclass

import numpy as np

from pcareport.analysis.comparison import Level
from pcareport.analysis.outline import Outline
from pcareport.analysis.periods.sides import Pairs, Sides
from pcareport.stats import Array
from pcareport.stats.periods.levels import (
    MATERIAL_GROWTH,
    MATERIAL_SHIFT,
    MATERIAL_STRETCH,
    Distribution,
    Flags,
    Sample,
    levels_differ,
    paired_levels_differ,
    spreads_differ,
)

_LARGE_GROWTH, _LARGE_SHIFT = 0.1, 0.8
_VERY_LARGE_GROWTH = 1 / 3
_SUGGESTIVE = 0.05  # a level of significance
_MOST = 0.75  # of the variables


@dataclass(frozen=True)
class Levels:
    each: tuple[Level, ...]  # in the order of the common variables
    shifts: Array  # in the baseline's standard deviations
    shifted: tuple[str, ...]  # these two are largest first
    unsure: tuple[str, ...]


def compare_levels(sides: Sides) -> Levels:
    pairs, variables = sides.pairs, sides.variables
    then, now = sides.before, sides.after
    sd = sides.then.fit.sd[sides.theirs]
    shifts = (sides.now.fit.mean[sides.ours] - sides.then.fit.mean[sides.theirs]) / sd
    means = np.array([then.means[sides.theirs], now.means[sides.ours]])
    growth = _growth(means, sides.amounts)
    material = (np.abs(shifts) >= MATERIAL_SHIFT) | (np.abs(growth) >= MATERIAL_GROWTH)
    shifted = material & levels_differ(*_samples(sides))
    large = _too_large_to_dismiss(sides, growth, shifts)
    amounts, counts = sides.amounts, np.zeros((2, len(variables)), int)

    if pairs and pairs.are_scores:  # if the scores moved, the large moves behind them are real
        shifted |= large & _differ_in_pairs(pairs).any()
    elif pairs:
        amounts = pairs.amounts
        means = np.average([pairs.before, pairs.after], axis=1, weights=pairs.weights)
        if len(pairs.labels) < max(sides.now.n, sides.then.n):
            # Exact, they would differ from the means of all rows by the very row that came or went.
            means = np.char.mod("%.4g", means).astype(float)
        growth = _growth(means, amounts)
        counts = np.sum([pairs.after > pairs.before, pairs.after < pairs.before], axis=1)
        shifted |= _differ_in_pairs(pairs) & _material_in_pairs(pairs)
        large = (np.abs(growth) >= _VERY_LARGE_GROWTH) & (np.abs(shifts) >= MATERIAL_SHIFT)

    has_growth = amounts & (means[0] > 0)
    each = tuple(
        Level(
            name,
            float(means[0, at]),
            float(means[1, at]),
            float(growth[at]) if has_growth[at] else None,
            float(shifts[at]),
            int(counts[0, at]),
            int(counts[1, at]),
        )
        for at, name in enumerate(variables)
    )
    order = sorted(range(len(each)), key=lambda at: -each[at].size)
    return Levels(
        each,
        shifts,
        tuple(variables[at] for at in order if shifted[at]),
        tuple(variables[at] for at in order if large[at] and not shifted[at]),
    )


def compare_spreads(sides: Sides) -> dict[str, float]:
    """The SD now ÷ the SD before, where it changed; the largest change first."""
    ratios = sides.after.plain.sd[sides.ours] / sides.before.plain.sd[sides.theirs]
    sizes = np.maximum(ratios, 1 / ratios)
    real = spreads_differ(*_samples(sides)) & (sizes >= MATERIAL_STRETCH)
    order = np.argsort(-sizes, kind="stable")
    return {sides.variables[at]: float(ratios[at]) for at in order if real[at]}


def _too_large_to_dismiss(sides: Sides, growth: Array, shifts: Array) -> Flags:
    """Moves that are never called "no change". An output may hide rows that would have paired."""
    large = (np.abs(growth) >= _LARGE_GROWTH) | (np.abs(shifts) >= _LARGE_SHIFT)
    is_general = abs(np.mean(large * np.sign(shifts))) >= _MOST
    if sides.then.memory is None or is_general:
        return large
    suggestive = levels_differ(*_samples(sides), _SUGGESTIVE)
    return large & (suggestive | (np.abs(growth) >= _VERY_LARGE_GROWTH))


def _growth(means: Array, amounts: Flags) -> Array:
    usable = amounts & (means[0] > 0)
    return np.where(usable, means[1] / np.where(usable, means[0], 1) - 1, 0)


def _differ_in_pairs(pairs: Pairs) -> Flags:
    rows = pairs.steady
    return paired_levels_differ(
        pairs.before[rows], pairs.after[rows], pairs.weights[rows], pairs.amounts
    )


def _material_in_pairs(pairs: Pairs) -> Flags:
    rows = pairs.steady
    both = np.array([pairs.before[rows], pairs.after[rows]])
    means = np.average(both, axis=1, weights=pairs.weights[rows])
    in_sds = np.abs(means[1] - means[0]) >= MATERIAL_SHIFT * both[0].std(axis=0, ddof=1)
    return in_sds | (np.abs(_growth(means, pairs.amounts)) >= MATERIAL_GROWTH)


def _samples(sides: Sides) -> tuple[Sample, Sample]:
    """Skewed amounts are tested as cube roots (Wilson and Hilferty, 1931)."""
    then, now = sides.before, sides.after
    skewed = np.array(then.skewed)[sides.theirs] | np.array(now.skewed)[sides.ours]

    def sample(outline: Outline, columns: list[int]) -> Sample:
        plain, roots = outline.plain, outline.roots or outline.plain
        parts = (plain.mean, roots.mean), (plain.sd, roots.sd), (plain.kurtosis, roots.kurtosis)
        chosen = (np.where(skewed & sides.amounts, b[columns], a[columns]) for a, b in parts)
        return Sample(
            Distribution(*chosen),
            outline.n / outline.mean_inflation[columns],
            outline.n / outline.product_inflation,
        )

    return sample(then, sides.theirs), sample(now, sides.ours)
