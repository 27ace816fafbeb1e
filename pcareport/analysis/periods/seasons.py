"""What only a history shows: the year-on-year change, a season, and a slow drift."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pcareport.analysis.comparison import Comparison, Drift, Level, YearAgo
from pcareport.analysis.naming import differing_option
from pcareport.analysis.periods.levels import compare_levels
from pcareport.analysis.periods.sides import Sides
from pcareport.analysis.periods.spelling import respelt
from pcareport.analysis.periods.structure import compare_structures
from pcareport.analysis.periods.trends import group_trends, point, trend_of
from pcareport.analysis.result import Analysis
from pcareport.stats.periods.levels import MATERIAL_GROWTH


@dataclass(frozen=True)
class Past:
    earlier: Sequence[Analysis]  # the latest periods, oldest first
    year_ago: Analysis | None
    before_year_ago: Analysis | None  # a year before the baseline
    wanted_period: str | None  # the baseline that the job asked for, if it is not stored


def with_past(analysis: Analysis, past: Past) -> Analysis:
    comparison, past = analysis.comparison, _respelt(past, analysis)
    earlier = [other for other in past.earlier if _is_comparable(analysis, other)]
    if comparison is None or not earlier:
        return analysis
    year_ago = None
    if past.year_ago and _is_comparable(analysis, past.year_ago):
        levels = compare_levels(Sides(analysis, past.year_ago))
        year_ago = YearAgo(str(past.year_ago.period), levels.each, levels.shifted)
    comparison = replace(
        comparison,
        trend=trend_of(earlier, analysis),
        group_trends=group_trends(earlier, analysis),
        year_ago=year_ago,
        seasonal=_seasonal(comparison, past),
        drifts=_drifts(analysis, comparison, earlier, year_ago),
        wanted_period=past.wanted_period,
    )
    return replace(analysis, comparison=comparison)


def _respelt(past: Past, analysis: Analysis) -> Past:
    """A renaming that was recognised once holds for every period before it."""

    def under_present_names(other: Analysis) -> Analysis:
        names = {name: name for name in other.variables}
        for later in (*past.earlier, analysis):
            if later.comparison and str(later.period) > str(other.period):
                names = {old: later.comparison.renamed.get(new, new) for old, new in names.items()}
        lost = {old: new for old, new in names.items() if old not in analysis.variables}
        return respelt(other, analysis, {old: new for old, new in lost.items() if new not in names})

    return replace(
        past,
        earlier=list(map(under_present_names, past.earlier)),
        year_ago=past.year_ago and under_present_names(past.year_ago),
        before_year_ago=past.before_year_ago and under_present_names(past.before_year_ago),
    )


def _is_comparable(analysis: Analysis, other: Analysis) -> bool:
    shared = set(analysis.variables) & set(other.variables)
    return len(shared) >= 2 and not differing_option(analysis, other)


def _seasonal(comparison: Comparison, past: Past) -> tuple[str, ...]:
    """The shifts that the same two periods had a year before, but for a small remainder."""
    if not past.year_ago or not past.before_year_ago:
        return ()
    if past.year_ago.period == comparison.baseline.period:
        return ()
    start, end = point(past.before_year_ago).means, point(past.year_ago).means

    def repeats(level: Level) -> bool:
        if level.name not in start or level.name not in end:
            return False
        move, last_year = level.after - level.before, end[level.name] - start[level.name]
        if level.growth is not None and start[level.name] > 0:
            last_year *= level.before / start[level.name]
        slack = MATERIAL_GROWTH * abs(level.before)
        return abs(move - last_year) <= max(abs(move) / 4, min(abs(move) * 2 / 3, slack))

    return tuple(level.name for level in comparison.levels_of(comparison.shifted) if repeats(level))


def _drifts(
    analysis: Analysis, comparison: Comparison, earlier: list[Analysis], year_ago: YearAgo | None
) -> tuple[Drift, ...]:
    """Levels are set against the year before, which has the same season, or else the oldest."""
    if year_ago and year_ago.period == earlier[-1].period:
        year_ago = None  # yearly periods have no seasons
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
