"""Compare an analysis with that of an earlier period."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pcareport.analysis.comparison import Comparison, Core, Misfits, Point, Travel
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Rows, Shape
from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError, listed
from pcareport.stats import Array
from pcareport.stats.change import (
    Period,
    measure_movement,
    shifted_levels,
    stretched_spreads,
    wild_rows,
)
from pcareport.stats.matching import match, signs_following
from pcareport.stats.moments import Moments
from pcareport.stats.outliers import flagged_rows
from pcareport.stats.pca import decompose

MOST_POSITIONS = 20_000
TREND_LENGTH = 24
SAME_COMPONENT = 0.8  # the congruence below which two components are not the same one
_PRACTICALLY_EQUAL = 0.95
_LISTED = 6
_TRACKED = 4  # components in the trend
_CANDIDATES = 2 * _TRACKED  # a tracked component may have ranked lower in an earlier period


def in_common(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[int], list[int]]:
    """Where the names that both have stand in each."""
    place = {name: at for at, name in enumerate(theirs)}
    shared = [at for at, name in enumerate(ours) if name in place]
    return shared, [place[ours[at]] for at in shared]


def follow_signs(analysis: Model, baseline: Analysis) -> Model:
    _check_comparable(analysis, baseline)
    ours, theirs = in_common(analysis.variables, baseline.variables)
    count = max(analysis.shown, baseline.shown)
    own = analysis.fit.correlations(count)
    pairs = match(own[ours], baseline.fit.correlations(count)[theirs])
    if anchor := baseline.anchor:
        # So that one freak period cannot turn a component round for good, the first also counts.
        mine, first = in_common(analysis.variables, anchor.variables)
        earliest = match(own[mine], anchor.loadings["PC"][first])
        sure = [pair for pair in pairs if abs(pair.congruence) >= _PRACTICALLY_EQUAL]
        pairs += [pair for pair in earliest if abs(pair.congruence) >= SAME_COMPONENT] + sure
    signs = signs_following(pairs, own.shape[1])
    rotation = analysis.rotation
    if rotation:
        rotation = replace(rotation, matrix=rotation.matrix * signs[: analysis.k, None])
        if baseline.rotation:
            rotated = match(rotation.loadings[ours], baseline.rotation.loadings[theirs])
            rotation = rotation.with_signs(signs_following(rotated, rotation.loadings.shape[1]))
    return replace(analysis, fit=analysis.fit.with_signs(signs), rotation=rotation)


def _check_comparable(analysis: Model, baseline: Analysis) -> None:
    shared = set(analysis.variables) & set(baseline.variables)
    if len(shared) < 2:
        raise PcaReportError(
            f"The baseline's variables ({listed(baseline.variables, 5)}) are not this table's "
            f"({listed(analysis.variables, 5)}). Use the same column names, or another baseline."
        )
    now, then = analysis.settings, baseline.settings
    for option, same in {
        "--scale": now.scale == then.scale,
        "--log": set(now.logged) & shared == set(then.logged) & shared,
    }.items():
        if not same:
            raise PcaReportError(
                f"The baseline was made with a different {option}, so the two cannot be compared. "
                "Make the baseline again with the present options, or start a new history."
            )


def remember(model: Model, rows: Rows) -> dict[str, Array]:
    """The scores of rows whose label is theirs alone, so that they can be found again."""
    if not rows.labelled or not len(rows.values) == model.n <= MOST_POSITIONS:
        return {}
    names, first, counts = np.unique(rows.names, return_index=True, return_counts=True)
    return dict(
        zip(names[counts == 1], model.project(rows.values)[first[counts == 1]], strict=True)
    )


def core_of(model: Model, rows: Rows, shape: Shape) -> Core | None:
    if len(rows.values) < model.n:
        return None
    wild = wild_rows(rows.values, shape.kurtosis)
    if not wild.any():
        return None
    tame = rows.values[~wild]
    fit = decompose(Moments.of(tame), leading=model.fit.vectors.shape[1])
    return Core(fit, Shape.of(fit, tame, tame.min(axis=0)).kurtosis)


def with_comparison(analysis: Analysis, baseline: Analysis | None) -> Analysis:
    return replace(analysis, comparison=compare(analysis, baseline)) if baseline else analysis


def point(analysis: Analysis, count: int = _TRACKED) -> Point:
    name = analysis.period or analysis.reading.origins[0].name
    changed = analysis.comparison.changed if analysis.comparison else None
    return Point(name, analysis.n, analysis.k, tuple(analysis.fit.ratios[:count].tolist()), changed)


def _followed(earlier: Point, numbered_by: Analysis, analysis: Analysis) -> Point:
    """An earlier period's ratios in the present order of components, so that a swap hides none."""
    ours, theirs = in_common(analysis.variables, numbered_by.variables)
    count = len(earlier.ratios)
    own = analysis.fit.correlations(min(count, _TRACKED))[ours]
    pairs = match(own, numbered_by.fit.correlations(count)[theirs]) if ours else []
    return replace(earlier, ratios=tuple(earlier.ratios[p.other] for p in pairs) or earlier.ratios)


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


def with_trend(analysis: Analysis, earlier: Iterable[Analysis]) -> Analysis:
    """The trend from a history, which a rerun or a back-filled month may have changed."""
    assert analysis.comparison is not None
    trend = tuple(_followed(point(other, _CANDIDATES), other, analysis) for other in earlier)
    return replace(analysis, comparison=replace(analysis.comparison, trend=trend))


