"""This period's rows and groups on the baseline's own axes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcareport.analysis.comparison import Misfits, Tracks, Travel, in_common
from pcareport.analysis.parts import Rows
from pcareport.analysis.periods.sides import Sides
from pcareport.analysis.periods.units import LISTED
from pcareport.analysis.portraits import weights_of
from pcareport.stats import Array
from pcareport.stats.matching import match
from pcareport.stats.outliers import flagged_rows


@dataclass(frozen=True)
class Travels:
    centre: Array | None = None
    groups: tuple[Travel, ...] = ()
    rows: tuple[Travel, ...] = ()
    repeated: int = 0
    misfits: Misfits | None = None
    tracks: Tracks | None = None


def travels(sides: Sides, rows: Rows, values: Array) -> Travels:
    """`values` are those of `rows`, in the baseline's units."""
    then = sides.then
    scores = sides.on_baseline_axes(values)
    if scores is None:
        return Travels()
    unit = np.sqrt(then.fit.eigenvalues[: then.k])
    places = scores[:, : then.k] / unit
    named = [
        Travel(label, then.positions[label][: then.k] / unit, places[at])
        for label, at in sides.places.items()
    ]
    return Travels(
        np.average(places, axis=0, weights=rows.weights),
        _furthest(_groups(sides, rows, places, unit)),
        _furthest(named),
        sum(bool(np.abs(row.after - row.before).max() < 1e-9) for row in named),
        _misfits(sides, rows, values),
        _tracks(sides, scores) if sides.pairs else None,
    )


def _groups(sides: Sides, rows: Rows, places: Array, unit: Array) -> list[Travel]:
    groups, earlier = sides.now.groups, sides.then.groups
    if not groups or not earlier:
        return []
    members, weights = (
        pd.DataFrame(places).groupby(rows.groups[groups.column]).indices,
        weights_of(rows),
    )
    found = []
    for name, mean, size in zip(
        earlier.names, earlier.effects.means, earlier.effects.sizes, strict=True
    ):
        own = members.get(name, [])
        if size > 1 and len(own) > 1:
            after = np.average(places[own], axis=0, weights=weights[own])
            found.append(Travel(name, mean[: len(unit)] / unit, after))
    return found


def _furthest(moves: list[Travel]) -> tuple[Travel, ...]:
    return tuple(sorted(moves, key=lambda one: -np.linalg.norm(one.after - one.before))[:LISTED])


def _misfits(sides: Sides, rows: Rows, values: Array) -> Misfits | None:
    screen, unusual = sides.then.screen, sides.then.unusual
    if not screen or not unusual:
        return None
    order = in_common(sides.then.variables, sides.now.variables)[1]
    flagged = flagged_rows(screen.excess(screen.distances(values[:, order])))
    share = len(unusual.labels) / unusual.screened
    return Misfits(len(flagged), len(values), share, tuple(rows.names[flagged[:LISTED]]))


def _tracks(sides: Sides, scores: Array) -> Tracks:
    now, then = sides.now, sides.then
    earlier = np.array(list(then.positions.values()))
    if then.rotation and now.rotation:
        prefix, earlier, scores = "RC", then.rotated(earlier), then.rotated(scores)
        loadings = then.rotation.loadings / then.fit.spread[:, None]
        own = now.rotation.loadings / now.fit.spread[:, None]
        shares = then.rotation.sums_of_squares / then.fit.eigenvalues.sum()
    else:
        prefix, shares = "PC", then.fit.ratios
        loadings, own = then.fit.correlations(then.shown), now.fit.correlations(then.shown)
    stood = dict(zip(then.positions, earlier[:, :2], strict=True))
    before = np.full((len(scores), 2), np.nan)
    before[list(sides.places.values())] = [stood.pop(label) for label in sides.places]
    numbers = [pair.other for pair in match(loadings[sides.theirs, :2], own[sides.ours])]
    return Tracks(
        before, scores[:, :2], stood, prefix, numbers, shares[:2], loadings[:, :2], then.variables
    )
