"""Compare an analysis with that of an earlier period."""

from dataclasses import replace

import numpy as np

from pcareport.analysis.columns import renamed
from pcareport.analysis.comparison import Comparison, in_common
from pcareport.analysis.outline import is_logged
from pcareport.analysis.periods import standings, units
from pcareport.analysis.periods.levels import compare_levels, compare_spreads
from pcareport.analysis.periods.sides import Sides
from pcareport.analysis.periods.spelling import respelt
from pcareport.analysis.periods.structure import compare_structures, partners
from pcareport.analysis.periods.travels import Travels, travels
from pcareport.analysis.periods.trends import point, trend_through
from pcareport.analysis.result import Analysis
from pcareport.stats import Array
from pcareport.stats.matching import match

_MOST_RENAMED = 20  # beyond, the table is another one


def with_comparison(analysis: Analysis, baseline: Analysis | None) -> Analysis:
    return replace(analysis, comparison=compare(analysis, baseline)) if baseline else analysis


def compare(analysis: Analysis, baseline: Analysis) -> Comparison:
    baseline = respelt(baseline, analysis, {})
    added = sorted(set(analysis.variables) - set(baseline.variables))
    removed = sorted(set(baseline.variables) - set(analysis.variables))
    new_names = _new_names(analysis, baseline, removed, added)
    sides = Sides(analysis, respelt(baseline, analysis, new_names))
    variables, pairs, rows = sides.variables, sides.pairs, analysis.rows

    movement, levels = compare_structures(sides), compare_levels(sides)
    count = max(analysis.shown, baseline.shown)
    loadings_before = baseline.fit.correlations(count)[sides.theirs]
    matches = match(analysis.fit.correlations(count)[sides.ours], loadings_before)
    factors = sides.units
    on_axes = travels(sides, rows, _undone(analysis, rows.values, factors)) if rows else Travels()
    rises, falls = units.rises_and_falls(sides, pairs) if pairs else ((), ())
    was_paired = bool(baseline.comparison and baseline.comparison.paired and baseline.positions)
    return Comparison(
        changed=bool(movement.moved),
        identical=same_data(analysis, baseline),
        variables=tuple(variables),
        added=tuple(added),
        removed=tuple(removed),
        renamed=new_names,
        units=factors,
        movement=movement,
        moved=tuple(variables[at] for at in movement.moved),
        partners={variables[at]: partners(sides, at) for at in movement.moved[: units.LISTED]},
        matches=tuple(pair for pair in matches if pair.own < analysis.k),
        loadings_before=loadings_before,
        ratios_before=baseline.fit.ratios[:count],
        levels=levels.each,
        shifted=levels.shifted,
        unsure=levels.unsure,
        means_before=baseline.fit.mean[sides.theirs],
        shifts=levels.shifts,
        stretched=compare_spreads(sides),
        paired=len(pairs.labels) if pairs else 0,
        lost_pairing=was_paired and not pairs,
        serial=not pairs and sides.after.product_inflation > 1,
        set_aside=(0, 0) if pairs else (sides.before.set_aside, sides.after.set_aside),
        rows_jumped=[pairs.labels[row] for row in pairs.jumps.rows] if pairs else [],
        rows_gone=units.absent(baseline, analysis) if pairs else [],
        rows_new=units.absent(analysis, baseline) if pairs else [],
        jumps=units.jumps(sides, pairs) if pairs else (),
        rises=rises,
        falls=falls,
        ranks=standings.rank_moves(sides, pairs) if pairs else (),
        types=standings.type_moves(sides, pairs) if pairs else (),
        baseline=point(baseline),
        trend=trend_through(baseline, analysis),
        **vars(on_axes),
    )


def same_data(analysis: Analysis, other: Analysis) -> bool:
    """Whether two analyses saw the same numbers, however the files were saved or sorted."""
    ours, theirs = in_common(analysis.variables, other.variables)
    now, then = analysis.fit, other.fit
    if now.n != then.n or len(ours) != len(analysis.variables) or len(ours) != len(other.variables):
        return False
    gaps = np.array([now.mean[ours] - then.mean[theirs], now.sd[ours] - then.sd[theirs]])
    rounding = 1e-9 + 1e-15 * np.abs(now.mean / now.sd).max()  # an offset leaves fewer digits
    same_spread = np.abs(gaps / now.sd[ours]).max() < rounding
    return bool(same_spread and np.allclose(now.ratios, then.ratios, rtol=0, atol=rounding))


def _new_names(
    analysis: Analysis, baseline: Analysis, removed: list[str], added: list[str]
) -> dict[str, str]:
    if analysis.rows is None or max(len(removed), len(added)) > _MOST_RENAMED:
        return {}
    values = analysis.rows.values
    return renamed(
        baseline, removed, {name: values[:, analysis.variables.index(name)] for name in added}
    )


def _undone(analysis: Analysis, values: Array, factors: dict[str, float]) -> Array:
    """In the baseline's units, so that a new unit does not throw every row off its map."""
    by_variable = np.array([factors.get(name, 1) for name in analysis.variables])
    return np.where(is_logged(analysis), values - np.log(by_variable), values / by_variable)