def compare(analysis: Analysis, baseline: Analysis) -> Comparison:
    assert analysis.rows is not None
    ours, theirs = in_common(analysis.variables, baseline.variables)
    variables = [analysis.variables[at] for at in ours]
    now, then = _core(analysis).fit, _core(baseline).fit
    before, after = _period(baseline, theirs), _period(analysis, ours)
    values = analysis.rows.values
    values = values[~wild_rows(values, analysis.shape.kurtosis)] if analysis.core else values
    count = max(analysis.shown, baseline.shown)
    movement = measure_movement(before, after, values[:, ours], count)
    means = np.array([then.mean[theirs], now.mean[ours]])
    sds = np.array([then.sd[theirs], now.sd[ours]])
    shifts = (means[1] - means[0]) / sds[0]
    sizes = np.array([then.n, now.n])
    stretched = stretched_spreads(sds, np.array([before.tails, after.tails]), sizes)
    loadings_before = baseline.fit.correlations(count)[theirs]
    matches = match(analysis.fit.correlations(count)[ours], loadings_before)
    earlier = (
        *(baseline.comparison.trend if baseline.comparison else ()),
        point(baseline, _CANDIDATES),
    )
    comparison = Comparison(
        changed=bool(movement.moved),
        identical=same_data(analysis, baseline),
        variables=tuple(variables),
        added=tuple(sorted(set(analysis.variables) - set(variables))),
        removed=tuple(sorted(set(baseline.variables) - set(variables))),
        movement=movement,
        moved=tuple(variables[at] for at in movement.moved),
        partners={
            variables[at]: _partners(before, after, at, variables)
            for at in movement.moved[:_LISTED]
        },
        matches=tuple(pair for pair in matches if pair.own < analysis.k),
        loadings_before=loadings_before,
        shifted=tuple(variables[at] for at in shifted_levels(means, sds, sizes)),
        means_before=means[0],
        shifts=shifts,
        centre=None,
        groups=(),
        rows=(),
        misfits=None,
        baseline=point(baseline),
        trend=tuple(_followed(each, baseline, analysis) for each in earlier[-TREND_LENGTH:]),
        ratios_before=baseline.fit.ratios[:count],
        stretched={variables[at]: float(sds[1, at] / sds[0, at]) for at in stretched},
        set_aside=(baseline.n - then.n, analysis.n - now.n),
    )
    return comparison if comparison.removed else _on_baseline_axes(comparison, analysis, baseline)


def _core(analysis: Analysis) -> Core:
    return analysis.core or Core(analysis.fit, analysis.shape.kurtosis)


def _period(analysis: Analysis, variables: list[int]) -> Period:
    core = _core(analysis)
    loadings = core.fit.correlations(core.fit.vectors.shape[1])[variables]
    return Period(core.fit.n, loadings, core.kurtosis[variables])


def _partners(
    before: Period, after: Period, at: int, variables: list[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The variables with which this one lost most correlation, and gained most."""
    then, now = (period.loadings @ period.loadings[at] for period in (before, after))
    kept = np.where(then * now > 0, np.minimum(np.abs(then), np.abs(now)), 0)
    changes = np.abs([then, now]) - kept  # so a reversal is both a loss and a gain
    changes[:, at] = 0
    clear = max(0.2, changes.max() / 2)
    lost, gained = (
        tuple(variables[other] for other in np.argsort(-side)[:3] if side[other] >= clear)
        for side in changes
    )
    return lost, gained


def _on_baseline_axes(comparison: Comparison, analysis: Analysis, baseline: Analysis) -> Comparison:
    assert analysis.rows is not None
    order = in_common(baseline.variables, analysis.variables)[1]
    fit, k = baseline.fit, baseline.k
    unit = np.sqrt(fit.eigenvalues[:k])

    def placed(values: Array) -> Array:
        return fit.scores(values[..., order], k) / unit

    places, groups = placed(analysis.rows.values), []
    if analysis.groups and (then := baseline.groups):
        members = pd.DataFrame(places).groupby(analysis.rows.groups[analysis.groups.column]).indices
        groups = [
            Travel(name, mean[:k] / unit, places[members[name]].mean(axis=0))
            for name, mean, size in zip(
                then.names, then.effects.means, then.effects.sizes, strict=True
            )
            if size > 1 and len(members.get(name, ())) > 1
        ]
    rows = [
        Travel(name, baseline.positions[name][:k] / unit, after)
        for name, after in zip(analysis.rows.names, places, strict=True)
        if name in baseline.positions and name in analysis.positions
    ]
    return replace(
        comparison,
        centre=placed(analysis.fit.mean),
        groups=_furthest(groups),
        rows=_furthest(rows),
        repeated=sum(bool(np.abs(row.after - row.before).max() < 1e-9) for row in rows),
        misfits=_misfits(analysis, baseline, order),
    )


def _furthest(travels: list[Travel]) -> tuple[Travel, ...]:
    return tuple(sorted(travels, key=lambda one: -np.linalg.norm(one.after - one.before))[:_LISTED])


def _misfits(analysis: Analysis, baseline: Analysis, order: list[int]) -> Misfits | None:
    screen, unusual, rows = baseline.screen, baseline.unusual, analysis.rows
    if not screen or not unusual or not rows:
        return None
    flagged = flagged_rows(screen.excess(screen.distances(rows.values[:, order])))
    share = len(unusual.labels) / unusual.screened
    return Misfits(len(flagged), len(rows.values), share, tuple(rows.names[flagged[:_LISTED]]))
