"""What only a history shows: the year-on-year change, a season, and a slow drift."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pcareport.analysis.comparison import Comparison, Drift, Level, YearAgo
from pcareport.analysis.naming import differing_option
from pcareport.analysis.periods.levels import compare_levels
from pcareport.analysis.periods.sides import Sides
from pcareport.analysis.periods.structure import compare_structures
from pcareport.analysis.periods.trends import group_trends, point, trend_of
from pcareport.analysis.result import Analysis


@dataclass(frozen=True)
class Past:
    earlier: Sequence[Analysis]  # the latest periods, oldest first
    year_ago: Analysis | None
    before_year_ago: Analysis | None  # a year before the baseline
    wanted_period: str | None  # the baseline that the job asked for, if it is not stored


def with_past(analysis: Analysis, past: Past) -> Analysis:
    comparison = analysis.comparison
    if comparison is None or not past.earlier:
        return analysis
    earlier = [other for other in past.earlier if _is_comparable(analysis, other)]
    year_ago = None
    if past.year_ago and _is_comparable(analysis, past.year_ago):
        levels = compare_levels(Sides(analysis, past.year_ago))
        year_ago = YearAgo(str(past.year_ago.period), levels.each, levels.shifted)
    comparison = replace(
        comparison,
        trend=trend_of(earlier, analysis),
        group_trends=group_trends(earlier, analysis),
        year_ago=year_ago,
        seasonal=_seasonal(comparison, year_ago, past) if year_ago else (),
        drifts=_drifts(analysis, comparison, earlier, year_ago),
        wanted_period=past.wanted_period,
    )
    return replace(analysis, comparison=comparison)


def _is_comparable(analysis: Analysis, other: Analysis) -> bool:
    shared = set(analysis.variables) & set(other.variables)
    return len(shared) >= 2 and not differing_option(analysis, other)


def _seasonal(comparison: Comparison, year_ago: YearAgo, past: Past) -> tuple[str, ...]:
    """The shifts that last year had too, or that only return to last year's level."""
    if year_ago.period == comparison.baseline.period:
        return ()
    now = {level.name: level for level in comparison.levels}
    on_year = {level.name: level for level in year_ago.levels}
    last_year = {}
    if past.year_ago and past.before_year_ago:
        start, end = point(past.before_year_ago).means, point(past.year_ago).means
        last_year = {name: (start[name], end[name]) for name in start if name in end}

    def repeats(level: Level) -> bool:
        move = level.after - level.before
        if level.name in last_year:
            start, end = last_year[level.name]
            scale = level.before / start if level.growth is not None and start > 0 else 1
            return abs(move - (end - start) * scale) <= abs(move) / 3
        again = on_year.get(level.name)
        return again is not None and abs(again.after - again.before) <= abs(move) / 3

    return tuple(name for name in comparison.shifted if repeats(now[name]))


def _drifts(
    analysis: Analysis, comparison: Comparison, earlier: list[Analysis], year_ago: YearAgo | None
) -> tuple[Drift, ...]:
    """Levels are set against the year before, which has the same season, or else the oldest."""
    found = []
    series = [*earlier, replace(analysis, comparison=comparison)]
    start = next(
        (at for at, each in enumerate(earlier) if year_ago and each.period == year_ago.period), 0
    )
    levels = _drifted_levels(series[start:]) if len(series) - start > 2 else ()
    if year_ago:
        levels = tuple(level for level in levels if level.name in year_ago.shifted)
    if levels:
        found.append(Drift(str(series[start].period), levels=levels))

    changes = [at for at, each in enumerate(series) if each.comparison and each.comparison.changed]
    start = max(changes, default=0)
    if len(series) - start > 2:
        sides = Sides(analysis, series[start])
        if moved := compare_structures(sides).moved:
            names = tuple(sides.variables[at] for at in moved)
            found.append(Drift(str(series[start].period), moved=names))
    return tuple(found)


def _drifted_levels(series: list[Analysis]) -> tuple[Level, ...]:
    """Shifts from the first period to the last, of which the reported steps make under half."""
    levels = compare_levels(Sides(series[-1], series[0]))
    reported = dict.fromkeys(levels.shifted, 0.0)
    for period in series[1:]:
        if step := period.comparison:
            for level in step.levels:
                if level.name in reported and level.name in step.shifted:
                    reported[level.name] += level.after - level.before
    each = {level.name: level for level in levels.each}
    return tuple(
        each[name]
        for name, steps in reported.items()
        if abs(steps) < abs(each[name].after - each[name].before) / 2
    )
