"""A series of periods: their means, their ratios and their groups' scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pcareport.analysis.comparison import GroupTrend, Point, in_common
from pcareport.analysis.outline import MOST_VARIABLES, is_logged
from pcareport.analysis.result import Analysis
from pcareport.stats.matching import match

TREND_LENGTH = 24
_TRACKED = 4  # components in the trend
_CANDIDATES = 2 * _TRACKED  # a tracked component may have ranked lower in an earlier period


def point(analysis: Analysis, count: int = _TRACKED) -> Point:
    return Point(
        analysis.period or analysis.reading.origins[0].name,
        analysis.n,
        analysis.k,
        tuple(analysis.fit.ratios[:count].tolist()),
        analysis.comparison.changed if analysis.comparison else None,
        _means(analysis),
    )


def trend_through(baseline: Analysis, analysis: Analysis) -> tuple[Point, ...]:
    """Without a history, each baseline hands on the trend that it was given."""
    handed_on = baseline.comparison.trend if baseline.comparison else ()
    points = (*handed_on, point(baseline, _CANDIDATES))[-TREND_LENGTH:]
    return tuple(_followed(each, baseline, analysis) for each in points)


def trend_of(earlier: Sequence[Analysis], analysis: Analysis) -> tuple[Point, ...]:
    return tuple(_followed(point(other, _CANDIDATES), other, analysis) for other in earlier)


def group_trends(earlier: Sequence[Analysis], analysis: Analysis) -> tuple[GroupTrend, ...]:
    """Each group's mean in each period, on the present axes."""
    if not analysis.memory or not analysis.groups:
        return ()
    variances = np.ones(2) if analysis.rotation else analysis.fit.eigenvalues[:2]
    unit = np.sqrt(np.where(variances > 0, variances, 1))
    trends = []
    for name, size in zip(analysis.groups.names, analysis.groups.effects.sizes, strict=True):
        means = {}
        for other in (*earlier, analysis):
            order = in_common(analysis.variables, other.variables)[1]
            if (
                other.memory
                and name in other.memory.groups
                and len(order) == len(analysis.variables)
            ):
                means[str(other.period)] = other.memory.groups[name][order]
        if len(means) > 1 and size > 1:  # a group of one is a row
            scores = analysis.rotated(analysis.project(np.array(list(means.values()))))
            trends.append(GroupTrend(name, tuple(means), scores[:, :2] / unit))
    return tuple(trends)


def _means(analysis: Analysis) -> dict[str, float]:
    if analysis.outline:
        return dict(zip(analysis.variables, analysis.outline.means.tolist(), strict=True))
    if len(analysis.variables) > MOST_VARIABLES:
        return {}
    by_variable = analysis.variables, analysis.fit.mean.tolist(), is_logged(analysis)
    return {name: mean for name, mean, logged in zip(*by_variable, strict=True) if not logged}


def _followed(earlier: Point, numbered_by: Analysis, analysis: Analysis) -> Point:
    """An earlier period's ratios in the present order of components, so that a swap hides none."""
    ours, theirs = in_common(analysis.variables, numbered_by.variables)
    count = len(earlier.ratios)
    own = analysis.fit.correlations(min(count, _TRACKED))[ours]
    pairs = match(own, numbered_by.fit.correlations(count)[theirs]) if ours else []
    return replace(earlier, ratios=tuple(earlier.ratios[p.other] for p in pairs) or earlier.ratios)
